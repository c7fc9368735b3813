// Whole files, in and out.
#pragma once

#include <string>
#include <string_view>

namespace gridproof {

inline constexpr std::size_t largestFileBytes = std::size_t{64} << 20;

/// Throws InputError if it is no readable regular file, or is larger than largestFileBytes.
std::string readFile(const std::string& path);

/// Makes the folder if need be. No reader sees a part of the file, and Ctrl-C leaves none behind. Throws InputError.
void writeFile(const std::string& path, std::string_view contents);

/// False if the descriptor did not take every byte.
bool writeAll(int descriptor, std::string_view bytes);

} // namespace gridproof
