// Locks and fence-and-flag handshakes order accesses in ways that the two-thread encoding does not see.
#pragma once

#include "ir/kernel.h"

namespace gridproof::encoder {

/// Whether one of two plain accesses may come before a release, and the other after the matching acquire.
bool mayBeOrderedByHandshake(const ir::Kernel& kernel, ir::ValueId first, ir::ValueId second);

} // namespace gridproof::encoder
