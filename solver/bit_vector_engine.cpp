// Formulas as bit-vectors. Each term is a two's complement vector wide enough for its range, so nothing overflows.
#include "solver/polynomial.h"
#include "solver/z3_session.h"

namespace gridproof::solver {
namespace {

unsigned widthOf(Term term) {
    if (!term->range.isFinite())
        throw Overflow();
    return std::max(bitLength(term->range.high), bitLength(-term->range.low - 1)) + 1;
}

z3::expr resize(const z3::expr& vector, unsigned width) {
    const unsigned own = vector.get_sort().bv_size();
    return width == own ? vector : width > own ? z3::sext(vector, width - own) : vector.extract(width - 1, 0);
}

class BitVectorEngine : public Engine {
public:
    void add(Term formula) override { z3_.add(lower(formula)); }

    Solution check(Term extra, const Budget& budget) override {
        Solution solution{z3_.check(lower(extra), budget), {}};
        if (solution.answer != Answer::Satisfiable)
            return solution;
        for (const Term unknown : unknowns_) {
            if (unknown.is(Kind::Variable)) {
                solution.model.set(unknown, value(unknown));
                continue;
            }
            Model::Point point{unknown->symbol, {}};
            for (const Term argument : unknown->operands)
                point.second.push_back(value(argument));
            solution.model.set(std::move(point), value(unknown));
        }
        return solution;
    }

private:
    Integer value(Term term) { return wrapTo(z3_.value(lower(term)), widthOf(term), true); }

    z3::expr number(Integer value, unsigned width) const { return z3_.number(value, z3_.context().bv_sort(width)); }

    z3::expr lower(Term term) {
        if (const auto found = lowered_.find(term); found != lowered_.end())
            return found->second;
        z3::expr result = term.isCondition() ? condition(term) : resize(arithmetic(term), widthOf(term));
        lowered_.emplace(term, result);
        return result;
    }

    /// The low bits of a term. Those of a sum or a product need only the low bits of its operands.
    z3::expr lower(Term term, unsigned width) {
        if ((term.is(Kind::Sum) || term.is(Kind::Product)) && (!term->range.isFinite() || width < widthOf(term)))
            return polynomial(term, width);
        return resize(lower(term), width);
    }

    z3::expr condition(Term term) {
        switch (term->kind) {
        case Kind::NonNegative: return lower(term[0]) >= 0;
        case Kind::Zero: return lower(term[0]) == 0;
        case Kind::NonZero: return lower(term[0]) != 0;
        default: return z3_.junction(term, [this](Term operand) { return lower(operand); });
        }
    }

    z3::expr polynomial(Term term, unsigned width) {
        const Polynomial parts(term);
        z3::expr sum = number(parts.constant, width);
        for (const auto& [monomial, coefficient] : parts.parts) {
            z3::expr product = number(magnitude(coefficient), width);
            for (const Term factor : factorsOf(monomial))
                product = factor.is(Kind::Power) ? shift(product, factor, true) : product * lower(factor, width);
            sum = coefficient < 0 ? sum - product : sum + product;
        }
        return sum;
    }

    /// Multiplies or divides by a Power.
    z3::expr shift(const z3::expr& vector, Term factor, bool left) {
        const unsigned width = std::max(vector.get_sort().bv_size(), 8U);
        const Term count = maximum(minimum(factor[0], factor.constant(64)), factor.constant(0));
        const z3::expr wide = resize(vector, width), by = lower(count, width);
        return resize(left ? z3::shl(wide, by) : z3::ashr(wide, by), vector.get_sort().bv_size());
    }

    z3::expr division(Term term) {
        const bool isQuotient = term.is(Kind::Quotient);
        const Term divisor = term[1], value = term[0] - term->value;
        const bool isPower = divisor.isConstant() && (divisor->value & (divisor->value - 1)) == 0;
        if (isPower && !isQuotient) {
            const unsigned bits = bitLength(divisor->value) - 1;
            return z3::zext(lower(value, bits), 1) + number(term->value, bits + 1);
        }
        const unsigned width = std::max(widthOf(value), widthOf(divisor)) + 1;
        const z3::expr a = lower(value, width), d = lower(divisor, width);
        if (isPower)
            return z3::ashr(a, number(bitLength(divisor->value) - 1, width));
        if (divisor.is(Kind::Power))
            return isQuotient ? shift(a, divisor, false) : a & (d - 1);
        // A negative a is divided as -1 - a, which rounds the right way.
        const z3::expr flip = value->range.low >= 0 ? number(0, width) : z3::ashr(a, number(width - 1, width));
        if (isQuotient)
            return z3::ite(d > 0, z3::udiv(a ^ flip, d) ^ flip, number(0, width));
        return z3::ite(d > 0, (z3::urem(a ^ flip, d) ^ flip) + (d & flip) + number(term->value, width), a);
    }

    z3::expr unknown(Term term) {
        const unsigned width = widthOf(term);
        const z3::expr vector = term->range.low >= 0 ? z3::zext(z3_.fresh(z3_.context().bv_sort(width - 1)), 1)
                                                     : z3_.fresh(z3_.context().bv_sort(width));
        z3_.add(vector >= number(term->range.low, width) && vector <= number(term->range.high, width));
        for (const Term argument : term->operands)
            lower(argument);
        for (const Term other : Terms(unknowns_)) {
            if (other->symbol != term->symbol)
                continue;
            z3::expr same = z3_.context().bool_val(true);
            for (std::size_t i = 0; i < term->operands.size(); ++i) {
                const unsigned both = std::max(widthOf(term[i]), widthOf(other[i]));
                same = same && lower(term[i], both) == lower(other[i], both);
            }
            z3_.add(z3::implies(same, vector == lower(other)));
        }
        unknowns_.push_back(term);
        return vector;
    }

    z3::expr arithmetic(Term term) {
        const unsigned width = widthOf(term);
        switch (term->kind) {
        case Kind::Variable:
        case Kind::Apply: return unknown(term);
        case Kind::Quotient:
        case Kind::Modulo: return division(term);
        case Kind::Power: return shift(number(1, width), term, true);
        case Kind::BitAnd: return lower(term[0], width) & lower(term[1], width);
        case Kind::Popcount: {
            const unsigned bits = term[0]->range.low < 0 ? 64 : std::min(64U, widthOf(term[0]));
            const z3::expr vector = lower(term[0], bits);
            z3::expr count = number(0, 8);
            for (unsigned bit = 0; bit < bits; ++bit)
                count = count + z3::zext(vector.extract(bit, bit), 7);
            return count;
        }
        case Kind::Choose: return z3::ite(lower(term[0]), lower(term[1], width), lower(term[2], width));
        default: return polynomial(term, width);
        }
    }

    Z3Session z3_{Z3Session::Logic::BitVectors};
    TermMap<z3::expr> lowered_;
    Terms unknowns_;
};

} // namespace

std::unique_ptr<Engine> bitVectorEngine() { return std::make_unique<BitVectorEngine>(); }

} // namespace gridproof::solver
