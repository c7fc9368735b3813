#include "cli/options.h"

#include "support/spelling.h"

#include <CLI/CLI.hpp>
#include <fmt/format.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Threading.h>

namespace gridproof::cli {
namespace {

using report::Format;

struct FormatName {
    std::string_view name;
    std::string_view extension;
};

/// In the order of Format.
constexpr FormatName formatNames[]{
    {"text", ".txt"}, {"json", ".json"}, {"sarif", ".sarif"}, {"junit", ".xml"}, {"html", ".html"}};

void addFormats(std::vector<Output>& outputs, llvm::StringRef value) {
    std::vector<std::string> names;
    for (const FormatName& format : formatNames)
        names.emplace_back(format.name);
    const auto [list, file] = value.split('=');
    for (const llvm::StringRef name : llvm::split(list, ','))
        outputs.push_back({static_cast<Format>(specs::choice({name.str(), {"--format"}}, names)), ""});
    outputs.back().file = file;
}

/// A file takes the format that its extension names, or else the first that has no file, text last.
void assignFile(std::vector<Output>& outputs, const std::string& file) {
    const auto* named =
        std::ranges::find(formatNames, std::string_view(llvm::sys::path::extension(file)), &FormatName::extension);
    const Format implied = named == std::end(formatNames) ? Format::Text : static_cast<Format>(named - formatNames);
    const auto fitness = [&](const Output& output) {
        if (!output.file.empty())
            return 0;
        return named != std::end(formatNames) && output.format == implied ? 3 : output.format != Format::Text ? 2 : 1;
    };
    const auto best = std::ranges::max_element(outputs, {}, fitness);
    if (best == outputs.end() || fitness(*best) == 0)
        outputs.push_back({implied, file});
    else
        best->file = file;
}

void settleOutputs(std::vector<Output>& outputs, const std::vector<std::string>& files) {
    for (const std::string& file : files)
        assignFile(outputs, file);
    if (outputs.empty())
        outputs.emplace_back();
    for (auto output = outputs.begin(); output != outputs.end(); ++output) {
        if (output->file == "-")
            output->file.clear();
        if (std::ranges::find(outputs.begin(), output, output->file, &Output::file) != output)
            throw InputError({"--format"},
                             fmt::format("two reports would go to {}; name a file for each, as in --format sarif=FILE",
                                         output->file.empty() ? "standard output" : output->file));
    }
}

verify::Shard parseShard(const std::string& value) {
    const auto [index, count] = llvm::StringRef(value).split('/');
    verify::Shard shard;
    if (index.getAsInteger(10, shard.index) || count.getAsInteger(10, shard.count) || shard.index < 1 ||
        shard.index > shard.count)
        throw InputError({"--shard"}, fmt::format("`{}` is not K/N with K from 1 to N", value));
    --shard.index;
    return shard;
}

void addDumps(verify::Dumps& dumps, llvm::StringRef stages) {
    const std::array members{&dumps.spec, &dumps.ssa, &dumps.summaries, &dumps.queries};
    for (const llvm::StringRef stage : llvm::split(stages, ','))
        *members[specs::choice({stage.str(), {"--dump"}}, {"spec", "ssa", "summaries", "queries"})] = true;
}

/// A compiler's long options have one dash, which would read as a run of short flags.
std::string respell(const std::string& argument) {
    for (const char* standard : {"-cl-std", "-std"})
        if (llvm::StringRef(argument).split('=').first == standard)
            return "-" + argument;
    return argument.starts_with("-cl-") || argument.starts_with("-U") ? "--compiler-option=" + argument : argument;
}

class Help : public CLI::Formatter {
public:
    explicit Help(const Syntax& syntax)
        : usage(fmt::format("Usage: {} [OPTIONS] {}\n", syntax.command, syntax.operands)) {
        column_width(42);
    }

    std::string make_usage(const CLI::App* /*app*/, std::string /*name*/) const override { return usage; }

private:
    std::string usage;
};

class Parser {
public:
    explicit Parser(const Syntax& syntax) : app(syntax.summary + "\n") {
        app.allow_extras();
        app.footer(syntax.footer);
        app.formatter(std::make_shared<Help>(syntax));
        options.run.workers = llvm::hardware_concurrency().compute_thread_count();
        options.run.cacheFolder = defaultCacheFolder();
        app.set_version_flag("--version", "gridproof " GRIDPROOF_VERSION, "Print the version and exit");
        for (const ExtraFlag& flag : syntax.flags)
            add("Options", flag);
        for (const specs::Term& term : specs::vocabulary())
            addTerm(term);
        add("Build options",
            {"--opencl", "", "Read every file as OpenCL C", [this](auto&) { options.language = Language::OpenCl; }});
        add("Build options",
            {"--cuda", "", "Read every file as CUDA", [this](auto&) { options.language = Language::Cuda; }});
        for (const ExtraFlag& flag : reportFlags())
            add("Reports", flag);
        for (const ExtraFlag& flag : runFlags())
            add("Running", flag);
    }

