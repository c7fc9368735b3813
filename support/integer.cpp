#include "support/integer.h"

#include <fmt/format.h>

namespace gridproof {

std::string toString(Integer value) { return fmt::format("{}", value); }

} // namespace gridproof
