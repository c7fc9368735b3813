// The edits of a kernel's source that usually mend each pattern of defect.
//
// An edit never moves a line: where it needs a new one it puts `lineBreak`, which the compiler takes for a space and a
// report shows as a break. So the defects of a changed source have the line numbers of the original, and so do the
// positions in its facts.
#pragma once

#include "verify/explain.h"
#include "verify/explain/syntax.h"

namespace gridproof::verify {

inline constexpr char lineBreak = '\v';

/// The bytes from `begin` up to `end` give way to `text`.
struct Replacement {
    std::size_t begin = 0, end = 0;
    std::string text;
};

struct Change {
    std::string description; ///< An imperative: "add a barrier before line 12".
    std::vector<Replacement> replacements;
};

/// The likeliest first. They change only the main file. `kernel` is what `sources` lower to.
std::vector<Change> proposeChanges(const Subject& subject, const ir::Kernel& kernel, const ir::Defect& defect,
                                   SourceTexts& sources);

} // namespace gridproof::verify
