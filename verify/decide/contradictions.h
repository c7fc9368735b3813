// Facts that no launch satisfies would make every proof vacuous, so they are an error.
#pragma once

#include "encoder/encoding.h"

namespace gridproof::verify {

bool isImpossible(const encoder::Encoding& encoding);

/// For a launch that is impossible: names a fact without which it would not be.
InputError blameContradiction(const ir::Kernel& kernel, const ir::Launch& launch);

} // namespace gridproof::verify
