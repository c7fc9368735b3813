// What the spelling of an element type says about it. It decides how a value is shown and which advice is tried.
#pragma once

#include <llvm/ADT/STLExtras.h>

#include <string_view>

namespace gridproof::verify {

inline bool isUnsignedType(std::string_view type) { return type.starts_with('u') || type == "size_t"; }

/// A scalar one.
inline bool isIntegerType(std::string_view type) {
    const auto endsWith = [&](std::string_view ending) { return type.ends_with(ending); };
    return llvm::any_of(
        std::array{"char", "short", "int", "long", "unsigned", "size_t", "int8_t", "int16_t", "int32_t", "int64_t"},
        endsWith);
}

} // namespace gridproof::verify
