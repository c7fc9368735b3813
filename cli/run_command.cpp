#include "cli/run_command.h"

#include "capture/binaries.h"
#include "capture/host_process.h"
#include "capture/project.h"
#include "capture/wire.h"
#include "cli/check_command.h"
#include "cli/session.h"
#include "frontend/frontend.h"
#include "support/files.h"
#include "support/spelling.h"
#include "verify/pipeline/workers.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <filesystem>
#include <unistd.h>

namespace gridproof::cli {
namespace {

namespace fs = std::filesystem;
using capture::DistinctLaunch;
using capture::Signature;
using capture::Unit;
using report::Result;

constexpr auto summary = "Runs an unmodified program, and verifies each distinct OpenCL launch that it makes, for all\n"
                         "buffer contents and schedules.";

constexpr auto footer = R"(Example:
  gridproof run --save proofs -- ./app --size 1000

Launch facts given as flags add to those that are captured: --requires 'index[_] < n'

Exit code: 0 proved, 1 defect, 2 bad input or no launch seen, 3 undecided.
The program's own exit status is in the report.)";

constexpr auto capturedFile = "gridproof.toml";
constexpr auto guessedFile = "guessed.toml";
constexpr std::string_view signature = "Written by `gridproof run --save`, which overwrites it.";

void say(const std::string& text) { writeAll(STDERR_FILENO, fmt::format("gridproof: {}\n", text)); }

void refuseToOverwrite(const fs::path& folder) {
    for (const std::string path : {folder / capturedFile, folder / guessedFile})
        if (fs::exists(path) && readFile(path).find(signature) == std::string::npos)
            throw InputError({path}, "`--save` did not write this file, and will not overwrite it");
    std::error_code error;
    fs::create_directories(folder, error);
    if (error)
        throw InputError({folder}, "cannot make this folder: " + error.message());
}

void selectKernel(capture::Capture& seen, Options& options) {
    const specs::Clause* clause = specs::find(options.facts, specs::Key::Kernel);
    if (clause == nullptr)
        return;
    const std::string wanted = clause->values[0].text;
    std::vector<std::string> others;
    std::erase_if(seen.launches,
                  [&](const capture::SeenLaunch& one) { return others.emplace_back(one.launch.kernel) != wanted; });
    if (seen.launches.empty())
        throw InputError({"--kernel"}, fmt::format("no launch is of `{}`{}", wanted, didYouMean(wanted, others)));
    std::erase_if(options.facts, [](const specs::Clause& other) { return other.key == specs::Key::Kernel; });
}

std::string describe(const InputError& error) {
    const auto& [file, line, column] = error.position;
    return line == 0 ? error.what() : fmt::format("{}:{}:{}: {}", file, line, column, error.what());
}

/// Runs in a worker.
void sendSignatures(const Unit& unit, const fs::path& folder, const Options& options, const verify::Channel& channel) {
    specs::Facts build = specs::factsOf({}, unit.tree.build);
    specs::rebasePaths(build, folder / capturedFile);
    std::unique_ptr<frontend::Unit> compiled;
    std::string failure;
    const double seconds = checkOptions(options.facts, options.run.checks).timeoutSeconds;
    channel.allow(seconds);
    try {
        compiled =
            frontend::compile({.path = folder / unit.file(), .build = buildOptions(overlay(build, options.facts))});
    } catch (const InputError& error) {
        failure = "its source does not compile here: " + describe(error);
    }
    for (const auto& [name, unused] : unit.signatures) {
        Signature found{name, compiled ? "its source has no such kernel" : failure};
        channel.allow(seconds);
        try {
            for (std::size_t index = 0; compiled && index < compiled->kernels().size(); ++index)
                if (compiled->kernels()[index].name == name)
                    found = capture::signatureOf(compiled->lower(index));
        } catch (const InputError& error) {
            found.obstacle = describe(error);
        }
        channel.send(llvm::toHex(capture::encode(found)));
    }
}

/// Compiles each program once.
void readSignatures(std::vector<Unit>& units, const fs::path& folder, const Options& options) {
    std::vector<verify::Task> tasks;
    for (Unit& unit : units) {
        if (!unit.obstacle.empty())
            continue;
        for (const capture::File& file : unit.tree.files)
            writeFile(folder / file.path, file.text);
        tasks.push_back({[&](const verify::Channel& channel) { sendSignatures(unit, folder, options, channel); },
                         [&](std::string_view message) {
                             Signature found;
                             if (capture::Reader(llvm::fromHex(message)).take(found))
                                 unit.signatures[found.kernel] = found;
                         },
                         [&](const std::optional<std::string>& failure) {
                             if (failure)
                                 unit.obstacle = "compiling its source failed: " + *failure;
                         }});
    }
    verify::Workers(options.run.workers, options.run.memoryMegabytes).run(tasks);
}

std::string capturedRemark(const std::vector<DistinctLaunch>& launches) {
    std::string remark = fmt::format("{}\nEach entry is a launch that the program made.", signature);
    for (std::size_t index = 0; index < launches.size(); ++index)
        if (!launches[index].obstacle.empty())
            remark += fmt::format("\nLeft out: {} of `{}`, as {}", capture::launchName(index), launches[index].kernel,
                                  launches[index].obstacle);
    return remark;
}

void saveGuesses(const std::vector<DistinctLaunch>& launches, const fs::path& folder) {
    const std::vector<specs::SpecEntry> guesses = capture::guessedEntries(launches);
    const std::string path = folder / guessedFile;
    say(fmt::format("saved the launches in {}", (folder / capturedFile).string()));
    fs::remove(path);
    if (guesses.empty())
        return;
    writeFile(path, specs::formatSpecFile(
                        guesses, fmt::format("{}\nThese are guesses: formulas that fit the captured launches, for "
                                             "sizes that were not run.\nCompare them with the host code before you "
                                             "trust a verdict on them.",
                                             signature)));
    say(fmt::format("saved a guess for all sizes in {}", path));
}

/// The results of `verified` and one for each launch without a spec, in the order of the launches. The user wrote
/// nothing but the flags, so any other bad input is a launch that could not be verified.
std::vector<Result> account(const std::vector<DistinctLaunch>& launches, std::vector<Result> verified,
                            const std::string& program, const fs::path& folder, const Options& options) {
    const CheckOptions checks = checkOptions(options.facts, options.run.checks);
    std::vector<Result> results;
    auto next = verified.begin();
    for (std::size_t index = 0; index < launches.size(); ++index) {
        const DistinctLaunch& launch = launches[index];
        const std::string name = capture::launchName(index);
        const std::string file = launch.unit->tree.files.empty() ? program : (folder / launch.unit->file()).string();
        const auto undecided = [&](const std::string& reason) {
            Result result = report::undecidedResult(file, launch.kernel, checks, {file}, reason);
            result.launch = name;
            return result;
        };
        const auto isOwn = [&](const Result& result) {
            return result.launch.starts_with(name) && !llvm::isDigit(result.launch[name.size()]);
        };
        const std::size_t before = results.size();
        if (!launch.obstacle.empty())
            results.push_back(undecided(launch.obstacle));
        for (; next != verified.end() && isOwn(*next); ++next) {
            const bool isBadInput = next->error && !next->error->source.position.file.starts_with('-');
            results.push_back(isBadInput ? undecided(next->error->message) : std::move(*next));
        }
        for (std::size_t own = before; own < results.size(); ++own)
            results[own].notes.push_back(capture::describeRepeats(launch));
    }
    std::move(next, verified.end(), std::back_inserter(results));
    return results;
}

/// With an empty `folder`, the project is written to the working folder.
std::vector<Result> verifyCapture(const capture::Capture& seen, const fs::path& folder, const Options& options) {
    const CheckOptions checks = checkOptions(options.facts, options.run.checks);
    const std::string& program = options.operands.front();
    std::vector<Unit> units = capture::unitsOf(seen);
    readSignatures(units, folder, options);
    const std::vector<DistinctLaunch> launches = capture::distinctLaunches(seen, units, checks.allowSameValueWrites);

    std::uint64_t total = seen.unrecorded;
    for (const DistinctLaunch& launch : launches)
        total += launch.count;
    say(fmt::format("captured {} launch{}, {} distinct{}", total, total == 1 ? "" : "es", launches.size(),
                    seen.idle == 0 ? "" : fmt::format("; {} more were empty or refused by the device", seen.idle)));

    const std::vector<specs::SpecEntry> entries = capture::capturedEntries(launches);
    writeFile(folder / capturedFile, specs::formatSpecFile(entries, capturedRemark(launches)));
    if (!folder.empty())
        saveGuesses(launches, folder);
    std::vector<Result> results = account(
        launches, entries.empty() ? std::vector<Result>{} : verifyJobs(specFileJobs(folder / capturedFile), options),
        program, folder, options);
    if (seen.unrecorded != 0)
        results.push_back(report::undecidedResult(
            program, "", checks, {program},
            fmt::format("{} launches were not recorded: the limit is {} distinct launches, or the disk was full",
                        seen.unrecorded, capture::maximumLaunches)));
    return results;
}

/// Reports, fingerprints and the cache then name the same files in every run.
std::vector<Result> verifyInside(const std::string& scratch, const capture::Capture& seen, Options options) {
    const fs::path home = fs::current_path();
    specs::rebasePaths(options.facts, home / capturedFile);
    if (!options.run.cacheFolder.empty())
        options.run.cacheFolder = home / options.run.cacheFolder;
    fs::current_path(scratch);
    std::vector<Result> results = verifyCapture(seen, {}, options);
    fs::current_path(home);
    return results;
}

} // namespace

int runCommand(const std::vector<std::string>& arguments) {
    fs::path saved;
    const ExtraFlag save{"--save", "FOLDER", "Keep the launches as a gridproof.toml with their sources",
                         [&](const std::string& folder) { saved = folder; }};
    std::optional<Options> options =
        parseOptions({"gridproof run", "-- PROGRAM [ARG...]", summary, {save}, footer}, arguments);
    if (!options)
        return ExitProved;
    if (options->operands.empty())
        throw InputError({}, "no program is given; the form is: gridproof run [options] -- PROGRAM [ARG...]");
    if (!saved.empty())
        refuseToOverwrite(saved);

    // A report for a machine must be all that standard output holds.
    const bool needsOutput = std::ranges::any_of(options->outputs, [](const Output& output) {
        return output.file.empty() && output.format != report::Format::Text;
    });
    const capture::ScratchFolder scratch;
    const std::string status = capture::runHost(options->operands, scratch.path(), needsOutput);
    capture::Capture seen = capture::readCapture(scratch.path());
    // These are not results, so --no-cache leaves them on: without them a second run would have nothing to verify.
    const std::string cache = options->run.cacheFolder.empty() ? defaultCacheFolder() : options->run.cacheFolder;
    capture::restoreSources(seen, cache);
    if (seen.launches.empty() && seen.unrecorded == 0)
        throw InputError({options->operands.front()},
                         fmt::format("no OpenCL launch was seen, and the program {}. {}", status,
                                     seen.idle != 0 ? "Its launches were all empty, or refused by the device."
                                                    : "Capture needs a device, and a libOpenCL that supports layers, "
                                                      "as ocl-icd does from version 2.3."));
    selectKernel(seen, *options);

    std::vector<Result> results =
        saved.empty() ? verifyInside(scratch.path(), seen, *options) : verifyCapture(seen, saved, *options);
    return publish(std::move(results), *options, {.programStatus = status});
}

} // namespace gridproof::cli
