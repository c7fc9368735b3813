// Repairs, sizes and preconditions. Each is guessed cheaply and then verified like any other kernel and launch, so a
// bad guess costs time and is never shown.
#pragma once

#include "verify/explain.h"
#include "verify/explain/syntax.h"

namespace gridproof::verify {

/// The result's findings are the decision's defects and then its gaps.
void addAdvice(const Subject& subject, const Decision& decision, SourceTexts& sources, report::Result& result,
               std::chrono::steady_clock::time_point deadline);

} // namespace gridproof::verify
