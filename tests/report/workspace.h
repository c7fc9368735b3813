// A scratch folder in which a test writes kernels and runs commands, as a user would.
#pragma once

#include "support/files.h"

#include <gtest/gtest.h>
#include <llvm/Support/JSON.h>

#include <cstdlib>
#include <filesystem>

namespace gridproof::testing {

class Workspace {
public:
    Workspace() : folder((std::filesystem::temp_directory_path() / "gridproof-report-XXXXXX").string()) {
        EXPECT_NE(mkdtemp(folder.data()), nullptr);
    }
    ~Workspace() { std::filesystem::remove_all(folder); }
    Workspace(const Workspace&) = delete;
    Workspace& operator=(const Workspace&) = delete;

    void write(const std::string& name, std::string_view contents) const { writeFile(folder + '/' + name, contents); }
    std::string read(const std::string& name) const { return readFile(folder + '/' + name); }
    bool has(const std::string& name) const { return std::filesystem::exists(folder + '/' + name); }

    /// Standard output and standard error together.
    std::string shell(const std::string& command) {
        status = WEXITSTATUS(std::system(("cd '" + folder + "' && (" + command + ") >.output 2>&1").c_str()));
        return read(".output");
    }

    std::string check(const std::string& arguments) {
        return shell("'" GRIDPROOF_PROGRAM "' check --no-cache --timeout 600 " + arguments);
    }

    std::string folder;
    int status = 0; ///< Of the last command.
};

inline ::testing::AssertionResult contains(std::string_view text, std::string_view part) {
    if (text.find(part) != std::string_view::npos)
        return ::testing::AssertionSuccess();
    return ::testing::AssertionFailure() << "no `" << part << "` in:\n" << text;
}

/// The value at a path such as "results/0/verdict": a string as it is, anything else as JSON, and "" if it is absent.
inline std::string lookUp(std::string_view document, llvm::StringRef path) {
    const auto root = llvm::expectedToStdOptional(llvm::json::parse(document));
    EXPECT_TRUE(root) << document;
    const llvm::json::Value* value = root ? &*root : nullptr;
    for (llvm::StringRef step; value != nullptr && !path.empty();) {
        std::tie(step, path) = path.split('/');
        std::size_t index = 0;
        if (const llvm::json::Array* array = value->getAsArray())
            value = !step.getAsInteger(10, index) && index < array->size() ? &(*array)[index] : nullptr;
        else
            value = value->getAsObject() != nullptr ? value->getAsObject()->get(step) : nullptr;
    }
    std::string text;
    if (value != nullptr)
        llvm::raw_string_ostream(text) << *value;
    return value != nullptr && value->getAsString() ? value->getAsString()->str() : text;
}

} // namespace gridproof::testing
