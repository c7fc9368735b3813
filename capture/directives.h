// Preprocessor lines, found without preprocessing: those under a false `#if` or in a block comment count too.
#pragma once

#include <algorithm>
#include <string_view>
#include <vector>

namespace gridproof::capture {

inline std::string_view withoutLeadingSpace(std::string_view text) {
    return text.substr(std::min(text.find_first_not_of(" \t"), text.size()));
}

/// The identifier that `text` starts with.
inline std::string_view leadingName(std::string_view text) {
    return text.substr(0, text.find_first_not_of("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"));
}

/// What follows `keyword` on each line with that directive: for "define", "N 4" from "#  define N 4".
inline std::vector<std::string_view> directives(std::string_view text, std::string_view keyword) {
    std::vector<std::string_view> found;
    for (std::size_t hash = text.find('#'); hash != std::string_view::npos; hash = text.find('#', hash + 1)) {
        const std::string_view rest = withoutLeadingSpace(text.substr(hash + 1));
        if (leadingName(rest) == keyword)
            found.push_back(withoutLeadingSpace(rest.substr(0, rest.find_first_of("\r\n")).substr(keyword.size())));
    }
    return found;
}

} // namespace gridproof::capture
