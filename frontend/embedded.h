// The headers that are built into the program: everything under frontend/prelude/, and Clang's own under "clang/".
#pragma once

#include <span>
#include <string_view>

namespace gridproof::frontend {

struct EmbeddedFile {
    std::string_view name;     ///< "cuda/cuda_fp16.h"
    std::string_view contents; ///< Followed by a zero byte.
};

std::span<const EmbeddedFile> embeddedFiles();

/// Positions in an embedded file have this folder before its name. Nothing on disk is there.
inline constexpr std::string_view embeddedRoot = "/<gridproof>/";

} // namespace gridproof::frontend
