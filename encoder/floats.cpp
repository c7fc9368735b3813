#include "encoder/floats.h"

#include "ir/evaluate.h"
#include "solver/presolve.h"

#include <cmath>

namespace gridproof::encoder {
namespace {

using ir::FloatOp;
using ir::Op;

constexpr int deepest = 10;

double rounded(double value, unsigned width) { return ir::floatValue({ir::floatBits(value, width), width}); }

/// The next float of this width, towards `direction` * infinity.
double neighbour(double value, unsigned width, int direction) {
    const double far = direction * std::numeric_limits<double>::infinity();
    if (width == 16)
        return value;
    return width == 32 ? std::nextafter(static_cast<float>(value), static_cast<float>(far))
                       : std::nextafter(value, far);
}

FloatOp operationOf(const ir::Instruction& instruction) { return std::get<ir::FloatOperation>(instruction.detail).op; }

/// Integers up to this size are floats.
Integer exactLimit(unsigned width) { return powerOfTwo(width == 16 ? 11 : width == 32 ? 24 : 53); }

} // namespace

Floats::Floats(const ir::Kernel& kernel, const Terms& values, Term launchFacts, Knowledge& knowledge)
    : kernel_(kernel), values_(values), launchFacts_(launchFacts), knowledge_(knowledge) {}

Partial Floats::evaluate(ir::ValueId id, const Context& context) {
    const ir::Instruction& instruction = kernel_[id];
    const auto& operation = std::get<ir::FloatOperation>(instruction.detail);
    const Term yes = knowledge_.pool.truth(true);
    Terms operands;
    std::vector<ir::Bits> bits;
    for (const ir::ValueId operand : instruction.operands) {
        operands.push_back(values_[operand]);
        if (operands.back().isConstant())
            bits.push_back({static_cast<std::uint64_t>(wrapTo(operands.back()->value, kernel_[operand].width, false)),
                            kernel_[operand].width});
    }
    // A device may divide less exactly than the host.
    if (bits.size() == operands.size() && operation.op != FloatOp::Div)
        if (const auto result = ir::evaluate(instruction, bits))
            return {yes.constant(wrapTo(*result, instruction.width, instruction.width > 1)), yes};
    if (operation.op >= FloatOp::ToSigned && operation.op <= FloatOp::ToUnsignedSaturated)
        return toInteger(id, operands, context);

    const std::string name = "float" + std::to_string(static_cast<int>(operation.op)) + "." +
                             std::to_string(operands.empty() ? 0 : kernel_[instruction.operands[0]].width) +
                             operation.function;
    const Term value = knowledge_.opaque(name, operands, Range::ofWidth(instruction.width, instruction.width > 1));
    if (operation.op >= FloatOp::Equal && operation.op <= FloatOp::LessEqual) {
        const Term a = exactInteger(instruction.operands[0], context),
                   b = exactInteger(instruction.operands[1], context);
        if (a && b)
            return {indicator(operation.op == FloatOp::Equal  ? equal(a, b)
                              : operation.op == FloatOp::Less ? a < b
                                                              : a <= b),
                    yes};
        comparisons_.push_back({operation.op,
                                {instruction.operands[0], instruction.operands[1]},
                                {operands[0], operands[1]},
                                isSet(value)});
    }
    return {value, yes};
}

/// The integer that a float is known to equal, or nothing.
Term Floats::exactInteger(ir::ValueId id, const Context& context) const {
    const ir::Instruction& instruction = kernel_[id];
    const Integer limit = exactLimit(instruction.width);
    if (values_[id].isConstant()) {
        const double value = computed(id, context, 0).low;
        const bool isWhole = std::abs(value) <= static_cast<double>(limit) && value == std::trunc(value);
        return isWhole ? values_[id].constant(static_cast<Integer>(value)) : Term();
    }
    if (instruction.op != Op::Float)
        return {};
    const FloatOp op = operationOf(instruction);
    Term result;
    if (op == FloatOp::FromSigned || op == FloatOp::FromUnsigned) {
        const ir::ValueId operand = instruction.operands[0];
        result = wrap(values_[operand], kernel_[operand].width, op == FloatOp::FromSigned, &context);
    } else if ((op >= FloatOp::Floor && op <= FloatOp::RoundAway) || op == FloatOp::Resize) {
        result = exactInteger(instruction.operands[0], context);
    } else if (op == FloatOp::Add || op == FloatOp::Sub || op == FloatOp::Mul || op == FloatOp::Min ||
               op == FloatOp::Max) {
        const Term a = exactInteger(instruction.operands[0], context);
        if (const Term b = a ? exactInteger(instruction.operands[1], context) : a)
            result = op == FloatOp::Add   ? a + b
                     : op == FloatOp::Sub ? a - b
                     : op == FloatOp::Mul ? a * b
                     : op == FloatOp::Min ? minimum(a, b)
                                          : maximum(a, b);
    }
    return result && Range{-limit, limit}.contains(context.range(result)) ? result : Term();
}

Partial Floats::toInteger(ir::ValueId id, const Terms& operands, const Context& context) {
    const ir::Instruction& instruction = kernel_[id];
    const FloatOp op = operationOf(instruction);
    const bool saturates = op >= FloatOp::ToSignedSaturated;
    const Range type = Range::ofWidth(instruction.width, op == FloatOp::ToSigned || op == FloatOp::ToSignedSaturated);
    if (const Term exact = exactInteger(instruction.operands[0], context); exact && type.contains(context.range(exact)))
        return {exact, knowledge_.pool.truth(true)};

    const Interval bounds = interval(instruction.operands[0], context, 0);
    const auto whole = [](double value) { return static_cast<Integer>(std::clamp(value, -1e30, 1e30)); };
    Range range{whole(std::min(bounds.low, bounds.high)), whole(bounds.high)};
    const bool defined = saturates || (!bounds.maybeNan && type.contains(range));
    range = {std::clamp(range.low, type.low, type.high), std::clamp(range.high, type.low, type.high)};
    if (bounds.maybeNan)
        range = range.join(Range::of(0));
    const std::string name = "integer" + std::to_string(static_cast<int>(op)) + "." + std::to_string(instruction.width);
    const Term value = knowledge_.opaque(name, operands, range);
    return {value, defined ? knowledge_.pool.truth(true) : knowledge_.opaque(name + ".fits", operands, {0, 1}) > 0};
}

Floats::Interval Floats::interval(ir::ValueId id, const Context& context, int depth) const {
    return depth > deepest ? Interval{} : compared(id, computed(id, context, depth), context, depth);
}

Floats::Interval Floats::compared(ir::ValueId id, Interval known, const Context& context, int depth) const {
    if (values_[id].isConstant())
        return known;
    for (const Comparison& comparison : comparisons_) {
        for (const int side : {0, 1}) {
            const ir::ValueId other = comparison.operands[1 - side];
            if (comparison.terms[side] != values_[id] || comparison.terms[1 - side] != values_[other] ||
                kernel_[other].width != kernel_[id].width)
                continue;
            const Term outcome = context.simplify(comparison.holds);
            if (!outcome.is(Kind::Truth))
                continue;
            // A comparison that fails says the opposite only of numbers, so it leaves a NaN possible.
            const Interval bound = computed(other, context, depth + deepest / 2);
            if (outcome.isFalse() && (bound.maybeNan || comparison.op == FloatOp::Equal))
                continue;
            known.maybeNan &= outcome.isFalse();
            const bool isBelow = (side == 0) == outcome.isTrue();
            const bool isStrict = comparison.op == (outcome.isTrue() ? FloatOp::Less : FloatOp::LessEqual);
            if (isBelow || comparison.op == FloatOp::Equal)
                known.high = std::min(known.high, isStrict ? neighbour(bound.high, kernel_[id].width, -1) : bound.high);
            if (!isBelow || comparison.op == FloatOp::Equal)
                known.low = std::max(known.low, isStrict ? neighbour(bound.low, kernel_[id].width, 1) : bound.low);
        }
    }
    return known;
}

/// Facts about an argument or an element bound its bits, and floats of one sign are ordered as their bits are.
Floats::Interval Floats::given(Term bits, unsigned width) const {
    const Term facts = launchFacts_ & knowledge_.lemmasFor(bits), pattern = wrap(bits, width, false);
    Interval result{std::numeric_limits<double>::infinity(), -std::numeric_limits<double>::infinity(), false};
    const Integer half = powerOfTwo(width - 1);
    for (const Range side : {Range{0, half - 1}, Range{half, 2 * half - 1}}) {
        const solver::Presolved known = solver::presolve(facts & within(pattern, side));
        if (known.formula.isFalse())
            continue;
        Context context;
        context.assume(known.formula);
        const Range range = context.range(context.simplify(known.translate(pattern))).meet(side);
        for (const Integer end : {range.low, range.high}) {
            const double value = ir::floatValue({static_cast<std::uint64_t>(end), width});
            if (std::isnan(value))
                return {};
            result = {std::min(result.low, value), std::max(result.high, value), false};
        }
    }
    return result;
}

Floats::Interval Floats::library(const std::string& function, Interval operand) {
    static const std::map<std::string, double (*)(double)> increasing{{"sqrt", std::sqrt}, {"log", std::log},
                                                                      {"log2", std::log2}, {"log10", std::log10},
                                                                      {"exp", std::exp},   {"exp2", std::exp2}};
    // Far more than any full-precision function may be off by.
    constexpr double error = 1.0 / 1024;
    const auto found = increasing.find(function);
    const double low = found == increasing.end() ? NAN : found->second(operand.low);
    const double high = found == increasing.end() ? NAN : found->second(operand.high);
    if (!std::isfinite(low) || !std::isfinite(high) || high > 6e4)
        return {};
    return {low - (std::abs(low) + 1) * error, high + (std::abs(high) + 1) * error, operand.maybeNan};
}

Floats::Interval Floats::computed(ir::ValueId id, const Context& context, int depth) const {
    const ir::Instruction& instruction = kernel_[id];
    const Term term = values_[id];
    const unsigned width = instruction.width;
    if (term.isConstant()) {
        const double value = ir::floatValue({static_cast<std::uint64_t>(wrapTo(term->value, width, false)), width});
        return std::isnan(value) ? Interval{} : Interval{value, value, false};
    }
    if (instruction.op == Op::Scalar || (instruction.op == Op::Load && term.is(Kind::Apply)))
        return given(term, width);
    if (depth > deepest)
        return {};
    if (instruction.op == Op::Float)
        return arithmetic(instruction, context, depth + 1);

    // A choice, whether written with ?: or with branches, between floats that are still at hand.
    if (instruction.op != Op::Select && (instruction.op != Op::Phi || instruction.operands.size() != 2))
        return {};
    const ir::ValueId a = instruction.operands.end()[-2], b = instruction.operands.back();
    const solver::Polynomial parts(term);
    for (const auto& part : parts.parts) {
        if (!part.monomial.is(Kind::Choose) || values_[a].isEmpty() || values_[b].isEmpty() || a > id || b > id)
            continue;
        for (const Term condition : Terms{part.monomial[0], !part.monomial[0]}) {
            if (choose(condition, values_[a], values_[b]) != term)
                continue;
            Context then(context), otherwise(context);
            then.assume(condition);
            otherwise.assume(!condition);
            const Interval x = interval(a, then, depth + 2), y = interval(b, otherwise, depth + 2);
            return {std::min(x.low, y.low), std::max(x.high, y.high), x.maybeNan || y.maybeNan};
        }
    }
    return {};
}

Floats::Interval Floats::arithmetic(const ir::Instruction& instruction, const Context& context, int depth) const {
    const FloatOp op = operationOf(instruction);
    const unsigned width = instruction.width;
    if (op == FloatOp::FromSigned || op == FloatOp::FromUnsigned) {
        const ir::ValueId operand = instruction.operands[0];
        const bool isSigned = op == FloatOp::FromSigned;
        const Range range = context.range(wrap(values_[operand], kernel_[operand].width, isSigned, &context))
                                .meet(Range::ofWidth(kernel_[operand].width, isSigned));
        return {rounded(static_cast<double>(range.low), width), rounded(static_cast<double>(range.high), width), false};
    }
    if (op == FloatOp::Library && instruction.operands.size() == 1)
        return library(std::get<ir::FloatOperation>(instruction.detail).function,
                       interval(instruction.operands[0], context, depth));
    if (op > FloatOp::RoundAway && op != FloatOp::Resize)
        return {};
    const Interval a = interval(instruction.operands[0], context, depth);
    const auto monotonic = [&](double (*function)(double)) {
        return Interval{rounded(function(a.low), width), rounded(function(a.high), width), a.maybeNan};
    };
    switch (op) {
    case FloatOp::Negate: return {-a.high, -a.low, a.maybeNan};
    case FloatOp::Abs: return {std::max({a.low, -a.high, 0.0}), std::max(-a.low, a.high), a.maybeNan};
    case FloatOp::Floor: return monotonic(std::floor);
    case FloatOp::Ceil: return monotonic(std::ceil);
    case FloatOp::Truncate: return monotonic(std::trunc);
    case FloatOp::RoundEven: return monotonic(std::nearbyint);
    case FloatOp::RoundAway: return monotonic(std::round);
    case FloatOp::Resize: return monotonic([](double value) { return value; });
    default: break;
    }
    const Interval b = interval(instruction.operands[1], context, depth);
    if (op == FloatOp::Min || op == FloatOp::Max) {
        const auto pick = [op](double x, double y) { return op == FloatOp::Min ? std::min(x, y) : std::max(x, y); };
        Interval result{pick(a.low, b.low), pick(a.high, b.high), a.maybeNan && b.maybeNan};
        for (const auto& [nan, other] : {std::pair(a, b), std::pair(b, a)})
            if (nan.maybeNan)
                result = {std::min(result.low, other.low), std::max(result.high, other.high), result.maybeNan};
        return result;
    }
    const bool isFinite =
        std::isfinite(a.low) && std::isfinite(a.high) && std::isfinite(b.low) && std::isfinite(b.high);
    if (!isFinite || (op == FloatOp::Div && b.low <= 0 && b.high >= 0))
        return {};
    Interval result{std::numeric_limits<double>::infinity(), -std::numeric_limits<double>::infinity(),
                    a.maybeNan || b.maybeNan};
    for (const double x : {a.low, a.high}) {
        for (const double y : {b.low, b.high}) {
            const double value = op == FloatOp::Add   ? x + y
                                 : op == FloatOp::Sub ? x - y
                                 : op == FloatOp::Mul ? x * y
                                                      : x / y;
            result.low = std::min(result.low, rounded(value, width));
            result.high = std::max(result.high, rounded(value, width));
        }
    }
    // OpenCL lets a quotient be off by 2.5 units in the last place.
    for (int unit = 0; op == FloatOp::Div && unit < 3; ++unit)
        result = {result.low == 0 ? 0 : neighbour(result.low, width, -1), neighbour(result.high, width, 1),
                  result.maybeNan};
    return result;
}

} // namespace gridproof::encoder
