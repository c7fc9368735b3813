#include "encoder/machine.h"

namespace gridproof::encoder {
namespace {

using ir::Op;

class Machine {
public:
    Machine(unsigned width, const Context& context) : width_(width), context_(&context) {}

    Term asSigned(Term value) const { return wrap(value, width_, true, context_); }
    Term asUnsigned(Term value) const { return wrap(value, width_, false, context_); }
    Term reduced(Term value) const { return congruent(value, powerOfTwo(width_)); }

    /// Either reading, for an operation to which they are alike.
    Term asEither(Term value) const {
        return Range::ofWidth(width_, true).contains(context_->range(value)) ? value : asUnsigned(value);
    }

    Partial divide(Op op, Term a, Term b) const {
        const bool isSigned = op == Op::SDiv || op == Op::SRem;
        a = wrap(a, width_, isSigned, context_);
        b = context_->simplify(wrap(b, width_, isSigned, context_));
        const bool isQuotient = op == Op::SDiv || op == Op::UDiv;
        return {isQuotient ? truncatedQuotient(a, b, context_) : truncatedRemainder(a, b, context_), !isZero(b)};
    }

    Partial shift(Op op, Term a, Term b) const {
        const Term count = context_->simplify(asUnsigned(b)), factor = power(count);
        const Term value = op == Op::Shl ? reduced(reduced(a) * factor)
                                         : quotient(wrap(a, width_, op == Op::AShr, context_), factor, context_);
        return {value, count < width_};
    }

    Term logic(Op op, Term a, Term b) const {
        if (width_ == 1)
            return indicator(op == Op::And  ? isSet(a) & isSet(b)
                             : op == Op::Or ? isSet(a) | isSet(b)
                                            : choose(isSet(a), !isSet(b), isSet(b)));
        const Term x = asEither(a), y = asEither(b);
        return op == Op::And ? bitAnd(x, y, context_) : op == Op::Or ? bitOr(x, y, context_) : bitXor(x, y, context_);
    }

    Term leadingZeros(Term a) const {
        const Term value = asUnsigned(a);
        Term zeros = a.constant(width_);
        for (unsigned bit = 0; bit < width_; ++bit)
            zeros = zeros - indicator(context_->simplify(value >= powerOfTwo(bit)));
        return zeros;
    }

    Term total(Op op, Term a, Term b, Term c) const {
        switch (op) {
        case Op::Add: return a + b;
        case Op::Sub: return recogniseRemainder(a - b, context_);
        case Op::Mul:
            if (a.isConstant() || b.isConstant())
                return reduced(a * b);
            return reduced(reduced(context_->simplify(a)) * reduced(context_->simplify(b)));
        case Op::UMulHigh: return quotient(asUnsigned(a) * asUnsigned(b), powerOfTwo(width_));
        case Op::SMulHigh: return quotient(asSigned(a) * asSigned(b), powerOfTwo(width_));
        case Op::Popcount: return popcount(asUnsigned(a));
        case Op::LeadingZeros: return leadingZeros(a);
        case Op::Eq: return indicator(sameBits(a, b, width_, context_));
        case Op::Ne: return indicator(!sameBits(a, b, width_, context_));
        case Op::ULt: return indicator(asUnsigned(a) < asUnsigned(b));
        case Op::ULe: return indicator(asUnsigned(a) <= asUnsigned(b));
        case Op::SLt: return indicator(asSigned(a) < asSigned(b));
        case Op::SLe: return indicator(asSigned(a) <= asSigned(b));
        case Op::ZExt: return asUnsigned(a);
        case Op::SExt: return asSigned(a);
        case Op::Trunc: return a;
        case Op::Select: return choose(context_->simplify(isSet(a)), b, c);
        default: return logic(op, a, b);
        }
    }

private:
    unsigned width_;
    const Context* context_;
};

} // namespace

Term isSet(Term bit) { return wrap(bit, 1, false) > 0; }

Term sameBits(Term a, Term b, unsigned width, const Context* context) {
    const Integer period = powerOfTwo(width);
    if (Range{1 - period, period - 1}.contains(rangeOf(a - b, context)))
        return equal(a, b);
    // Against a constant, the other side's own reading keeps the comparison free of a wrap.
    for (const bool isSigned : {true, false})
        for (const auto& [value, other] : {std::pair(a, b), std::pair(b, a)})
            if (other.isConstant() && Range::ofWidth(width, isSigned).contains(rangeOf(value, context)))
                return equal(value, wrap(other, width, isSigned));
    return isZero(wrap(a - b, width, true, context));
}

Partial machineOperation(Op op, unsigned width, unsigned operandWidth, const Terms& operands, const Context& context) {
    const Machine machine(operandWidth, context);
    const Term a = operands[0], b = operands.size() > 1 ? operands[1] : Term(), c = operands.back();
    switch (op) {
    case Op::UDiv:
    case Op::SDiv:
    case Op::URem:
    case Op::SRem: return machine.divide(op, a, b);
    case Op::Shl:
    case Op::LShr:
    case Op::AShr: return machine.shift(op, a, b);
    default: break;
    }
    const Term value = machine.total(op, a, b, c);
    return {value.isConstant() ? wrap(value, width, width > 1) : value, a->pool->truth(true)};
}

} // namespace gridproof::encoder
