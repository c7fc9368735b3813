// The promises that ir/kernel.h makes about a kernel's shape, checked one by one.
#pragma once

#include "ir/kernel.h"

namespace gridproof::tests {

/// The first promise that the kernel breaks, or an empty string.
std::string brokenPromise(const ir::Kernel& kernel);

} // namespace gridproof::tests
