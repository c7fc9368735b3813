// What a proof takes for granted.
#pragma once

#include "encoder/encoding.h"

namespace gridproof::verify {

/// Those of the model and the options that bear on this kernel, then the facts.
std::vector<std::string> assumptionsOf(const encoder::Encoding& encoding);

} // namespace gridproof::verify
