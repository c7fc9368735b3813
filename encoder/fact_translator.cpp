#include "encoder/fact_translator.h"

namespace gridproof::encoder {

using Form = ir::Expr::Kind;

Term LaunchTerms::Translator::under(Term condition, const ir::Expr& expr) {
    const Term outer = std::exchange(path_, path_ & condition);
    const Term value = number(expr);
    path_ = outer;
    return value;
}

Term LaunchTerms::Translator::element(const ir::Expr& expr) {
    const Term offset = number(expr.operands[0]);
    const ObjectTerms& object = launch_.objects[expr.index];
    inside = inside & implies(path_, offset >= 0);
    if (object.bytes)
        inside = inside & implies(path_, offset + expr.width / 8 <= object.bytes);
    elements.push_back(launch_.initial(object.storage, offset + object.start, expr.width, expr.isSigned));
    return wrap(elements.back(), expr.width, expr.isSigned);
}

Term LaunchTerms::Translator::binary(Form kind, Term a, Term b) {
    if (kind == Form::Div || kind == Form::Rem)
        defined = defined & implies(path_, !isZero(b));
    if (kind == Form::Shl || kind == Form::Shr)
        defined = defined & implies(path_, within(b, {0, 64}));
    switch (kind) {
    case Form::Add: return a + b;
    case Form::Sub: return a - b;
    case Form::Mul: return a * b;
    case Form::Div: return truncatedQuotient(a, b);
    case Form::Rem: return truncatedRemainder(a, b);
    case Form::Shl: return a * power(b);
    case Form::Shr: return quotient(a, power(b));
    case Form::BitAnd: return bitAnd(a, b);
    case Form::BitOr: return bitOr(a, b);
    case Form::BitXor: return bitXor(a, b);
    case Form::Eq: return indicator(equal(a, b));
    case Form::Ne: return indicator(!equal(a, b));
    case Form::Lt: return indicator(a < b);
    default: return indicator(a <= b);
    }
}

Term LaunchTerms::Translator::number(const ir::Expr& expr) {
    switch (expr.kind) {
    case Form::Constant: return path_.constant(expr.value);
    case Form::Scalar: return launch_.scalars[expr.index];
    case Form::Let: return launch_.lets[expr.index];
    case Form::GlobalSize: return launch_.global[expr.index];
    case Form::LocalSize: return launch_.local[expr.index];
    case Form::Groups: return launch_.groups[expr.index];
    case Form::GlobalOffset: return launch_.offset[expr.index];
    case Form::SubGroupSize: return path_.constant(launch_.subGroupSize);
    case Form::ImageExtent: return launch_.objects[expr.index].extents[static_cast<std::size_t>(expr.value)];
    case Form::Element: return element(expr);
    case Form::Every: return every_;
    default: break;
    }
    const Term first = number(expr.operands[0]);
    switch (expr.kind) {
    case Form::Not: return indicator(isZero(first));
    case Form::And: return indicator((!isZero(first)) & !isZero(under(!isZero(first), expr.operands[1])));
    case Form::Or: return indicator((!isZero(first)) | !isZero(under(isZero(first), expr.operands[1])));
    case Form::Select: {
        const Term then = under(!isZero(first), expr.operands[1]);
        return choose(!isZero(first), then, under(isZero(first), expr.operands[2]));
    }
    default: return binary(expr.kind, first, number(expr.operands[1]));
    }
}

} // namespace gridproof::encoder
