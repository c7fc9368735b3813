// Library float functions on the host. Devices may differ in the last bits, and the host's result is one they may give.
#pragma once

#include "ir/evaluate.h"

#include <string_view>

namespace gridproof::replay {

/// Nothing for a function that is not known here.
std::optional<std::uint64_t> callLibrary(std::string_view name, unsigned width, std::span<const ir::Bits> operands);

} // namespace gridproof::replay
