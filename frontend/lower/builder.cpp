#include "frontend/lower/builder.h"

#include "ir/evaluate.h"

#include <llvm/Support/MathExtras.h>

namespace gridproof::frontend::lower {

const ir::Instruction* Value::operator->() const { return &builder->kernel.instructions[id]; }
Value Value::operand(unsigned index) const { return {builder, builder->resolve((*this)->operands[index])}; }
unsigned Value::width() const { return (*this)->width; }
Value Value::like(std::uint64_t bits) const { return builder->constant(width(), bits); }

std::optional<std::uint64_t> Value::constant() const {
    return (*this)->op == Op::Constant ? std::optional((*this)->immediate) : std::nullopt;
}

Value Value::apply(Op op, Operand other) const {
    const Value second = other.beside(*this);
    if (second.width() != width())
        throw NotModelled("an operation on operands of different widths");
    return builder->add(op, op >= Op::Eq && op <= Op::SLe ? 1 : width(), {*this, second});
}

Value Value::operator+(Operand other) const { return apply(Op::Add, other); }
Value Value::operator-(Operand other) const { return apply(Op::Sub, other); }
Value Value::operator*(Operand other) const { return apply(Op::Mul, other); }
Value Value::operator/(Operand other) const { return apply(Op::UDiv, other); }
Value Value::operator%(Operand other) const { return apply(Op::URem, other); }
Value Value::operator&(Operand other) const { return apply(Op::And, other); }
Value Value::operator|(Operand other) const { return apply(Op::Or, other); }
Value Value::operator^(Operand other) const { return apply(Op::Xor, other); }
Value Value::operator<<(Operand other) const { return apply(Op::Shl, other); }
Value Value::operator>>(Operand other) const { return apply(Op::LShr, other); }
Value Value::operator~() const { return apply(Op::Xor, ~0ULL); }
Value Value::equals(Operand other) const { return apply(Op::Eq, other); }
Value Value::differs(Operand other) const { return apply(Op::Ne, other); }
Value Value::less(Operand other, bool isSigned) const { return apply(isSigned ? Op::SLt : Op::ULt, other); }

Value Value::resize(unsigned newWidth, bool isSigned) const {
    if (newWidth == width())
        return *this;
    const Op extension = isSigned ? Op::SExt : Op::ZExt;
    return builder->add(newWidth < width() ? Op::Trunc : extension, newWidth, {*this});
}

Value select(Value condition, Value then, Operand otherwise) {
    return then.builder->add(Op::Select, then.width(), {condition, then, otherwise.beside(then)});
}

Value minimum(Value a, Operand b, bool isSigned) { return select(a.less(b, isSigned), a, b); }
Value maximum(Value a, Operand b, bool isSigned) { return select(b.beside(a).less(a, isSigned), a, b); }

Value concatenate(llvm::ArrayRef<Value> parts) {
    unsigned width = 0;
    for (const Value part : parts)
        width += part.width();
    Value whole = parts.front().resize(width);
    unsigned position = parts.front().width();
    for (const Value part : parts.drop_front()) {
        whole = whole + (part.resize(width) << position);
        position += part.width();
    }
    return whole;
}

Value floating(ir::FloatOp op, llvm::ArrayRef<Value> operands, unsigned width, std::string_view function) {
    const Value first = operands.front();
    const bool compares = op >= ir::FloatOp::Equal && op <= ir::FloatOp::LessEqual;
    if (width == 0)
        width = compares ? 1 : first.width();
    if (op == ir::FloatOp::Resize && width == first.width())
        return first;
    return first.builder->add(Op::Float, width, operands, ir::FloatOperation{op, std::string(function)});
}

Builder::Builder(ir::Kernel& kernel) : kernel(kernel) { newBlock(); }

Value Builder::create(ir::Instruction instruction) {
    kernel.instructions.push_back(std::move(instruction));
    return value(kernel.instructions.size() - 1);
}

Value Builder::add(Op op, unsigned width, llvm::ArrayRef<Value> operands, Detail detail, std::uint64_t immediate) {
    if (const Value folded = fold(*this, op, width, operands, detail))
        return folded;
    ir::Instruction instruction{op, static_cast<std::uint8_t>(width), {}, immediate, site, std::move(detail)};
    instruction.operands.reserve(operands.size());
    for (const Value operand : operands)
        instruction.operands.push_back(operand.id);
    const Value result = create(std::move(instruction));
    keep(result);
    return result;
}

Value Builder::leaf(Op op, unsigned width, std::uint64_t immediate, std::optional<ir::Query> query) {
    const auto [entry, isNew] = leaves.try_emplace({immediate, width, op, query}, none);
    if (isNew)
        entry->second =
            create({op, static_cast<std::uint8_t>(width), {}, immediate, none, query ? Detail(*query) : Detail()}).id;
    return value(entry->second);
}

Value Builder::constant(unsigned width, std::uint64_t bits) {
    return leaf(Op::Constant, width, ir::lowBits(bits, width));
}
Value Builder::object(ir::ObjectId object) { return leaf(Op::Object, 32, object); }
Value Builder::scalar(std::uint32_t index) { return leaf(Op::Scalar, kernel.scalars[index].width, index); }
Value Builder::query(ir::Query query, unsigned dimension) { return leaf(Op::Query, 64, dimension, query); }

Lanes Builder::arbitrary(Op op, const Layout& layout, const std::string& why) {
    Lanes lanes;
    const Value target = op == Op::Undefined ? uninitialisedObject() : object(ir::unknownObject);
    for (const Field& field : layout.fields)
        lanes.emplace_back(add(op, field.width, {}, why), field.isPointer ? target : Value());
    return lanes;
}

Lane Builder::newObject(ir::Object description) {
    kernel.objects.push_back(std::move(description));
    return start(kernel.objects.size() - 1);
}

Value Builder::uninitialisedObject() {
    if (uninitialised == none)
        uninitialised = newObject({"an uninitialised pointer", ir::Space::Private, false, 0}).object.id;
    return value(uninitialised);
}

const ir::Object* Builder::objectOf(Lane pointer) const {
    const bool isKnown = pointer.object->op == Op::Object && pointer.object->immediate > ir::unknownObject;
    return isKnown ? &kernel.objects[pointer.object->immediate] : nullptr;
}

Value Builder::bitsOf(Lane lane) { return lane.object ? add(Op::AddressOf, 64, {lane.object}) + lane.bits : lane.bits; }

Lane Builder::pointerAt(Value address) {
    if (const Lane pointer = asAddress(address); pointer.object)
        return pointer;
    const auto half = [&](PointerHalf which, unsigned width) {
        return add(Op::Unknown, width, {address}, {}, static_cast<std::uint64_t>(which));
    };
    return {half(PointerHalf::Offset, 64), half(PointerHalf::Object, 32)};
}

Value Builder::access(ir::AccessKind kind, Lane pointer, Value bytes) {
    return add(Op::Access, 0, {pointer.object, pointer.bits, bytes.resize(64)}, kind);
}

Lanes Builder::load(Lane pointer, const Layout& layout) {
    const Value read = access(ir::AccessKind::Read, pointer, constant(64, layout.bytes));
    Lanes lanes;
    for (const Field& field : layout.fields) {
        const Value bits = add(Op::Load, llvm::alignTo(field.width, 8), {read}, {}, field.offset).resize(field.width);
        lanes.push_back(field.isPointer ? pointerAt(bits) : bits);
    }
    return lanes;
}

Value Builder::load(Lane pointer, unsigned width) { return load(pointer, Layout{{{0, width}}, width / 8})[0].bits; }

void Builder::store(Lane pointer, const Layout& layout, llvm::ArrayRef<Lane> lanes) {
    const Value write = access(ir::AccessKind::Write, pointer, constant(64, layout.bytes));
    for (std::size_t index = 0; index < lanes.size(); ++index) {
        const Field& field = layout.fields[index];
        if (lanes[index].bits)
            add(Op::Store, 0, {write, bitsOf(lanes[index]).resize(llvm::alignTo(field.width, 8))}, {}, field.offset);
    }
}

void Builder::store(Lane pointer, Value value) {
    store(pointer, Layout{{{0, value.width()}}, value.width() / 8}, {Lane(value)});
}

void Builder::copy(Lane to, Lane from, Value bytes) {
    const Value read = access(ir::AccessKind::Read, from, bytes);
    add(Op::Copy, 0, {access(ir::AccessKind::Write, to, bytes), read});
}

BlockId Builder::newBlock() {
    kernel.blocks.emplace_back().site = site;
    return kernel.blocks.size() - 1;
}

void Builder::connect(BlockId from, BlockId to) {
    kernel.blocks[from].successors.push_back(to);
    kernel.blocks[to].predecessors.push_back(from);
}

BlockId Builder::branch(Value condition) {
    const BlockId inside = newBlock();
    const BlockId after = newBlock();
    kernel.blocks[block].condition = condition.id;
    kernel.blocks[block].site = site;
    connect(block, inside);
    connect(block, after);
    block = inside;
    return after;
}

void Builder::when(Value condition, llvm::function_ref<void()> body) {
    const BlockId after = branch(condition);
    body();
    connect(block, after);
    block = after;
}

void Builder::rewrite(BlockId target, llvm::function_ref<void(Value)> visit) {
    block = target;
    const std::vector<ValueId> former = std::move(kernel.blocks[target].instructions);
    kernel.blocks[target].instructions.clear();
    kernel.blocks[target].instructions.reserve(former.size());
    for (const ValueId id : former) {
        for (ValueId& operand : kernel.instructions[id].operands)
            operand = resolve(operand);
        site = kernel[id].site;
        visit(value(id));
    }
    kernel.blocks[target].condition = resolve(kernel.blocks[target].condition);
}

void Builder::replace(Value old, Value replacement) {
    if (old.id >= replacements.size())
        replacements.resize(kernel.instructions.size(), none);
    replacements[old.id] = replacement.id;
}

ValueId Builder::resolve(ValueId id) const {
    while (id < replacements.size() && replacements[id] != none)
        id = replacements[id];
    return id;
}

} // namespace gridproof::frontend::lower
