#include "cli/check_command.h"

#include "cli/session.h"
#include "specs/spec_file.h"

#include "support/files.h"
#include "support/spelling.h"

#include <fmt/format.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <algorithm>

namespace gridproof::cli {
namespace {

using verify::Job;

constexpr auto defaultSpecFile = "gridproof.toml";

constexpr std::pair<std::string_view, Language> extensions[]{
    {".cl", Language::OpenCl}, {".ocl", Language::OpenCl}, {".opencl", Language::OpenCl},
    {".cu", Language::Cuda},   {".cuh", Language::Cuda},
};

constexpr auto summary = "Proves OpenCL C and CUDA kernels free of data races, out-of-bounds accesses and barrier\n"
                         "divergence, or shows a run that has one.";

constexpr auto footer = R"(Each FILE is a kernel (.cl, .cu) or a spec file (.toml). With none, it is ./gridproof.toml.
Launch facts may also stand in the source: // gridproof: global(n) local(64) buffer(out, n)

Example:
  gridproof fill.cl --global n --local 64 --buffer out=n

Other commands, each with its own --help:
  gridproof run -- PROGRAM [ARG...]       Verify each OpenCL launch that a program makes
  gridproof gpuverify [FLAGS] FILE        Take GPUVerify's flags and annotations

Exit code: 0 proved, 1 defect, 2 bad input, 3 undecided.)";

std::string extensionOf(const std::string& file) { return llvm::sys::path::extension(file).lower(); }

std::optional<Language> impliedLanguage(const std::string& file) {
    for (const auto& [extension, language] : extensions)
        if (extensionOf(file) == extension)
            return language;
    return std::nullopt;
}

/// `--kernel` picks among the launches of a spec file: it must not hand one kernel's facts to another.
void selectKernel(std::vector<Job>& jobs, Options& options) {
    const std::string wanted = selectedKernel(options.facts);
    if (wanted.empty())
        return;
    const auto family = specs::kernelFamily;
    const bool isListed =
        std::ranges::any_of(jobs, [&](const Job& job) { return selectedKernel(job.facts) == wanted; });
    const specs::Clause flag = *specs::find(options.facts, specs::Key::Kernel);
    std::erase_if(options.facts, [](const specs::Clause& clause) { return clause.key == specs::Key::Kernel; });

    std::vector<std::string> listed;
    std::vector<Job> selected;
    for (Job& job : jobs) {
        const std::string own = listed.emplace_back(selectedKernel(job.facts));
        const bool isNewInstantiation = !isListed && wanted != family(wanted) && family(own) == family(wanted);
        const bool isNarrowed = own.empty() || own == family(wanted) || isNewInstantiation;
        const bool isSelected = isNarrowed || own == wanted || family(own) == wanted;
        if (own.empty() || !isSelected)
            std::ranges::copy(job.facts, std::back_inserter(options.run.factsOfOthers));
        if (isNarrowed)
            job.facts = overlay(job.facts, {flag});
        if (isSelected)
            selected.push_back(std::move(job));
    }
    if (selected.empty())
        throw InputError({"--kernel"}, fmt::format("no launch is of `{}`{}", wanted, didYouMean(wanted, listed)));
    jobs = std::move(selected);
}

/// With several files, `--kernel` is an error only if none of them has the kernel.
void dropFilesWithoutKernel(std::vector<report::Result>& results) {
    const auto lacksKernel = [](const report::Result& result) {
        return result.error && result.error->source.position.file == "--kernel";
    };
    if (!std::ranges::all_of(results, lacksKernel))
        std::erase_if(results, lacksKernel);
}

void refuseToOverwriteInputs(const Options& options) {
    for (const Output& output : options.outputs)
        for (const std::string& operand : options.operands)
            if (!output.file.empty() && llvm::sys::fs::equivalent(output.file, operand))
                throw InputError({output.file}, "the report would overwrite this input");
}

std::vector<Job> jobsOf(const std::string& operand, std::optional<Language> language) {
    if (llvm::sys::fs::is_directory(operand))
        return specFileJobs(operand + "/" + defaultSpecFile, language);
    if (extensionOf(operand) == ".toml")
        return specFileJobs(operand, language);
    if (!llvm::sys::fs::exists(operand))
        throw InputError({operand}, "there is no such file" + didYouMean(operand, {"check", "run", "gpuverify"}));
    return {{.file = operand, .language = language ? *language : languageOf(operand)}};
}

} // namespace

Language languageOf(const std::string& file) {
    if (const std::optional<Language> language = impliedLanguage(file))
        return *language;
    throw InputError({file}, "the name ends in neither .cl nor .cu; say which language it is with --opencl or --cuda");
}

std::vector<Job> specFileJobs(const std::string& path, std::optional<Language> language) {
    std::vector<Job> jobs;
    for (specs::SpecEntry& entry : specs::parseSpecFile(readFile(path), path)) {
        Job& job = jobs.emplace_back(Job{.file = entry.file, .name = entry.name, .facts = std::move(entry.facts)});
        const std::optional<Language> stated = language         ? language
                                               : entry.language ? entry.language
                                                                : impliedLanguage(job.file);
        job.language = stated.value_or(Language::OpenCl);
        if (!llvm::sys::fs::exists(job.file))
            job.error.emplace(entry.position, fmt::format("there is no file `{}`", job.file));
        else if (!stated)
            job.error.emplace(entry.position,
                              R"(the name ends in neither .cl nor .cu; add language = "opencl" or "cuda")");
    }
    return jobs;
}

int checkCommand(const std::vector<std::string>& arguments) {
    std::optional<Options> options = parseOptions({"gridproof [check]", "[FILE...]", summary, {}, footer}, arguments);
    if (!options)
        return ExitProved;
    refuseToOverwriteInputs(*options);
    if (options->operands.empty()) {
        if (!llvm::sys::fs::exists(defaultSpecFile))
            throw InputError({}, "no FILE is given, and this folder has no gridproof.toml; see gridproof --help");
        options->operands.emplace_back(defaultSpecFile);
    }

    std::vector<Job> jobs;
    for (const std::string& operand : options->operands) {
        try {
            std::ranges::move(jobsOf(operand, options->language), std::back_inserter(jobs));
        } catch (const InputError& error) {
            jobs.push_back({.file = operand, .error = error});
        }
    }
    selectKernel(jobs, *options);
    std::vector<report::Result> results = verifyJobs(std::move(jobs), *options);
    dropFilesWithoutKernel(results);
    return publish(std::move(results), *options);
}

} // namespace gridproof::cli
