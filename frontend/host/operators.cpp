#include "frontend/host/interpreter.h"

#include <cmath>

namespace gridproof::frontend::host {
namespace {

using clang::QualType;
using llvm::dyn_cast;

constexpr std::size_t largestTerm = 400;

Value toPrecision(double value, const Shape& type) {
    if (type.bytes == 4)
        return double{static_cast<float>(value)};
    return type.bytes == 8 && type.type != "long double" ? Value(value) : Value();
}

std::optional<Quotient> quotientOf(const Value& value) {
    if (const auto* real = std::get_if<double>(&value); real && *real == std::trunc(*real) && std::abs(*real) < 0x1p53)
        return Quotient{constant(static_cast<Integer>(*real)), constant(1), 53};
    const auto* quotient = std::get_if<Quotient>(&value);
    return quotient != nullptr ? std::optional(*quotient) : std::nullopt;
}

Value floatArithmetic(const Operator& row, const Value& left, const Value& right, const Shape& type) {
    const auto *a = std::get_if<double>(&left), *b = std::get_if<double>(&right);
    if (a != nullptr && b != nullptr) {
        const std::optional<double> result = applyToReals(row.kind, *a, *b);
        return type.kind == Shape::Kind::Float ? toPrecision(*result, type) : constant(*result != 0);
    }
    const std::optional<Quotient> top = quotientOf(left), bottom = quotientOf(right);
    if (row.kind != Kind::Div || !top || !bottom || valueOf(top->denominator) != 1 || valueOf(bottom->denominator) != 1)
        return {};
    return Quotient{top->numerator, bottom->numerator,
                    std::min({top->exactBits, bottom->exactBits, type.bytes == 8 ? 53U : 24U})};
}

} // namespace

Value Interpreter::rounded(const Quotient& quotient, int direction) {
    const Expr &top = quotient.numerator, &bottom = quotient.denominator;
    const Expr bound = constant(powerOfTwo(quotient.exactBits)), slack = apply(Kind::Sub, bottom, constant(1));
    const auto between = [&](Expr low, const Expr& term) {
        return apply(Kind::And, apply(Kind::Lt, std::move(low), term), apply(Kind::Lt, term, bound));
    };
    Expr whole = apply(Kind::Div, top, bottom);
    if (direction != 0)
        whole = apply(Kind::Select,
                      {direction > 0 ? apply(Kind::Lt, constant(0), top) : apply(Kind::Lt, top, constant(0)),
                       apply(Kind::Div, apply(direction > 0 ? Kind::Add : Kind::Sub, top, slack), bottom), whole});
    const Expr isExact = apply(Kind::And, between(constant(-bound.value), top), between(constant(0), bottom));
    return simplified(apply(Kind::Select, {isExact, whole, memory.fresh(rangeOfType(64, true), "rounded")}),
                      memory.ranges);
}

Value Interpreter::converted(const Value& value, QualType from, QualType to) {
    const Shape& target = shape(to);
    const auto* term = std::get_if<Expr>(&value);
    const auto* real = std::get_if<double>(&value);
    const auto* quotient = std::get_if<Quotient>(&value);
    if (context.hasSameUnqualifiedType(from, to))
        return value;
    if (target.kind == Shape::Kind::Bool)
        return truth(value);
    if (target.kind == Shape::Kind::Float) {
        const unsigned bits = target.bytes == 8 ? 53 : target.bytes == 4 ? 24 : 0;
        if (term != nullptr && !valueOf(*term))
            return Quotient{*term, constant(1), bits};
        if (quotient != nullptr)
            return Quotient{quotient->numerator, quotient->denominator, std::min(quotient->exactBits, bits)};
        if (term != nullptr && target.bytes == 4)
            return double{static_cast<float>(term->value)};
        return term || real ? toPrecision(real ? *real : static_cast<double>(term->value), target) : Value();
    }
    if (target.kind != Shape::Kind::Integer)
        return {};
    if (term != nullptr)
        return wrapped(*term, target.bytes * 8, target.isSigned, memory.ranges);
    // A float out of the integer's range gives any value.
    const Range range = rangeOfType(target.bytes * 8, target.isSigned);
    const std::optional<Quotient> exact = real != nullptr ? quotientOf(std::trunc(*real)) : quotientOf(value);
    if (!exact)
        return memory.arbitrary(target);
    const Expr whole = std::get<Expr>(rounded(*exact, 0));
    const Expr fits =
        apply(Kind::And, apply(Kind::Le, constant(range.low), whole), apply(Kind::Le, whole, constant(range.high)));
    return simplified(apply(Kind::Select, {fits, whole, memory.fresh(range, "converted")}), memory.ranges);
}

/// `pointee` is what a pointer operand points to.
Value Interpreter::arithmetic(clang::BinaryOperatorKind operation, const Value& first, const Value& second,
                              QualType type, QualType pointee) {
    const Shape& result = shape(type);
    const auto* row = std::ranges::find(operators, std::string_view(clang::BinaryOperator::getOpcodeStr(operation)),
                                        &Operator::spelling);
    if (row == std::end(operators))
        return {};
    const Value &left = row->swapped ? second : first, &right = row->swapped ? first : second;
    const auto *a = std::get_if<Expr>(&left), *b = std::get_if<Expr>(&right);
    if (!pointee.isNull()) {
        const auto *p = std::get_if<Pointer>(&left), *q = std::get_if<Pointer>(&right);
        const Expr unit = pointee->isVariablyModifiedType()
                              ? memory.fresh({0, powerOfTwo(48)})
                              : constant(std::max<std::uint64_t>(shape(pointee).bytes, 1));
        if (result.kind == Shape::Kind::Pointer && (p != nullptr || q != nullptr)) {
            const Expr bytes = apply(Kind::Mul, integerFrom(p != nullptr ? right : left, context.LongTy), unit);
            Pointer moved = p != nullptr ? *p : *q;
            moved.offset = wrapped(apply(row->kind, moved.offset, bytes), 64, true, memory.ranges);
            if (size(moved.offset) > largestTerm)
                moved.offset = memory.fresh(rangeOfType(64, true));
            return moved;
        }
        if (p != nullptr && q != nullptr && p->block == q->block)
            return apply(Kind::Div, apply(row->kind, p->offset, q->offset),
                         row->kind == Kind::Sub ? unit : constant(1));
        if (p && q && (p->block == ir::none || q->block == ir::none) &&
            (row->kind == Kind::Eq || row->kind == Kind::Ne))
            return apply(row->kind, truth(p->block == ir::none ? right : left), constant(0));
        return memory.arbitrary(result);
    }
    if (a == nullptr || b == nullptr || result.kind > Shape::Kind::Bool) {
        Value value = floatArithmetic(*row, left, right, result);
        return value.index() != 0 ? value : memory.arbitrary(result);
    }
    const auto width = static_cast<unsigned>(result.bytes * 8);
    const bool isShift = row->kind == Kind::Shl || row->kind == Kind::Shr;
    // Processors mask the count of a shift.
    Expr term =
        apply(row->kind, *a, isShift ? simplified(apply(Kind::BitAnd, *b, constant(width - 1)), memory.ranges) : *b);
    return size(term) > largestTerm ? memory.arbitrary(result)
                                    : wrapped(std::move(term), width, result.isSigned, memory.ranges);
}

Value Interpreter::unary(const clang::UnaryOperator& operation) {
    const QualType type = operation.getType();
    Value operand = evaluate(operation.getSubExpr());
    switch (operation.getOpcode()) {
    case clang::UO_AddrOf:
    case clang::UO_Deref:
    case clang::UO_Plus: return operand;
    case clang::UO_LNot: return negationOf(truth(operand));
    case clang::UO_Not: return arithmetic(clang::BO_Sub, constant(-1), operand, type, {});
    case clang::UO_Minus:
        return std::holds_alternative<double>(operand) ? -std::get<double>(operand)
                                                       : arithmetic(clang::BO_Sub, constant(0), operand, type, {});
    default: break;
    }
    if (!operation.isIncrementDecrementOp()) {
        memory.escape(operand);
        return {};
    }
    const Pointer place = pointerFrom(operand);
    const Value old = memory.load(place, shape(type));
    memory.store(place, shape(type),
                 arithmetic(operation.isIncrementOp() ? clang::BO_Add : clang::BO_Sub, old, constant(1), type,
                            type->getPointeeType()));
    return operation.isPostfix() ? old : place;
}

Value Interpreter::binary(const clang::BinaryOperator& operation) {
    const clang::Expr *left = operation.getLHS(), *right = operation.getRHS();
    const QualType pointee = (left->getType()->isPointerType() ? left : right)->getType()->getPointeeType();
    if (operation.isLogicalOp()) {
        const bool isAnd = operation.getOpcode() == clang::BO_LAnd;
        const Expr first = condition(left);
        Expr second = constant(0);
        branch(isAnd ? first : negationOf(first), [&] { second = condition(right); }, [] {});
        Expr both = apply(isAnd ? Kind::And : Kind::Or, first, second);
        return size(both) > largestTerm ? truth({}) : both;
    }
    if (operation.isAssignmentOp()) {
        const std::size_t firstSymbol = memory.symbols.size();
        Value value = evaluate(right);
        nameAfterField(value, *left, firstSymbol);
        Pointer place = address(left);
        if (const auto* compound = dyn_cast<clang::CompoundAssignOperator>(&operation)) {
            const Value old = converted(memory.load(place, shape(left->getType())), left->getType(),
                                        compound->getComputationLHSType());
            const QualType wide = compound->getComputationResultType();
            value = converted(
                arithmetic(compound->getOpForCompoundAssignment(compound->getOpcode()), old, value, wide, pointee),
                wide, left->getType());
        }
        memory.store(place, shape(left->getType()), std::move(value));
        return place;
    }
    const Value first = evaluate(left), second = evaluate(right);
    if (operation.isPtrMemOp())
        memory.escape(first);
    return operation.isCommaOp() ? second
                                 : arithmetic(operation.getOpcode(), first, second, operation.getType(), pointee);
}

} // namespace gridproof::frontend::host
