// What is true of the unknown functions in terms, kept aside until a query mentions them.
//
// Every term denotes the value that it has in a real run, given the right meaning for each unknown function. So a
// guard may be negated as freely as asserted, and leaving a fact out of a query can only admit more models.
#pragma once

#include "ir/kernel.h"
#include "solver/context.h"
#include "solver/rewrite.h"

#include <map>

namespace gridproof::encoder {

using solver::Context;
using solver::Kind;
using solver::Range;
using solver::Substitution;
using solver::Term;
using solver::Terms;

/// What a term may vary with. A term with no tag is fixed for the launch.
enum Tag : solver::Tags {
    LocalTag = 1,
    GroupTag = 2,
    IterationTag = 4,
    PlaceholderTag = 8, ///< Stands for a loop variable while its recurrence is being found.
    PeerTag = 16,       ///< The lane of the other work-item in a query.
    ChoiceTag = 32,     ///< Picks one of the values that a hull stands for.
};

/// Where a witness puts the value of an unknown function.
struct Origin {
    enum class Place {
        Launch, ///< (offset): initial bytes.
        Group,  ///< (offset, group ID...): the bytes that a group finds.
        Item,   ///< (offset, group ID, local ID...): the bytes that a work-item finds.
        Result, ///< (group ID, local ID...): what an instruction gives.
    };
    Place place = Place::Launch;
    ir::ObjectId object = ir::none;
    unsigned width = 0;
    ir::ValueId instruction = ir::none;
};

/// Lemmas about the calls of some functions, whichever work-item makes them. Either may be empty.
struct Lemmas {
    std::function<Term(Term)> each;
    std::function<Term(Term, Term)> pair;
};

class Knowledge {
public:
    explicit Knowledge(solver::Pool& terms) : pool(terms) {}

    /// A fact about one work-item's value of `key`, which is a variable or a call.
    void attach(Term key, Term fact);
    /// The facts attached to the parts of these terms, and to the parts of those facts.
    Term factsOf(const Terms& terms) const;
    /// Substitutes in `term`, and carries the facts over. They hold where `condition` does.
    Term instantiate(Substitution& substitution, Term term, Term condition);

    void addLemmas(const std::vector<solver::Symbol>& functions, Lemmas lemmas);
    Term lemmasFor(Term formula) const;

    /// Stands for a function of the operands that is not modelled. Chains of these collapse, so they stay small.
    Term opaque(const std::string& operation, const Terms& operands, Range range);

    solver::Pool& pool;
    std::map<solver::Symbol, Origin> origins;

private:
    void walkFacts(const Terms& terms, const std::function<void(Term, Term)>& visit) const;

    using OpaqueKey = std::tuple<std::string, Integer, Integer, std::vector<std::uint32_t>>;

    solver::TermMap<Term> facts_;
    std::vector<Lemmas> lemmas_;
    std::multimap<solver::Symbol, std::size_t> lemmasOf_;
    std::map<OpaqueKey, Term> opaques_;
    std::unordered_set<solver::Symbol> opaqueSymbols_;
};

/// At most a few arguments that determine all of `values`: these themselves, or else the variables in them.
Terms determinants(Terms values);

} // namespace gridproof::encoder
