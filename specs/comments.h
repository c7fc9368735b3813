// `// gridproof:` comments.
//
//     // gridproof: local(64) buffer(out, n)           facts, for the kernel that follows or contains them
//     // gridproof: launch(small) global(128)          the clauses after `launch` are that launch's own
//     total += x; // gridproof: suppress(race, "only an estimate")
#pragma once

#include "specs/cases.h"

namespace gridproof::specs {

/// A clause, or the start of a named launch.
struct Annotation {
    Position position;
    std::optional<Clause> clause;
    std::string launch;
};

struct Suppression {
    unsigned line = 0; ///< The comment's own line if that has code, and else the next that has.
    Property property = Property::Race;
    std::string reason;
};

struct Comments {
    std::vector<Annotation> annotations;
    std::vector<Suppression> suppressions;
};

/// Throws InputError, also for a comment that only looks meant for gridproof.
Comments parseComments(std::string_view source, const std::string& path);

/// The launches that one kernel's annotations describe, each over the clauses that precede them all. At least one.
/// Throws InputError if two clauses conflict.
std::vector<Case> launchesOf(const std::vector<Annotation>& annotations);

/// Build options with which the whole file compiles: for each macro and option, the first value that a comment gives.
Facts fileBuildOptions(const std::vector<Annotation>& annotations);

} // namespace gridproof::specs
