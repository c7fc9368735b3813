// The option string of clBuildProgram, sorted into what it says.
#pragma once

#include "specs/launch_spec.h"

#include <string_view>

namespace gridproof::capture {

/// Words are separated by white space outside double quotes. `-D X` and `-DX` are the same, and so for `-I` and `-U`.
specs::BuildOptions parseBuildOptions(std::string_view options);

} // namespace gridproof::capture
