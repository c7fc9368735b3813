// Which well-known mistake a defect is, and why it goes wrong, in a sentence or two.
#pragma once

#include "ir/launch.h"
#include "ir/witness.h"
#include "verify/explain/syntax.h"

namespace gridproof::verify {

enum class Pattern {
    // Races.
    LostUpdate,
    SharedVariable,
    UnguardedWrite,
    IndexCollision,
    IdOverflow,
    AliasedArguments,
    OverlappingWrites,
    MissingBarrier,
    WrongFence,
    BarrierAsGridSync,
    BetweenGroups,
    BetweenSubGroups,
    NarrowScope,
    ExitBeforeBarrier,
    UnfinishedCopy,
    // Bounds.
    NullPointer,
    OutsideImage,
    UndefinedIndex,
    UncheckedIndex,
    IndexOverflow,
    NegativeIndex,
    OffByOne,
    UndersizedBuffer,
    ArrayOverrun,
    // Divergence.
    EarlyReturn,
    UnevenLoop,
    ConditionalBarrier,
    MismatchedArguments,

    FailedAssertion,
};

/// "lost update"
std::string_view name(Pattern pattern);

Pattern classify(const ir::Kernel& kernel, const ir::Defect& defect, SourceTexts& sources);

/// What the pattern means, in the words of the kernel's language.
std::string explainPattern(Pattern pattern, const ir::Kernel& kernel, const ir::Defect& defect);

/// A token of the user's source.
struct Place {
    const Syntax* syntax = nullptr;
    TokenIndex token = 0;

    TokenRange expression() const { return syntax->expressionAt(token); }
};

std::optional<Place> placeOf(const Position& position, SourceTexts& sources);
std::optional<Place> placeOf(const ir::Kernel& kernel, ir::SiteId site, SourceTexts& sources);

/// The object's name in its declaration.
std::optional<Place> declarationOf(const ir::Kernel& kernel, ir::ObjectId id, SourceTexts& sources);

/// Comparisons that let an index reach their limit on the way to `place`: `<=` in the conditions around it, and `>` in
/// an early exit before it. Innermost first.
std::vector<TokenIndex> inclusiveComparisons(const Place& place);

} // namespace gridproof::verify
