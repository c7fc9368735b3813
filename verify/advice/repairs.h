// A change to the source that mends every defect of one property.
//
// Each proposed change is compiled and verified. If it leaves a different defect, the search goes on from there, so a
// repair may have several steps: one writer for a flag, and then a barrier before its readers.
#pragma once

#include "verify/advice/trials.h"
#include "verify/explain/syntax.h"

namespace gridproof::verify {

std::optional<report::Advice> findRepair(Trials& trials, SourceTexts& sources, Property property);

} // namespace gridproof::verify
