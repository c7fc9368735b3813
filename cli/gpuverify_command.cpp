#include "cli/gpuverify_command.h"

#include "cli/check_command.h"
#include "cli/session.h"
#include "specs/text.h"

#include <llvm/ADT/StringExtras.h>

namespace gridproof::cli {
namespace {

using specs::Key;
using verify::Positional;
using Value = const std::string&;

/// They steer GPUVerify's proof search or its logging.
constexpr auto ignoredSwitches =
    "--verify,--findbugs,--verbose,--silent,--time,--adversarial-abstraction,--equality-abstraction,"
    "--asymmetric-asserts,--math-int,--invariants-as-candidates,--no-barrier-access-checks,--no-inline,--no-infer,"
    "--infer-info,--debug,--keep-temps,--gen-smt2,--no-smart-predication,--no-uniformity-analysis,"
    "--no-refined-atomics,--no-constant-write-checks,--no-source-loc-infer,--staged-inference,--parallel-inference,"
    "--dynamic-analysis";
constexpr auto ignoredOptions =
    "--loop-unwind,--time-as-csv,--error-limit,--pointer-bitwidth,--boogie-file,--race-instrumenter,--solver,"
    "--opt-opt,--bugle-opt,--vcgen-opt,--cruncher-opt,--boogie-opt,--omit-infer,--k-induction-depth";

constexpr auto summary =
    "Verifies a kernel that was written for GPUVerify, with GPUVerify's flags. As there, races and\n"
    "divergence are checked, and two writes of one value pass.";
constexpr auto footer =
    "Flags that only steer GPUVerify's proof search, such as --no-inline, are accepted and ignored.\n"
    "Exit code: 0 proved, 1 defect, 2 bad input, 3 undecided.";

class Translation {
public:
    Translation() {
        checks.requested = {{true, false, true, true}};
        checks.allowSameValueWrites = true;
    }

    std::vector<ExtraFlag> flags() {
        return {
            sizes("--local_size,--blockDim", Key::Local, "Work-items (threads) in a group; * leaves one open"),
            sizes("--num_groups,--gridDim", Key::Groups, "Groups (blocks) in each dimension"),
            sizes("--global_size", Key::Global, "Work-items in each dimension"),
            sizes("--global_offset", Key::Offset, "The global offset"),
            values("--kernel-args", Positional::Kind::ScalarBits, "The bits of each scalar argument in hex, or *"),
            values("--kernel-arrays", Positional::Kind::ArrayBytes, "The bytes of each array argument, or *"),
            {"--check-array-bounds", "", "Check bounds too",
             [this](Value) { checks.requested[Property::Bounds] = true; }},
            {"--only-intra-group", "", "Assume that groups do not race",
             [this](Value) { checks.onlyWithinGroups = true; }},
            {"--only-divergence,--only-log", "", "Do not check races",
             [this](Value) { checks.requested[Property::Race] = false; }},
            {"--no-benign-tolerance", "", "Two writes of one value race",
             [this](Value) { checks.allowSameValueWrites = false; }},
            {"--warp-sync", "N", "Assume that warps of N run in lock-step",
             [this](Value width) { checks.lockStepWidth = parseNumber("--warp-sync", width, 1, 1024); }},
            {"--only-requires,--no-annotations", "", "Do not check __assert",
             [this](Value) { checks.requested[Property::Assertion] = false; }},
            {"--clang-opt", "OPTIONS", "Further build options", [this](Value options) { addCompilerOptions(options); }},
            {ignoredSwitches, "", "", [](Value) {}},
            {ignoredOptions, "VALUE", "", [](Value) {}},
        };
    }

    GpuVerifyRequest request(Options options) const {
        if (options.operands.empty())
            throw InputError({}, "no FILE is given; see gridproof gpuverify --help");
        options.run.checks = checks;
        options.facts = overlay(facts, options.facts);
        std::vector<verify::Job> jobs;
        jobs.reserve(options.operands.size());
        for (const std::string& file : options.operands)
            jobs.push_back({.file = file,
                            .language = options.language ? *options.language : languageOf(file),
                            .gpuVerifyDialect = true,
                            .positional = positional});
        return {std::move(options), std::move(jobs)};
    }

private:
    ExtraFlag sizes(const std::string& names, Key key, const std::string& help) {
        return {names, "X|[X,Y,Z]", help, [this, key, flag = names.substr(0, names.find(','))](Value value) {
                    llvm::StringRef list = llvm::StringRef(value).trim();
                    if (list.starts_with("[") && list.ends_with("]"))
                        list = list.drop_front().drop_back();
                    std::erase_if(facts, [&](const specs::Clause& earlier) { return earlier.key == key; });
                    specs::addUnsplit(facts, key, {list.str(), {flag}});
                }};
    }

    ExtraFlag values(const std::string& flag, Positional::Kind kind, const std::string& help) {
        return {flag, "KERNEL,V1,V2...", help, [this, kind, flag](Value value) {
                    const std::vector<specs::Text> parts = specs::splitAtCommas({value, {flag}});
                    if (parts.empty())
                        throw InputError({flag}, "the kernel's name is missing");
                    positional.push_back({kind, parts[0], {parts.begin() + 1, parts.end()}});
                }};
    }

    void addCompilerOptions(llvm::StringRef options) {
        llvm::SmallVector<llvm::StringRef> words;
        llvm::SplitString(options, words);
        for (const llvm::StringRef word : words)
            specs::addUnsplit(facts, Key::CompilerOption, {word.str(), {"--clang-opt"}});
    }

    CheckOptions checks;
    specs::Facts facts;
    std::vector<Positional> positional;
};

} // namespace

std::optional<GpuVerifyRequest> parseGpuVerify(const std::vector<std::string>& arguments) {
    Translation translation;
    std::optional<Options> options =
        parseOptions({"gridproof gpuverify", "FILE", summary, translation.flags(), footer}, arguments);
    return options ? std::optional(translation.request(std::move(*options))) : std::nullopt;
}

int gpuVerifyCommand(const std::vector<std::string>& arguments) {
    const std::optional<GpuVerifyRequest> request = parseGpuVerify(arguments);
    return request ? publish(verifyJobs(request->jobs, request->options), request->options) : ExitProved;
}

} // namespace gridproof::cli
