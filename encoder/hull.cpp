#include "encoder/hull.h"

namespace gridproof::encoder {
namespace {

using solver::Polynomial;

constexpr std::size_t mostVaryingMonomials = 3;

/// The least arithmetic progression that holds some ranges, each with a stride of its own.
struct Progression {
    std::optional<Integer> anchor;
    Integer stride = 0;
    Range range;

    void include(Integer member, Integer ownStride, Range own) {
        range = anchor ? range.join(own) : own;
        anchor = anchor.value_or(member);
        stride = greatestCommonDivisor(greatestCommonDivisor(stride, ownStride), member - *anchor);
    }
    void include(Integer member) { include(member, 0, Range::of(member)); }

    Term anyMember(solver::Pool& pool) const {
        if (stride == 0)
            return pool.constant(*anchor);
        return pool.variable("any", (range - Range::of(*anchor)).preimage(stride), ChoiceTag) * stride + *anchor;
    }
};

} // namespace

Term hullOf(const Terms& values) {
    solver::Pool& pool = *values[0]->pool;
    const Polynomial first(values[0]);
    std::map<Term, Progression, solver::TermOrder> varying;
    for (const Term value : values) {
        Polynomial difference(value);
        difference.add(first, -1);
        for (const auto& part : difference.parts)
            varying[part.monomial];
    }
    Term hull = values[0] - first.constant;
    for (const auto& part : first.parts)
        if (varying.contains(part.monomial))
            hull = hull - part.monomial * part.coefficient;

    Progression rest;
    const bool byCoefficient =
        varying.size() <= mostVaryingMonomials && std::ranges::all_of(varying, [](const auto& entry) {
            return entry.first->tags == 0 && entry.first->size <= 4;
        });
    for (const Term value : values) {
        const Term own = value - hull;
        const Polynomial parts(own);
        if (!byCoefficient) {
            rest.include(parts.constant, parts.commonDivisor(), own->range);
            continue;
        }
        rest.include(parts.constant);
        for (auto& [monomial, coefficients] : varying)
            coefficients.include(parts.coefficientOf(monomial));
    }
    if (byCoefficient)
        for (const auto& [monomial, coefficients] : varying)
            hull = hull + monomial * coefficients.anyMember(pool);
    return hull + rest.anyMember(pool);
}

Term commonPart(const Terms& conditions) {
    Terms common = conjuncts(conditions[0]);
    for (const Term condition : conditions) {
        const Terms own = conjuncts(condition);
        std::erase_if(common,
                      [&own](Term literal) { return !std::ranges::binary_search(own, literal, solver::TermOrder()); });
    }
    return conditions[0]->pool->all(common);
}

} // namespace gridproof::encoder
