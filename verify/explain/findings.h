// One finding for each defect and each gap, in the user's names and lines.
#pragma once

#include "verify/explain.h"
#include "verify/explain/syntax.h"

namespace gridproof::verify {

report::Finding describeDefect(const Subject& subject, const ir::Defect& defect, SourceTexts& sources);
report::Finding describeGap(const Subject& subject, const Gap& gap, SourceTexts& sources);

/// The flag with which an OpenCL barrier orders a space.
std::string fenceFlagOf(ir::Space space);

/// The size of an object in the run that shows the defect, if it has one.
std::optional<std::uint64_t> bytesOf(const ir::Kernel& kernel, const ir::Defect& defect, ir::ObjectId object);

} // namespace gridproof::verify
