#include "solver/rewrite.h"

#include "solver/polynomial.h"

namespace gridproof::solver {

Term rebuild(Term term, const Terms& operands, const Context* context) {
    Pool& pool = *term->pool;
    switch (term->kind) {
    case Kind::Constant:
    case Kind::Truth:
    case Kind::Variable: return term;
    case Kind::Sum: {
        Polynomial sum;
        sum.constant = term->value;
        for (std::size_t i = 0; i < operands.size(); ++i)
            sum.add(operands[i], term->coefficients[i]);
        return sum.toTerm(pool);
    }
    case Kind::Product: {
        Term product = operands[0];
        for (std::size_t i = 1; i < operands.size(); ++i)
            product = product * operands[i];
        return product;
    }
    case Kind::Apply: return pool.apply(term->symbol, operands);
    case Kind::Quotient: return quotient(operands[0], operands[1], context);
    case Kind::Modulo: return modulo(operands[0], operands[1], context, term->value);
    case Kind::Power: return power(operands[0]);
    case Kind::BitAnd: return bitAnd(operands[0], operands[1], context);
    case Kind::Popcount: return popcount(operands[0]);
    case Kind::Choose: return choose(operands[0], operands[1], operands[2]);
    case Kind::NonNegative: return nonNegative(operands[0]);
    case Kind::Zero: return isZero(operands[0]);
    case Kind::NonZero: return !isZero(operands[0]);
    case Kind::All: return pool.all(operands);
    case Kind::Any: return pool.any(operands);
    }
    return term;
}

void Substitution::set(Term from, Term to) {
    if (from.isConstant())
        return;
    results_[from] = to;
    tags_ |= from->tags;
    untagged_ |= from->tags == 0;
}

Term Substitution::operator()(Term term) {
    if (!untagged_ && (term->tags & tags_) == 0)
        return term;
    if (const auto found = results_.find(term); found != results_.end())
        return found->second;
    if (term->operands.empty())
        return term;
    Terms operands;
    operands.reserve(term->operands.size());
    for (const Term operand : term->operands)
        operands.push_back((*this)(operand));
    const Term result = operands == term->operands ? term : rebuild(term, operands);
    results_.emplace(term, result);
    return result;
}

void walk(Term term, TermSet& seen, const std::function<bool(Term)>& visit) {
    if (seen.insert(term).second && visit(term))
        for (const Term operand : term->operands)
            walk(operand, seen, visit);
}

void walk(Term term, const std::function<bool(Term)>& visit) {
    TermSet seen;
    walk(term, seen, visit);
}

bool contains(Term term, Term part) {
    bool found = false;
    walk(term, [&](Term inner) {
        found |= inner == part;
        return !found && inner->id > part->id && (inner->tags & part->tags) == part->tags;
    });
    return found;
}

bool isLinear(Term term) {
    bool linear = true;
    walk(term, [&linear](Term part) {
        linear &=
            !part.is(Kind::Product) && ((!part.is(Kind::Quotient) && !part.is(Kind::Modulo)) || part[1].isConstant());
        return linear;
    });
    return linear;
}

Terms collect(Term term, Kind kind) {
    Terms found;
    walk(term, [&](Term inner) {
        if (inner.is(kind))
            found.push_back(inner);
        return true;
    });
    std::ranges::sort(found, TermOrder());
    return found;
}

} // namespace gridproof::solver
