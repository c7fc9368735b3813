#include "solver/model.h"

#include <bit>

namespace gridproof::solver {

Integer Model::operator[](Term term) const {
    if (const auto found = values_.find(term); found != values_.end())
        return found->second;
    const Integer value = compute(term);
    return values_[term] = value;
}

Integer Model::compute(Term term) const {
    const auto operand = [&](std::size_t i) { return (*this)[term[i]]; };
    const auto holds = [this](Term condition) { return (*this)[condition] != 0; };
    const Integer fallback = std::clamp<Integer>(0, term->range.low, term->range.high);
    switch (term->kind) {
    case Kind::Constant:
    case Kind::Truth: return term->value;
    case Kind::Sum: {
        Integer sum = term->value;
        for (std::size_t i = 0; i < term->operands.size(); ++i)
            sum = checkedAdd(sum, checkedMultiply(operand(i), term->coefficients[i]));
        return sum;
    }
    case Kind::Product: {
        Integer product = 1;
        for (const Term factor : term->operands)
            product = checkedMultiply(product, (*this)[factor]);
        return product;
    }
    case Kind::Variable: {
        const auto found = definitions_.find(term);
        return found == definitions_.end() ? fallback : (*this)[found->second];
    }
    case Kind::Apply: {
        Point point{term->symbol, {}};
        for (const Term argument : term->operands)
            point.second.push_back((*this)[argument]);
        const auto found = points_.find(point);
        return found == points_.end() ? fallback : found->second;
    }
    case Kind::Quotient: return operand(1) > 0 ? floorDivide(operand(0), operand(1)) : 0;
    case Kind::Modulo:
        return operand(1) > 0 ? floorModulo(operand(0) - term->value, operand(1)) + term->value : operand(0);
    case Kind::Power: return powerOfTwo(std::clamp<Integer>(operand(0), 0, 64));
    case Kind::BitAnd: return operand(0) & operand(1);
    case Kind::Popcount: return std::popcount(static_cast<std::uint64_t>(operand(0)));
    case Kind::Choose: return operand(operand(0) != 0 ? 1 : 2);
    case Kind::NonNegative: return operand(0) >= 0 ? 1 : 0;
    case Kind::Zero: return operand(0) == 0 ? 1 : 0;
    case Kind::NonZero: return operand(0) != 0 ? 1 : 0;
    case Kind::All: return std::ranges::all_of(term->operands, holds) ? 1 : 0;
    case Kind::Any: return std::ranges::any_of(term->operands, holds) ? 1 : 0;
    }
    return fallback;
}

} // namespace gridproof::solver
