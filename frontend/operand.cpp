#include "frontend/operand.h"

#include "frontend/exact.h"
#include "ir/evaluate.h"
#include "support/spelling.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

#include <cmath>

namespace gridproof::frontend {
namespace {

using namespace exact;

constexpr std::string_view floatRule = "a float can only be compared with a constant or with a float of its size";

bool isComparison(Kind kind) { return kind == Kind::Eq || kind == Kind::Ne || kind == Kind::Lt || kind == Kind::Le; }

std::optional<Integer> wholeNumber(double value) {
    return value == std::trunc(value) && std::abs(value) < 0x1p100 ? std::optional(static_cast<Integer>(value))
                                                                   : std::nullopt;
}

std::optional<unsigned> laneOf(llvm::StringRef name) {
    unsigned lane = 0;
    if (name.size() == 2 && name.consume_front_insensitive("s") && !name.getAsInteger(16, lane))
        return lane;
    const std::size_t found = name.size() == 1 ? llvm::StringRef("xyzwrgba").find(name) : llvm::StringRef::npos;
    return found != llvm::StringRef::npos ? std::optional<unsigned>(found % 4) : std::nullopt;
}

Place inside(const Place& outer, const Shape& shape, const std::string& suffix, Expr offset) {
    return {shape, outer.name + suffix, outer.parameter, outer.object,
            apply(Kind::Add, outer.offset, std::move(offset))};
}

} // namespace

const Place& Operand::place(std::string_view need) const {
    if (const auto* found = std::get_if<Place>(&value))
        return *found;
    fail(fmt::format("expected {}, not a number", need));
}

const ir::Parameter::Part& Operand::partAt(const Place& place) const {
    for (const ir::Parameter::Part& part : kernel->parameters[place.parameter].parts) {
        const bool isObject = place.shape.kind == Shape::Kind::Pointer || place.shape.kind == Shape::Kind::Image;
        if (part.byteOffset == place.offset.value &&
            (part.scalar == ir::none ? isObject
                                     : !isObject && kernel->scalars[part.scalar].width == place.shape.bytes * 8))
            return part;
    }
    fail(
        fmt::format("`{}` shares its bytes with an earlier member of a union; state the fact on that one", place.name));
}

Operand::Value Operand::loaded() const {
    const auto* place = std::get_if<Place>(&value);
    if (place == nullptr)
        return value;
    const Shape& shape = place->shape;
    if (shape.kind == Shape::Kind::Pointer)
        fail(fmt::format("`{0}` is a pointer, not a number; its elements are `{0}[0]`, `{0}[_]`", place->name));
    if (shape.kind != Shape::Kind::Integer && shape.kind != Shape::Kind::Bool && shape.kind != Shape::Kind::Float)
        fail(fmt::format("`{}` has type `{}`, which is not a number", place->name, shape.type));

    const auto width = static_cast<std::uint8_t>(shape.bytes * 8);
    Expr bits{Kind::Element, 0, place->object, width, shape.isSigned, {place->offset}};
    if (place->parameter != ir::none) {
        bits = unknown(Kind::Scalar, partAt(*place).scalar);
        if (kernel->scalars[bits.index].isSigned != shape.isSigned) { // Another member of a union.
            const Expr half = constant(shape.isSigned ? powerOfTwo(width - 1) : 0), whole = constant(powerOfTwo(width));
            bits =
                apply(Kind::Sub, apply(Kind::Rem, apply(Kind::Add, bits, apply(Kind::Add, half, whole)), whole), half);
        }
    } else if (kernel->objects[place->object].space == ir::Space::Local) {
        fail(fmt::format("`{}` is local memory, which has no contents at launch", kernel->objects[place->object].name));
    }
    return shape.kind == Shape::Kind::Float ? Value(FloatBits{bits, width}) : Value(bits);
}

std::optional<double> Operand::real() const {
    if (const auto* number = std::get_if<double>(&value))
        return *number;
    const auto* expression = std::get_if<Expr>(&value);
    return expression != nullptr && valueOf(*expression) ? std::optional(static_cast<double>(expression->value))
                                                         : std::nullopt;
}

Expr Operand::integer() const {
    Value number = loaded();
    if (auto* expression = std::get_if<Expr>(&number))
        return std::move(*expression);
    if (std::holds_alternative<FloatBits>(number))
        fail(std::string(floatRule));
    if (const std::optional<Integer> whole = wholeNumber(std::get<double>(number)))
        return constant(*whole);
    fail(fmt::format("expected an integer, not {}", std::get<double>(number)));
}

Expr Operand::condition() const {
    return std::holds_alternative<Expr>(loaded()) ? integer() : combined(Kind::Ne, with(0.0)).integer();
}

ir::ObjectId Operand::object() const {
    const Place& whole = place("a buffer or an image");
    if (whole.isWhole)
        return whole.object;
    if (whole.parameter == ir::none ||
        (whole.shape.kind != Shape::Kind::Pointer && whole.shape.kind != Shape::Kind::Image))
        fail(fmt::format("`{}` has type `{}`, and is neither a buffer nor an image", whole.name, whole.shape.type));
    return partAt(whole).object;
}

Operand Operand::member(const Token& field) const {
    const Place& outer = place("a struct or a vector");
    const Shape& shape = outer.shape;
    const std::string suffix = "." + field.text;
    if (const std::optional<unsigned> lane = laneOf(field.text);
        shape.kind == Shape::Kind::Vector && lane && *lane < shape.count)
        return with(inside(outer, shape.members[0], suffix, constant(*lane * shape.members[0].bytes)));
    std::vector<std::string> fields;
    if (shape.kind == Shape::Kind::Record)
        for (const Shape& candidate : llvm::reverse(shape.members)) {
            if (candidate.name == field.text) // From the back, as a field hides that of a base.
                return with(inside(outer, candidate, suffix, constant(candidate.offset)));
            fields.push_back(candidate.name);
        }
    throw InputError(field.position, fmt::format("`{}` of type `{}` has no field `{}`{}", outer.name, shape.type,
                                                 field.text, didYouMean(field.text, fields)));
}

Operand Operand::element(const Expr& index) const {
    const Place& outer = place("a buffer");
    const Shape::Kind kind = outer.shape.kind;
    if (kind != Shape::Kind::Pointer && kind != Shape::Kind::Array && kind != Shape::Kind::Vector)
        fail(fmt::format("`{}` has type `{}`, whose elements a fact cannot name", outer.name, outer.shape.type));
    const Shape& element = outer.shape.members[0];
    const std::optional<Integer> fixed = valueOf(index);
    const std::string suffix = fixed ? "[" + toString(*fixed) + "]" : "[_]";
    Expr offset = apply(Kind::Mul, index, constant(element.bytes));
    if (kind == Shape::Kind::Pointer || (kind == Shape::Kind::Array && outer.isWhole))
        return with(Place{element, outer.name + suffix, ir::none, object(), std::move(offset)});
    // Any other index could leave the array and still be inside the object, and so say more than was meant.
    if (!fixed || *fixed < 0 || *fixed >= outer.shape.count)
        fail(fmt::format("`{}` needs a constant index below {}", outer.name, outer.shape.count));
    return with(inside(outer, element, suffix, std::move(offset)));
}

Operand Operand::negated() const {
    if (const auto* number = std::get_if<double>(&value))
        return with(-*number);
    return with(apply(Kind::Sub, constant(0), integer()));
}

Operand Operand::castTo(const Shape& type) const {
    const auto* number = std::get_if<double>(&value);
    if (type.kind == Shape::Kind::Bool)
        return with(apply(Kind::Ne, condition(), constant(0)));
    if (type.kind == Shape::Kind::Integer)
        return with(with(number != nullptr ? Value(std::trunc(*number)) : value).integer());
    // Kernels that take `char *` say only by a cast what their buffers hold.
    if (const auto* pointer = std::get_if<Place>(&value);
        type.kind == Shape::Kind::Pointer && pointer != nullptr && pointer->shape.kind == Shape::Kind::Pointer) {
        Place retyped = *pointer;
        retyped.shape = type;
        return with(std::move(retyped));
    }
    if (type.kind != Shape::Kind::Float || !real())
        fail(fmt::format("a fact cannot cast this to `{}`", type.type));
    const auto width = static_cast<unsigned>(type.bytes * 8);
    return with(ir::floatValue({ir::floatBits(*real(), width), width}));
}

Operand Operand::combined(Kind operation, const Operand& right) const {
    if (operation == Kind::And || operation == Kind::Or)
        return with(apply(operation, condition(), right.condition()));
    const Value a = loaded(), b = right.loaded();
    const auto* some = std::get_if<FloatBits>(std::holds_alternative<FloatBits>(a) ? &a : &b);
    if (some != nullptr && isComparison(operation)) {
        const auto bits = [&](const Operand& operand, const Value& side) {
            if (const auto* known = std::get_if<FloatBits>(&side); known != nullptr && known->width == some->width)
                return known->bits;
            if (!operand.real())
                operand.fail(std::string(floatRule));
            return constant(ir::floatBits(*operand.real(), some->width));
        };
        return with(compareFloats(operation, bits(*this, a), bits(right, b), some->width));
    }
    if (std::holds_alternative<double>(a) || std::holds_alternative<double>(b)) {
        if (real() && right.real())
            if (const std::optional<double> folded = applyToReals(operation, *real(), *right.real()))
                return isComparison(operation) ? with(constant(*folded != 0)) : with(*folded);
        if (!isComparison(operation))
            fail("a fact's arithmetic is on integers; this mixes in a float");
    }
    return with(apply(operation, integer(), right.integer()));
}

Expr Operand::setTo(const Operand& source) const {
    const Value target = loaded();
    if (const auto* number = std::get_if<FloatBits>(&target); number != nullptr && source.real())
        return apply(Kind::Eq, number->bits, constant(ir::floatBits(*source.real(), number->width)));
    return combined(Kind::Eq, source).integer();
}

} // namespace gridproof::frontend
