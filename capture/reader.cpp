#include "capture/reader.h"

#include "capture/wire.h"
#include "support/error.h"
#include "support/files.h"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <sstream>

namespace gridproof::capture {
namespace {

namespace fs = std::filesystem;

bool isWellFormed(const Launch& launch) {
    const std::size_t dimensions = launch.global.size();
    const auto fits = [&](const std::vector<std::uint64_t>& sizes) {
        return sizes.empty() || sizes.size() == dimensions;
    };
    const auto isSound = [&](const Argument& argument) {
        const auto* memory = std::get_if<Memory>(&argument);
        return !memory || !memory->overlap ||
               (memory->overlap->argument < launch.arguments.size() &&
                std::holds_alternative<Memory>(launch.arguments[memory->overlap->argument]));
    };
    return dimensions >= 1 && dimensions <= 3 && fits(launch.local) && fits(launch.offset) &&
           std::ranges::all_of(launch.arguments, isSound);
}

void readJournal(std::string_view journal, Capture& capture, std::map<std::uint64_t, FirstLaunch>& bySlot) {
    Reader reader(journal);
    for (Record record; reader.take(record);) {
        if (const auto* program = std::get_if<Program>(&record))
            capture.programs.try_emplace(digestOf(encode(record)), *program);
        else if (const auto* device = std::get_if<Device>(&record))
            capture.devices.try_emplace(digestOf(encode(record)), *device);
        else if (const auto* binary = std::get_if<Binary>(&record))
            capture.binaries.try_emplace(binary->binary, binary->program);
        else if (auto& first = std::get<FirstLaunch>(record); isWellFormed(first.launch))
            bySlot.try_emplace(first.slot, first);
    }
}

} // namespace

void startCapture(const std::string& folder) {
    // Written in full: a hole that cannot be filled later would kill the program with SIGBUS.
    std::string tally = encode(TallyHeader{});
    tally.resize(tallyBytes);
    writeFile(fs::path(folder) / tallyName, tally);
}

Capture parseCapture(std::string_view tally, const std::vector<std::string>& journals) {
    Reader counters(tally);
    TallyHeader header;
    if (!counters.take(header) || header.version != formatVersion)
        throw InputError({}, "the capture is damaged, or of another version of gridproof");
    Capture capture{.unrecorded = header.unrecorded, .idle = header.idle};
    std::map<std::uint64_t, FirstLaunch> bySlot;
    for (const std::string& journal : journals)
        readJournal(journal, capture, bySlot);

    // Each process has a counter of its own for a launch that several make.
    std::map<std::string, std::size_t> positions;
    for (std::uint64_t slot = 0, count = 0; slot < header.slots && counters.take(count); ++slot) {
        const auto first = bySlot.find(slot);
        if (first == bySlot.end()) {
            capture.unrecorded += count;
        } else if (count != 0) {
            const auto [position, isNew] = positions.try_emplace(encode(first->second.launch), positions.size());
            if (isNew)
                capture.launches.push_back({first->second.launch, first->second.choices});
            capture.launches[position->second].count += count;
        }
    }
    return capture;
}

Capture readCapture(const std::string& folder) {
    std::vector<std::string> journals;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder))
        if (entry.path().extension() == journalExtension) // It may hold many sources, and so pass readFile's limit.
            journals.push_back((std::ostringstream() << std::ifstream(entry.path(), std::ios::binary).rdbuf()).str());
    return parseCapture(readFile(fs::path(folder) / tallyName), journals);
}

} // namespace gridproof::capture
