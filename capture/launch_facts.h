// From the bytes and handles of a captured launch to facts in the words of its source.
#pragma once

#include "capture/reader.h"
#include "capture/signature.h"
#include "specs/launch_spec.h"

namespace gridproof::capture {

/// Throws InputError where the launch does not fit the signature, or facts cannot say it.
specs::LaunchSpec describeLaunch(const SeenLaunch& seen, const Signature& signature);

} // namespace gridproof::capture
