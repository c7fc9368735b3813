// Barrier divergence, in two forms.
#pragma once

#include "encoder/encoding.h"

namespace gridproof::encoder {

/// Members agree on every branch and loop exit that leads to a Sync. This confirms Settings::convergent. It asks for
/// more than the languages do, so a model need not be a defect.
void findDisagreements(Encoding& encoding, const Discharge& discharge);

/// For an encoding that is not convergent: whatever paths they take, two members' n-th meetings match, and neither
/// exits with one outstanding (which CUDA allows).
void findMismatchedMeetings(Encoding& encoding, const Discharge& discharge);

} // namespace gridproof::encoder
