// The options that a build gives one file, from its compile_commands.json.
#pragma once

#include <string>
#include <vector>

namespace gridproof::frontend {

struct CompileCommand {
    std::string folder; ///< Relative paths start here.
    std::vector<std::string> options;
    std::vector<std::string> filesRead;
};

/// `database` is the file or its folder. Option files (`--options-file`, `@file`) are expanded.
CompileCommand findCompileCommand(const std::string& database, const std::string& source);

/// Splits as a shell does.
std::vector<std::string> splitWords(const std::string& line);

} // namespace gridproof::frontend
