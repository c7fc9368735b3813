// Reads the parts of a linked program as one translation unit, in which no part sees another's macros:
//
//     #define N 4                  from the options of part 1
//     #include "scan.part1.cl"
//     #undef N                     and every other macro of part 1
//     #include "scan.part2.cl"
//
// Parts that define one name twice, as two `static` functions do, then fail to compile, and so stay undecided.
#pragma once

#include "capture/records.h"

namespace gridproof::capture {

/// `names` are the files of the parts. Throws InputError where one unit cannot mean what the parts do.
std::string joinParts(const std::vector<Part>& parts, const std::vector<std::string>& names);

} // namespace gridproof::capture
