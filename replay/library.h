// Library float functions on the host. Devices may differ in the last bits, and the host's result is one they may give.
#pragma once

#include "ir/evaluate.h"

#include <string_view>

namespace gridproof::replay {

/// `name` is that of FloatOperation::function, where ".1" picks one of several results. Nothing if it is not known
/// here.
std::optional<std::uint64_t> callLibrary(std::string_view name, Language language, unsigned width,
                                         std::span<const ir::Bits> operands);

} // namespace gridproof::replay
