// Copies the headers that a build may read, while they still exist: hosts often write them to a temporary folder.
#pragma once

#include "capture/records.h"

namespace gridproof::capture::layer {

/// Follows every `#include`, whatever its `#if`, and every macro that may be a header's name. A header that this
/// misses is a compile error later, and so an undecided launch.
std::vector<File> readHeaders(const Part& part);

} // namespace gridproof::capture::layer
