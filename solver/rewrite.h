// Walking and rebuilding terms.
#pragma once

#include "solver/term.h"

namespace gridproof::solver {

/// The same operation on other operands, simplified afresh.
Term rebuild(Term term, const Terms& operands, const Context* context = nullptr);

/// Replaces terms by terms, all at once. It remembers its results, so keep one for repeated use.
class Substitution {
public:
    Substitution() = default;
    Substitution(Term from, Term to) { set(from, to); }

    /// Only before the first use. A constant is never replaced.
    void set(Term from, Term to);
    Term operator()(Term term);

private:
    TermMap<Term> results_;
    Tags tags_ = 0;
    bool untagged_ = false;
};

/// Calls `visit` once on each subterm not yet in `seen`, parents first, and descends where it returns true.
void walk(Term term, TermSet& seen, const std::function<bool(Term)>& visit);
void walk(Term term, const std::function<bool(Term)>& visit);

bool contains(Term term, Term part);

/// It has no product, and no division by anything but a constant.
bool isLinear(Term term);

/// The subterms of one kind, in id order.
Terms collect(Term term, Kind kind);

} // namespace gridproof::solver