    std::optional<Options> parse(const std::vector<std::string>& arguments) {
        const auto separator = std::ranges::find(arguments, "--");
        std::vector<std::string> reversed;
        for (auto argument = arguments.begin(); argument != separator; ++argument) {
            const bool isValue = !reversed.empty() && reversed.back() == "--compiler-option";
            reversed.push_back(isValue ? *argument : respell(*argument));
        }
        std::ranges::reverse(reversed);
        try {
            app.parse(reversed);
        } catch (const CLI::Error& error) {
            if (error.get_exit_code() != 0)
                throw InputError({}, error.what());
            app.exit(error);
            return std::nullopt;
        }
        options.operands = app.remaining();
        std::ranges::for_each(options.operands, [&](const std::string& operand) { rejectFlag(operand); });
        if (separator != arguments.end())
            options.operands.insert(options.operands.end(), separator + 1, arguments.end());
        settleOutputs(options.outputs, outputFiles);
        if (noCache || options.run.dumps.any())
            options.run.cacheFolder.clear();
        if (options.run.dumps.any())
            options.run.workers = 1;
        options.run.reproducers = !options.reproducerFolder.empty();
        return options;
    }

private:
    void add(const std::string& group, const ExtraFlag& flag) {
        CLI::Option* option = nullptr;
        if (flag.valueName.empty()) {
            option = app.add_flag_function(flag.names, [flag](std::int64_t count) {
                if (count > 0)
                    flag.accept("");
            });
        } else {
            option = app.add_option(flag.names, [flag](const CLI::results_t& values) {
                std::ranges::for_each(values, flag.accept);
                return true;
            });
            option->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)->option_text(flag.valueName);
        }
        option->description(flag.help)->group(flag.help.empty() ? "" : group);
    }

    void addTerm(const specs::Term& term) {
        const std::string flag = fmt::format("--{}", term.name);
        const bool isShort = term.synonym.size() == 1;
        const std::string synonym = term.synonym.empty() ? "" : fmt::format("{}{}", isShort ? "-" : "--", term.synonym);
        const Position position{isShort ? synonym : flag};
        const auto accept = [this, key = term.key, position](const std::string& value) {
            specs::addUnsplit(options.facts, key, {value, position});
        };
        add(isBuildOption(term.key)         ? "Build options"
            : term.key < specs::Key::Define ? "Launch facts"
                                            : "Checks",
            {synonym.empty() ? flag : flag + "," + synonym, std::string(term.usage), std::string(term.help), accept});
    }

    std::vector<ExtraFlag> reportFlags() {
        using Value = const std::string&;
        return {
            {"--format", "FORMAT[=FILE]", "text, json, sarif, junit or html; may be repeated",
             [this](Value value) { addFormats(options.outputs, value); }},
            {"-o,--output", "FILE", "Write the report to a file", [this](Value file) { outputFiles.push_back(file); }},
            {"--colour,--color", "auto|always|never", "Default: on a terminal, unless NO_COLOR is set",
             [this](Value when) {
                 const std::size_t chosen = specs::choice({when, {"--colour"}}, {"auto", "always", "never"});
                 options.colour = chosen == 0 ? std::nullopt : std::optional(chosen == 1);
             }},
            {"--baseline", "FILE", "Do not fail on the findings in this file",
             [this](Value file) { options.baseline = file; }},
            {"--write-baseline", "FILE", "Accept all present findings into this file",
             [this](Value file) { options.newBaseline = file; }},
            {"--reproducers", "FOLDER", "Write programs that show each defect",
             [this](Value folder) { options.reproducerFolder = folder; }},
            {"--no-advice", "", "Do not search for repairs and preconditions",
             [this](Value) { options.run.advice = false; }},
            {"--stats", "", "Add each stage's time and the peak memory to JSON",
             [this](Value) { options.stats = true; }},
        };
    }

    std::vector<ExtraFlag> runFlags() {
        using Value = const std::string&;
        return {
            {"-j,--jobs", "N", "Worker processes (default: one for each core)",
             [this](Value count) { options.run.workers = parseNumber("-j", count, 1, 1024); }},
            {"--memory", "MEGABYTES", "For each worker (default: 4096; 0: no limit)",
             [this](Value size) { options.run.memoryMegabytes = parseNumber("--memory", size, 0, 1 << 30); }},
            {"--shard", "K/N", "Verify only the Kth of N parts",
             [this](Value part) { options.run.shard = parseShard(part); }},
            {"--no-cache", "", "Neither read nor write cached results", [this](Value) { noCache = true; }},
            {"--cache-dir", "FOLDER", "Default: $GRIDPROOF_CACHE_DIR or ~/.cache/gridproof",
             [this](Value folder) { options.run.cacheFolder = folder; }},
            {"--dump", "STAGE", "Print spec, ssa, summaries or queries to stderr",
             [this](Value stages) { addDumps(options.run.dumps, stages); }},
        };
    }

    void rejectFlag(const std::string& operand) {
        if (!operand.starts_with('-'))
            return;
        std::vector<std::string> known;
        for (const CLI::Option* option : app.get_options())
            for (const std::string& name : option->get_lnames())
                known.push_back("--" + name);
        const std::string flag = operand.substr(0, operand.find('='));
        throw InputError({}, fmt::format("unknown flag `{}`{}", flag, didYouMean(flag, known)));
    }

    CLI::App app;
    Options options;
    std::vector<std::string> outputFiles;
    bool noCache = false;
};

} // namespace

std::string defaultCacheFolder() {
    if (const char* chosen = std::getenv("GRIDPROOF_CACHE_DIR"))
        return chosen;
    llvm::SmallString<128> folder;
    return llvm::sys::path::cache_directory(folder) ? (folder + "/gridproof").str() : "";
}

unsigned parseNumber(const std::string& flag, const std::string& value, unsigned least, unsigned most) {
    unsigned number = 0;
    if (llvm::StringRef(value).getAsInteger(10, number) || number < least || number > most)
        throw InputError({flag}, fmt::format("`{}` is not a number from {} to {}", value, least, most));
    return number;
}

std::optional<Options> parseOptions(const Syntax& syntax, const std::vector<std::string>& arguments) {
    return Parser(syntax).parse(arguments);
}

} // namespace gridproof::cli
