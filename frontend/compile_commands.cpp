#include "frontend/compile_commands.h"

#include "support/error.h"
#include "support/files.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/StringSaver.h>

namespace gridproof::frontend {
namespace {

constexpr std::size_t maximumOptionFiles = 64;

std::string absolutePath(llvm::StringRef folder, llvm::StringRef path) {
    llvm::SmallString<256> result(path);
    llvm::sys::fs::make_absolute(folder, result);
    return result.str().str();
}

std::string readBuildFile(const std::string& path, CompileCommand& command) {
    const std::string contents = readFile(path);
    command.filesRead.push_back(path);
    llvm::StringRef text = contents;
    text.consume_front("\xEF\xBB\xBF");
    return text.str();
}

void appendExpanded(const std::vector<std::string>& words, CompileCommand& command) {
    for (std::size_t i = 0; i < words.size(); ++i) {
        llvm::StringRef files = words[i];
        if ((files == "--options-file" || files == "-optf") && i + 1 < words.size()) {
            files = words[++i];
        } else if (!files.consume_front("--options-file=") && !files.consume_front("-optf=") &&
                   !files.consume_front("@")) {
            command.options.push_back(words[i]);
            continue;
        }
        for (const llvm::StringRef file : llvm::split(files, ',')) {
            const std::string path = absolutePath(command.folder, file);
            if (command.filesRead.size() > maximumOptionFiles)
                throw InputError({path},
                                 fmt::format("more than {} option files; does one name itself?", maximumOptionFiles));
            appendExpanded(splitWords(readBuildFile(path, command)), command);
        }
    }
}

std::vector<std::string> wordsOf(const llvm::json::Object& entry) {
    const llvm::json::Array* arguments = entry.getArray("arguments");
    if (arguments == nullptr)
        return splitWords(entry.getString("command").value_or("").str());
    std::vector<std::string> words;
    for (const llvm::json::Value& argument : *arguments)
        words.push_back(argument.getAsString().value_or("").str());
    return words;
}

} // namespace

std::vector<std::string> splitWords(const std::string& line) {
    llvm::BumpPtrAllocator memory;
    llvm::StringSaver saver(memory);
    llvm::SmallVector<const char*> words;
    llvm::cl::TokenizeGNUCommandLine(line, saver, words);
    return {words.begin(), words.end()};
}

CompileCommand findCompileCommand(const std::string& database, const std::string& source) {
    const std::string path = llvm::sys::fs::is_directory(database) ? database + "/compile_commands.json" : database;
    CompileCommand command;
    auto parsed = llvm::json::parse(readBuildFile(path, command));
    if (!parsed)
        throw InputError({path}, "not valid JSON: " + llvm::toString(parsed.takeError()));
    if (parsed->getAsArray() == nullptr)
        throw InputError({path}, "a compilation database is an array of commands");
    for (const llvm::json::Value& value : *parsed->getAsArray()) {
        const llvm::json::Object* entry = value.getAsObject();
        if (entry == nullptr || !entry->getString("directory") || !entry->getString("file"))
            throw InputError({path}, "each command needs a \"directory\" and a \"file\"");
        command.folder = entry->getString("directory")->str();
        if (llvm::sys::fs::equivalent(absolutePath(command.folder, *entry->getString("file")), source)) {
            appendExpanded(wordsOf(*entry), command);
            return command;
        }
    }
    throw InputError({path}, fmt::format("no command compiles {}", source));
}

} // namespace gridproof::frontend
