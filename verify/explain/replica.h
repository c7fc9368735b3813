// The launch behind a defect, as a host program would make it.
#pragma once

#include "report/reproducer.h"
#include "verify/explain.h"
#include "verify/explain/syntax.h"

namespace gridproof::verify {

report::Replica replicaOf(const Subject& subject, const ir::Defect& defect, SourceTexts& sources);

} // namespace gridproof::verify
