// The flags that every command shares, and their parsing.
#pragma once

#include "verify/job.h"

namespace gridproof::cli {

struct Output {
    report::Format format = report::Format::Text;
    std::string file; ///< Empty for standard output.
};

struct Options {
    std::vector<std::string> operands; ///< Whatever is no flag, and everything after "--".
    specs::Facts facts;                ///< From the flags. They go over each job's own.
    std::optional<Language> language;  ///< Unset: by the extension.
    verify::RunOptions run;
    std::vector<Output> outputs;
    std::optional<bool> colour; ///< Unset: on a terminal.
    std::string baseline, newBaseline;
    std::string reproducerFolder;
    bool stats = false;
};

/// A flag that only one command has.
struct ExtraFlag {
    std::string names;     ///< "--save", or "--local_size,--blockDim"
    std::string valueName; ///< Empty if it takes no value.
    std::string help;      ///< Empty to hide it.
    std::function<void(const std::string& value)> accept;
};

struct Syntax {
    std::string command;  ///< "gridproof run"
    std::string operands; ///< "-- PROGRAM [ARG...]"
    std::string summary;
    std::vector<ExtraFlag> flags;
    std::string footer;
};

/// `arguments` are those after the command's name. Gives nothing once it has printed the help or the version.
/// Throws InputError.
std::optional<Options> parseOptions(const Syntax& syntax, const std::vector<std::string>& arguments);

/// Empty if there is none.
std::string defaultCacheFolder();

/// The value of a flag that takes a whole number. Throws InputError.
unsigned parseNumber(const std::string& flag, const std::string& value, unsigned least, unsigned most);

} // namespace gridproof::cli
