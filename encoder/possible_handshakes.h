// A race that a lock or a fence-and-flag handshake of any form might prevent is never reported as a defect.
#pragma once

#include "ir/kernel.h"

namespace gridproof::encoder {

/// Whether one of two accesses may come before a release, and the other after the matching acquire.
bool mayBeOrderedByHandshake(const ir::Kernel& kernel, ir::ValueId first, ir::ValueId second, bool inOneGroup);

} // namespace gridproof::encoder
