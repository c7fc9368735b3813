// Cutting a Text into parts that keep their positions.
#pragma once

#include "specs/launch_spec.h"

#include <string_view>

namespace gridproof::specs {

constexpr bool isSpace(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
constexpr bool isDigit(char c) { return c >= '0' && c <= '9'; }

/// Bytes past ASCII count, as identifiers may hold them.
constexpr bool isWordCharacter(char c) {
    return isDigit(c) || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || c == '_' || (c & 0x80) != 0;
}

/// The identifier that `text` starts with: "params" for "params.cols".
std::string_view leadingIdentifier(std::string_view text);

/// The position after `passed`, which starts at `from`.
Position positionAfter(Position from, std::string_view passed);

/// A part of `whole`, without the spaces around it.
Text slice(const Text& whole, std::size_t begin, std::size_t end = std::string::npos);

/// The index of the first of `wanted` outside brackets and quotes, or npos.
std::size_t findOutsideBrackets(std::string_view text, std::string_view wanted, std::size_t from = 0);

/// The parts between commas that are outside brackets and quotes. None for a blank text.
std::vector<Text> splitAtCommas(const Text& whole);

/// Without the double quotes around it, if it has them.
Text unquoted(const Text& text);

std::string withoutSpaces(std::string text);

} // namespace gridproof::specs
