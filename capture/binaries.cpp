#include "capture/binaries.h"

#include "capture/wire.h"
#include "support/error.h"
#include "support/files.h"

#include <fmt/format.h>

#include <algorithm>

namespace gridproof::capture {
namespace {

/// The prefix has it pruned with the cached results.
std::string pathOf(const std::string& store, Digest binary) {
    return fmt::format("{}/llvmcache-program-{}-{:016x}", store, formatVersion, binary);
}

bool hasSource(const Program& program) {
    return !program.parts.empty() &&
           std::ranges::all_of(program.parts, [](const Part& part) { return part.origin.empty(); });
}

/// An entry is a program, then its digest.
std::optional<Program> recall(const std::string& store, Digest binary) try {
    const std::string bytes = readFile(pathOf(store, binary));
    Reader reader(bytes);
    Program program;
    Digest digest = 0;
    const bool isIntact = reader.take(program) && reader.take(digest) && digest == digestOf(encode(program));
    return isIntact ? std::optional(program) : std::nullopt;
} catch (const InputError&) {
    return std::nullopt;
}

void keep(const std::string& store, Digest binary, const Program& program) try {
    const std::string bytes = encode(program);
    writeFile(pathOf(store, binary), bytes + encode(digestOf(bytes)));
} catch (const InputError&) { // NOLINT(bugprone-empty-catch): the run that misses it says so, as undecided.
}

const Program* sourceInRun(const Capture& capture, Digest binary) {
    const auto read = capture.binaries.find(binary);
    const auto program = read == capture.binaries.end() ? capture.programs.end() : capture.programs.find(read->second);
    return program != capture.programs.end() && hasSource(program->second) ? &program->second : nullptr;
}

/// Whether it found any.
bool restore(Program& program, const Capture& capture, const std::string& store) {
    std::vector<Part> parts;
    bool found = false;
    for (const Part& part : program.parts) {
        std::optional<Program> source;
        if (const Program* known = part.binary == 0 ? nullptr : sourceInRun(capture, part.binary))
            source = *known;
        else if (part.binary != 0 && !store.empty())
            source = recall(store, part.binary);
        if (source && !part.origin.empty() && hasSource(*source)) {
            found = true;
            parts.insert(parts.end(), source->parts.begin(), source->parts.end());
        } else {
            parts.push_back(part);
        }
    }
    program.parts = std::move(parts);
    return found;
}

} // namespace

void restoreSources(Capture& capture, const std::string& store) {
    // A binary may have been read from a program that was itself loaded from one.
    for (bool changed = true; changed;) {
        changed = false;
        for (auto& [digest, program] : capture.programs)
            changed |= restore(program, capture, store);
    }
    for (const auto& [binary, digest] : capture.binaries)
        if (const Program* program = sourceInRun(capture, binary); program && !store.empty())
            keep(store, binary, *program);
}

} // namespace gridproof::capture
