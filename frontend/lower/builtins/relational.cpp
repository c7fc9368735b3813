// Tests of floats, and choices between lanes.
#include "frontend/lower/builtins/builtin.h"

#include "ir/evaluate.h"

#include <bit>
#include <cmath>

namespace gridproof::frontend::lower {
namespace {

using ir::FloatOp;

/// The classes of `llvm.is.fpclass`, for both signs.
enum FloatClass : unsigned {
    NotANumber = 0x3,
    Infinite = 0x204,
    Normal = 0x108,
    Finite = 0x1f8,
};

Value topBit(Value x) { return x.less(x.like(0), true); }
Value isOrdered(Value a, Value b) { return floating(FloatOp::Equal, {a, a}) & floating(FloatOp::Equal, {b, b}); }

/// True is 1 in a scalar, and all ones in a vector.
Value truth(const Operands& x, Value holds) {
    return holds.resize(x.call.resultWidth(), x.call.result.fields.size() > 1);
}

Value isInClasses(Value x, unsigned classes) {
    const Value size = floating(FloatOp::Abs, {x});
    const Value infinity = x.like(ir::floatBits(INFINITY, x.width()));
    const Value smallestNormal = x.like(*infinity.constant() & -*infinity.constant());
    const Value isFinite = floating(FloatOp::Less, {size, infinity});
    if (classes == Finite)
        return isFinite;
    const Value isZero = floating(FloatOp::Equal, {x, x.like(0)});
    const Value isTiny = floating(FloatOp::Less, {size, smallestNormal});
    const Value kinds[]{isZero, isTiny & ~isZero, isFinite & ~isTiny, floating(FloatOp::Equal, {size, infinity})};
    Value result = (classes & NotANumber) != 0 ? ~isOrdered(x, x) : isZero.like(0);
    for (unsigned kind = 0; kind < std::size(kinds); ++kind) {
        const Value negative = isZero.like(classes >> (5 - kind));
        const Value positive = isZero.like(classes >> (6 + kind));
        result = result | (kinds[kind] & select(topBit(x), negative, positive));
    }
    return result;
}

Value classify(const Operands& x) { return truth(x, isInClasses(x.a, x.call.option<unsigned>())); }
Value compare(const Operands& x) { return truth(x, floating(x.call.option<FloatOp>(), {x.a, x.b})); }
Value compareSwapped(const Operands& x) { return truth(x, floating(x.call.option<FloatOp>(), {x.b, x.a})); }

Value combineTopBits(Call& call) {
    Value result = topBit(call.value(0));
    for (std::size_t lane = 1; lane < call.argument(0).lanes.size(); ++lane)
        result = result.apply(call.option<Op>(), topBit(call.value(0, lane)));
    return result;
}

Value choose(const Operands& x) {
    return select(x.call.result.fields.size() > 1 ? topBit(x.c) : x.c.differs(x.c.like(0)), x.b, x.a);
}

/// The last argument has the indices, of which only the low bits count.
Lanes shuffle(Call& call) {
    const std::size_t last = call.option<std::size_t>();
    Lanes sources;
    for (std::size_t index = 0; index < last; ++index)
        sources.append(call.argument(index).lanes);
    Lanes lanes;
    for (const Lane& selector : call.argument(last).lanes) {
        const Value index = selector.bits % std::bit_ceil(sources.size());
        Value chosen = sources[0].bits;
        for (std::size_t source = 1; source < sources.size(); ++source)
            chosen = select(index.equals(source), sources[source].bits, chosen);
        lanes.push_back(chosen);
    }
    return lanes;
}

constexpr Builtin openCl[]{
    {"isequal", 2, compare, FloatOp::Equal},
    {"isless", 2, compare, FloatOp::Less},
    {"islessequal", 2, compare, FloatOp::LessEqual},
    {"isgreater", 2, compareSwapped, FloatOp::Less},
    {"isgreaterequal", 2, compareSwapped, FloatOp::LessEqual},
    {"isnotequal", 2, [](const Operands& x) { return truth(x, ~floating(FloatOp::Equal, {x.a, x.b})); }},
    {"islessgreater", 2,
     [](const Operands& x) {
         return truth(x, floating(FloatOp::Less, {x.a, x.b}) | floating(FloatOp::Less, {x.b, x.a}));
     }},
    {"isordered", 2, [](const Operands& x) { return truth(x, isOrdered(x.a, x.b)); }},
    {"isunordered", 2, [](const Operands& x) { return truth(x, ~isOrdered(x.a, x.b)); }},
    {"any", combineTopBits, Op::Or},
    {"all", combineTopBits, Op::And},
    {"select", 3, choose},
    {"bitselect", 3, [](const Operands& x) { return (x.a & ~x.c) | (x.b & x.c); }},
    {"shuffle", shuffle, 1},
    {"shuffle2", shuffle, 2},
};

constexpr Builtin common[]{
    {"isnan __isnan __isnand", 1, classify, NotANumber},
    {"isinf __isinf __isinfd", 1, classify, Infinite},
    {"isfinite __finite __isfinited finite", 1, classify, Finite},
    {"isnormal", 1, classify, Normal},
    {"signbit __signbit __signbitd", 1, [](const Operands& x) { return truth(x, topBit(x.a)); }},
    {"llvm.is.fpclass", 1, [](const Operands& x) { return isInClasses(x.a, x.call.constant(1)); }},
};

} // namespace

Family relationalBuiltins() { return {openCl, {}, common}; }

} // namespace gridproof::frontend::lower
