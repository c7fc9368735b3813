// Suggestions for misspelt names.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace gridproof {

/// The fewest insertions, deletions, replacements and swaps of neighbours between two names, ignoring case.
std::size_t editDistance(std::string_view first, std::string_view second);

/// "; did you mean `local`?" for the nearest candidate, or nothing if none is near.
std::string didYouMean(std::string_view name, const std::vector<std::string>& candidates);

} // namespace gridproof
