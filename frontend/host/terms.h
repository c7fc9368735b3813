// The integers of host code, as exact expressions over symbols. A symbol is an Expr::Kind::Let.
//
// Wrapping is spelled out, so that it is never taken as exact by mistake: `n + 255` on ints is
// ((n + 255 + 2^31) & (2^32 - 1)) - 2^31. It falls away once ranges show that it cannot happen.
#pragma once

#include "frontend/exact.h"

#include <set>

namespace gridproof::frontend::host {

using namespace exact;

struct Range {
    Integer low = 0, high = 0;
};

/// One for each symbol.
using Ranges = std::vector<Range>;

Range rangeOfType(unsigned width, bool isSigned);
Range rangeOf(const Expr& term, const Ranges& ranges);

Expr wrapped(Expr term, unsigned width, bool isSigned, const Ranges& ranges);

/// What `wrapped` was given.
const Expr& unwrapped(const Expr& term);

/// Equal to `term` wherever the symbols are within their ranges.
Expr simplified(const Expr& term, const Ranges& ranges);

/// These give 0 or 1.
Expr truthOf(Expr term);
Expr negationOf(Expr term);

/// Narrows the ranges to where the comparison can hold.
void narrow(const Expr& comparison, Ranges& ranges);

/// The symbol's range, without those of its ends at which `term` cannot be within `wanted`.
Range whereWithin(const Expr& term, Range wanted, std::uint32_t symbol, Ranges ranges);

bool same(const Expr& first, const Expr& second);
void addSymbols(const Expr& term, std::set<std::uint32_t>& symbols);

/// In the language of facts. `names` has the text of each symbol.
std::string print(const Expr& term, const std::vector<std::string>& names);

} // namespace gridproof::frontend::host
