#include "capture/project.h"

#include "capture/directives.h"
#include "capture/guess.h"
#include "capture/launch_facts.h"
#include "capture/wire.h"

#include <fmt/format.h>

#include <filesystem>

namespace gridproof::capture {
namespace {

using specs::LaunchSpec;

template <typename T>
const T& findOrEmpty(const std::map<Digest, T>& records, Digest digest) {
    static const T empty;
    const auto found = records.find(digest);
    return found == records.end() ? empty : found->second;
}

/// The names that a source file must not take, or an #include would find it in place of the header.
std::set<std::string> headerNames(const Capture& capture) {
    std::set<std::string> names;
    for (const auto& [digest, program] : capture.programs)
        for (const Part& part : program.parts)
            for (const std::vector<File>* headers : {&part.headers, &part.embedded})
                for (const File& header : *headers)
                    names.insert(std::filesystem::path(header.path).filename());
    return names;
}

std::string freshName(const std::string& kernel, std::set<std::string>& taken) {
    constexpr std::size_t longest = 80;
    const std::string stem(leadingName(kernel).empty() ? "program" : leadingName(kernel).substr(0, longest));
    std::string name = stem;
    for (unsigned number = 2; !taken.insert(name + ".cl").second; ++number)
        name = fmt::format("{}_{}", stem, number);
    return name;
}

std::string identityOf(const specs::Facts& facts) {
    std::string identity;
    for (const specs::Clause& clause : facts)
        identity += toString(clause) + '\n';
    return identity;
}

std::set<std::string> dataScalars(const Signature& signature) {
    std::set<std::string> names;
    for (const Signature::Parameter& parameter : signature.parameters)
        for (const Signature::Scalar& scalar : parameter.scalars)
            if (scalar.steers == 0)
                names.insert(scalar.name);
    return names;
}

void merge(DistinctLaunch& known, const DistinctLaunch& other) {
    known.count += other.count;
    std::erase_if(known.spec.arguments, [&](const specs::Binding& argument) {
        const bool differs = std::ranges::none_of(other.spec.arguments, [&](const specs::Binding& its) {
            return its.name.text == argument.name.text && its.value.text == argument.value.text;
        });
        if (differs)
            known.open.insert(argument.name.text);
        return differs;
    });
}

DistinctLaunch describe(const Capture& capture, const Unit& unit, std::size_t index) {
    const SeenLaunch& seen = capture.launches[index];
    const Signature& signature = unit.signatures.at(seen.launch.kernel);
    DistinctLaunch launch{&unit, seen.launch.kernel, index, seen.count};
    launch.obstacle = unit.obstacle.empty() ? signature.obstacle : unit.obstacle;
    try {
        if (launch.obstacle.empty())
            launch.spec = describeLaunch(seen, signature);
    } catch (const InputError& error) {
        launch.obstacle = error.what();
    }
    if (unit.tree.commentsGiveOffset)
        launch.spec.offset.resize(launch.spec.global.size(), {"0"});
    return launch;
}

specs::SpecEntry entryOf(const DistinctLaunch& launch, const LaunchSpec& spec, std::string name, std::string remark) {
    return {.file = launch.unit->file(),
            .name = std::move(name),
            .facts = specs::factsOf(spec, launch.unit->tree.build, launch.kernel),
            .remark = std::move(remark)};
}

} // namespace

std::vector<Unit> unitsOf(const Capture& capture) {
    std::vector<Unit> units;
    std::set<std::string> taken = headerNames(capture);
    std::map<std::pair<Digest, Digest>, std::size_t> byDigests;
    std::map<std::string, std::size_t> byContents;
    for (std::size_t index = 0; index < capture.launches.size(); ++index) {
        const Launch& launch = capture.launches[index].launch;
        const auto [known, isNew] = byDigests.try_emplace({launch.program, launch.device}, units.size());
        if (isNew) {
            const Program& program = findOrEmpty(capture.programs, launch.program);
            const Device& device = findOrEmpty(capture.devices, launch.device);
            try {
                // Programs are the same if they come to the same files, as one and its cached binary do.
                const SourceTree plain = layOut(program, device, "program");
                const std::string contents = encode(plain.files) + identityOf(specs::factsOf({}, plain.build));
                known->second = byContents.try_emplace(contents, units.size()).first->second;
                if (known->second == units.size())
                    units.push_back({layOut(program, device, freshName(launch.kernel, taken))});
            } catch (const InputError& error) {
                units.push_back({.obstacle = error.what()});
            }
        }
        units[known->second].launches.push_back(index);
        units[known->second].signatures[launch.kernel].kernel = launch.kernel;
    }
    return units;
}

std::vector<DistinctLaunch> distinctLaunches(const Capture& capture, const std::vector<Unit>& units, bool dataMatters) {
    std::vector<DistinctLaunch> launches;
    for (const Unit& unit : units) {
        std::map<std::string, std::size_t> positions;
        for (const std::size_t index : unit.launches) {
            DistinctLaunch launch = describe(capture, unit, index);
            LaunchSpec steering = launch.spec;
            const std::set<std::string> data = dataScalars(unit.signatures.at(launch.kernel));
            std::erase_if(steering.arguments, [&](const specs::Binding& argument) {
                return !dataMatters && data.contains(argument.name.text);
            });
            const std::string identity = launch.obstacle.empty()
                                             ? launch.kernel + '\n' + identityOf(specs::factsOf(steering))
                                             : encode(capture.launches[index].launch);
            if (const auto [position, isNew] = positions.try_emplace(identity, launches.size()); isNew)
                launches.push_back(std::move(launch));
            else
                merge(launches[position->second], launch);
        }
    }
    std::ranges::sort(launches, {}, &DistinctLaunch::first);
    return launches;
}

std::string launchName(std::size_t index) { return fmt::format("launch {}", index + 1); }

std::string describeRepeats(const DistinctLaunch& launch) {
    const std::string times = launch.count == 1 ? "once" : fmt::format("{} times", launch.count);
    return fmt::format("the program made this launch {}{}", times,
                       launch.open.empty() ? ""
                                           : fmt::format(", with different values of `{}`, which are left open",
                                                         fmt::join(launch.open, "`, `")));
}

std::vector<specs::SpecEntry> capturedEntries(const std::vector<DistinctLaunch>& launches) {
    std::vector<specs::SpecEntry> entries;
    for (std::size_t index = 0; index < launches.size(); ++index)
        if (const DistinctLaunch& launch = launches[index]; launch.obstacle.empty())
            entries.push_back(entryOf(launch, launch.spec, launchName(index), describeRepeats(launch)));
    return entries;
}

std::vector<specs::SpecEntry> guessedEntries(const std::vector<DistinctLaunch>& launches) {
    std::map<std::pair<const Unit*, std::string>, std::vector<const DistinctLaunch*>> byKernel;
    for (const DistinctLaunch& launch : launches)
        if (launch.obstacle.empty())
            byKernel[{launch.unit, launch.kernel}].push_back(&launch);
    std::vector<specs::SpecEntry> entries;
    for (const auto& [kernel, own] : byKernel) {
        std::vector<LaunchSpec> seen;
        std::ranges::transform(own, std::back_inserter(seen), &DistinctLaunch::spec);
        for (const LaunchSpec& guess : guessLaunches(seen))
            entries.push_back(entryOf(*own.front(), guess, fmt::format("guess {}", entries.size() + 1),
                                      seen.size() == 1 ? "a guess from one launch"
                                                       : fmt::format("a guess from {} launches", seen.size())));
    }
    return entries;
}

} // namespace gridproof::capture
