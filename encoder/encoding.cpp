#include "encoder/encoding.h"

#include "encoder/tickets.h"

namespace gridproof::encoder {

Encoding::Encoding(const ir::Kernel& source, const ir::Launch& given, unsigned subGroupSize, const Settings& chosen)
    : kernel(source), launch(given), settings(chosen), knowledge(pool), terms(source, given, subGroupSize, knowledge) {
    if (const Term required = preconditions(kernel, launch, terms, knowledge); !required.isTrue())
        terms.require(required);

    summary = summarise(kernel, launch, terms, knowledge, settings);
    addTicketLemmas(*this);
}

Term Encoding::withFacts(Term condition, Terms others) const {
    others.push_back(condition);
    return condition & knowledge.factsOf(others);
}

Term Encoding::complete(Term formula) const {
    if (formula.isFalse())
        return formula;
    formula = formula & terms.facts;
    return formula & knowledge.lemmasFor(formula);
}

Obligation Encoding::unreachable(Property property, ir::ValueId instruction, Term condition,
                                 ir::ObjectId object) const {
    return {property,
            complete(withFacts(condition) & terms.itemIsValid),
            {{terms.item, instruction}},
            object,
            terms.detail};
}

Pair::Pair(Encoding& encoding, Groups groups, bool sameIterations) : other(encoding.terms.item) {
    solver::Pool& pool = encoding.pool;
    const LaunchTerms& terms = encoding.terms;
    Substitution ids;
    const auto rename = [&](Term variable) {
        const Term twin =
            variable.isConstant() ? variable : pool.variable(toString(variable) + "'", variable->range, variable->tags);
        ids.set(variable, twin);
        second_.set(variable, twin);
        return twin;
    };
    Terms differences;
    for (unsigned d = 0; d < 3; ++d) {
        other.local[d] = rename(terms.item.local[d]);
        if (groups == Groups::Same) {
            differences.push_back(!equal(other.local[d], terms.item.local[d]));
            continue;
        }
        other.group[d] = rename(terms.item.group[d]);
        if (const Term size = terms.local[d]; size.isConstant() || terms.item.group[d].isConstant()) {
            differences.push_back(!equal(other.group[d], terms.item.group[d]));
        } else {
            const Term gap = rename(terms.groupStart[d]) - terms.groupStart[d];
            differences.push_back((gap >= size) | (-gap >= size));
        }
    }
    if (!sameIterations)
        std::ranges::for_each(encoding.summary.iterationVariables, rename);
    first_.set(encoding.summary.peer, ids(terms.lane()));
    second_.set(encoding.summary.peer, terms.lane());
    for (std::size_t i = 0; i < 6; ++i) {
        first_.set(encoding.summary.stranger.ids()[i], other.ids()[i]);
        second_.set(encoding.summary.stranger.ids()[i], terms.item.ids()[i]);
    }
    valid = terms.itemIsValid & second(terms.itemIsValid);
    distinct = pool.any(differences);
    detail = terms.detail & second(terms.detail);
    sameSubGroup = groups == Groups::Same ? equal(terms.subGroup(), second(terms.subGroup())) : pool.truth(false);
}

} // namespace gridproof::encoder
