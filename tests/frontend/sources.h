// Sources from strings and scratch files, and what the frontend makes of them as text.
#pragma once

#include "frontend/frontend.h"

#include <algorithm>
#include <filesystem>
#include <fmt/format.h>
#include <fstream>
#include <gtest/gtest.h>

namespace gridproof::frontend {

inline Source openCl(const std::string& text) { return {.path = "test.cl", .text = text}; }
inline Source cuda(const std::string& text) { return {.path = "test.cu", .language = Language::Cuda, .text = text}; }

/// "line:column: cause" of the InputError that `work` throws, or "no error".
template <typename Work>
std::string errorOf(Work work) {
    try {
        work();
    } catch (const InputError& error) {
        return fmt::format("{}:{}: {}", error.position.line, error.position.column, error.what());
    }
    return "no error";
}

#define EXPECT_HAS(text, part) EXPECT_PRED_FORMAT2(testing::IsSubstring, part, text)
#define EXPECT_LACKS(text, part) EXPECT_PRED_FORMAT2(testing::IsNotSubstring, part, text)

class Folder {
public:
    Folder() {
        std::string pattern = testing::TempDir() + "gridproof frontend é XXXXXX";
        path = mkdtemp(pattern.data());
    }
    Folder(const Folder&) = delete;
    ~Folder() { std::filesystem::remove_all(path); }

    std::string write(const std::string& name, const std::string& text) const {
        const std::filesystem::path file = std::filesystem::path(path) / name;
        std::filesystem::create_directories(file.parent_path());
        std::ofstream(file) << text;
        return file;
    }

    std::string path;
};

} // namespace gridproof::frontend
