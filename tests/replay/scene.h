// A kernel in source, a launch and a hand-made witness, so that a test reads as what replay is asked and what it sees.
#pragma once

#include "replay/replay.h"

#include <optional>

namespace gridproof::tests {

struct Scene {
    /// The body of a kernel with the parameters `int *a, int *b, float *f, int n`. Its first line is line 1.
    std::string body;
    std::string facts; ///< As in a `// gridproof:` comment.
    std::uint64_t groups = 2;
    std::uint64_t local = 4;
    std::uint64_t n = 0;
    Property property = Property::Race;
    std::vector<std::uint64_t> suspects{0, 1}; ///< Global IDs. They are suspected of the last access to `a`.
    std::vector<std::pair<std::int64_t, std::uint64_t>> cellsOfB; ///< By index.
    std::optional<std::uint64_t> wish; ///< What the first atomic or undefined value should give the last suspect.
    Language language = Language::OpenCl;
    CheckOptions options;
    replay::Effort effort = replay::Effort::Witness;

    replay::Outcome run() const;

    /// "race 1 2; bounds 3", by line and in the order of the outcome. If there is no defect, the obstacle.
    std::string seen() const;
};

} // namespace gridproof::tests
