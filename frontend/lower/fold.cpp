// The identities that the builder applies. Each holds for all operands, undefined ones included.
#include "frontend/lower/builder.h"

#include "ir/evaluate.h"

namespace gridproof::frontend::lower {
namespace {

bool isExtension(Value value) { return value->op == Op::ZExt || value->op == Op::SExt; }

Value foldConstants(Builder& builder, Op op, unsigned width, llvm::ArrayRef<Value> operands,
                    const Builder::Detail& detail) {
    llvm::SmallVector<ir::Bits, 3> bits;
    for (const Value operand : operands) {
        if (operand->op != Op::Constant)
            return {};
        bits.push_back({operand->immediate, operand->width});
    }
    const auto result = ir::evaluate({op, static_cast<std::uint8_t>(width), {}, 0, none, detail}, bits);
    return result ? builder.constant(width, *result) : Value();
}

Value foldResize(Op op, unsigned width, Value operand) {
    if (op == Op::Trunc && (isExtension(operand) || operand->op == Op::Trunc))
        return operand.operand(0).resize(width, operand->op == Op::SExt);
    if (operand->op == Op::ZExt || operand->op == op)
        return operand.operand(0).resize(width, operand->op == Op::SExt);
    return {};
}

/// Undoes the widening of a condition to an integer that is then tested against 0.
Value foldTestOfCondition(Op op, Value a) {
    if (!isExtension(a) || a.operand(0).width() != 1)
        return {};
    if (op == Op::Ne || (op == Op::SLt && a->op == Op::SExt))
        return a.operand(0);
    return op == Op::Eq ? ~a.operand(0) : Value();
}

Value foldWithConstant(Op op, Value a, std::uint64_t b) {
    const bool isOnes = b == ir::lowBits(~0ULL, a.width());
    switch (op) {
    case Op::Add:
    case Op::Xor:
        if (a->op == op && a.operand(1).constant() && a.operand(0)->op != Op::AddressOf)
            return a.operand(0).apply(op, a.operand(1).apply(op, b));
        [[fallthrough]];
    case Op::Sub:
    case Op::Shl:
    case Op::LShr:
    case Op::AShr: return b == 0 ? a : Value();
    case Op::Mul:
        if (b == 0)
            return a.like(0);
        [[fallthrough]];
    case Op::UDiv:
    case Op::SDiv: return b == 1 ? a : Value();
    case Op::And:
    case Op::Or:
        if (b != 0 && !isOnes)
            return {};
        return isOnes == (op == Op::And) ? a : a.like(b);
    default: return b == 0 ? foldTestOfCondition(op, a) : Value();
    }
}

/// A byte of a variable, which unlike an argument cannot be null.
bool isInsideVariable(Builder& builder, Lane pointer) {
    const ir::Object* object = builder.objectOf(pointer);
    return object && !object->isArgument && pointer.bits.constant().value_or(~0ULL) <= object->bytes.value_or(0);
}

/// Within one object, addresses differ and compare as their offsets do.
Value foldAddresses(Builder& builder, Op op, Value a, Value b) {
    const bool testsEquality = op == Op::Eq || op == Op::Ne;
    if (op != Op::Sub && op != Op::ULt && op != Op::ULe && !testsEquality)
        return {};
    const Lane first = asAddress(a);
    if (!first.object)
        return {};
    if (testsEquality && b.constant() == 0 && isInsideVariable(builder, first))
        return builder.constant(1, op == Op::Ne);
    const Lane second = asAddress(b);
    if (first.object.id != second.object.id)
        return {};
    const Op ordering = op == Op::ULt ? Op::SLt : Op::SLe;
    return first.bits.apply(op == Op::Sub || testsEquality ? op : ordering, second.bits);
}

Value foldBinary(Builder& builder, Op op, Value a, Value b) {
    const bool commutes =
        op == Op::Add || op == Op::Mul || (op >= Op::And && op <= Op::Xor) || op == Op::Eq || op == Op::Ne;
    if (commutes && a.constant() && !b.constant())
        return b.apply(op, a);
    if (const auto number = b.constant(); number && !a.constant())
        if (const Value folded = foldWithConstant(op, a, *number))
            return folded;
    if (op == Op::Add && a->op == Op::AddressOf && b->op == Op::Sub && b.operand(1)->op == Op::AddressOf &&
        a.operand(0).id == b.operand(1).operand(0).id)
        return b.operand(0);
    if (a.id == b.id && (op == Op::Eq || op == Op::Ne))
        return builder.constant(1, op == Op::Eq);
    return foldAddresses(builder, op, a, b);
}

} // namespace

Lane asAddress(Value value) {
    if (value->op == Op::AddressOf)
        return {value.like(0), value.operand(0)};
    if (value->op == Op::Add && value.operand(0)->op == Op::AddressOf)
        return {value.operand(1), value.operand(0).operand(0)};
    return {};
}

Value fold(Builder& builder, Op op, unsigned width, llvm::ArrayRef<Value> operands, const Builder::Detail& detail) {
    if (op == Op::AddressOf)
        return operands[0].id == builder.object(ir::nullObject).id ? builder.constant(64, 0) : Value();
    if (!ir::isIntegerOperation(op) && op != Op::Float)
        return {};
    if (const Value result = foldConstants(builder, op, width, operands, detail); result || op == Op::Float)
        return result;
    if (op == Op::Select) {
        if (const auto condition = operands[0].constant())
            return operands[*condition != 0 ? 1 : 2];
        return operands[1].id == operands[2].id ? operands[1] : Value();
    }
    if (op >= Op::ZExt)
        return foldResize(op, width, operands[0]);
    return operands.size() == 2 ? foldBinary(builder, op, operands[0], operands[1]) : Value();
}

} // namespace gridproof::frontend::lower
