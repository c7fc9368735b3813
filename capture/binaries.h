// Finds the source behind a binary. A host that caches binaries had to read each one from a program with source, so
// that program is kept, under the binary's digest, for the runs in which the host loads the binary instead.
#pragma once

#include "capture/reader.h"

namespace gridproof::capture {

/// Replaces each part that was loaded from a known binary by its source, and keeps the sources of this capture's
/// binaries in the folder `store`. With no usable store, only the binaries of this run are known.
void restoreSources(Capture& capture, const std::string& store);

} // namespace gridproof::capture
