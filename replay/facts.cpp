#include "replay/facts.h"

#include <algorithm>

namespace gridproof::replay {
namespace {

using Kind = ir::Expr::Kind;

/// Arithmetic that overflows sets a flag, and its result is then not used.
class Arithmetic {
public:
    Integer add(Integer a, Integer b) { return failed |= __builtin_add_overflow(a, b, &a), a; }
    Integer subtract(Integer a, Integer b) { return failed |= __builtin_sub_overflow(a, b, &a), a; }
    Integer multiply(Integer a, Integer b) { return failed |= __builtin_mul_overflow(a, b, &a), a; }

    bool failed = false;
};

/// At the t-th value of `_` in the range, a value from slope * t + low to slope * t + high.
struct Band {
    Integer low = 0;
    Integer high = 0;
    Integer slope = 0;

    bool isExact() const { return low == high && slope == 0; }
};

constexpr Band exactly(Integer value) { return {value, value}; }
constexpr Band eitherTruth{0, 1};

class Evaluator : private Arithmetic {
public:
    Evaluator(const ir::Kernel& kernel, const Start& start, Integer first, Integer last)
        : kernel(kernel), start(start), first(first), length(last - first) {}

    /// Its least and greatest value, unless it may have none.
    std::optional<Band> bounds(const ir::Expr& expression) {
        failed = false;
        const Band result = flatten(evaluate(expression));
        return failed ? std::nullopt : std::optional(result);
    }

private:
    Band fail() { return failed = true, Band{}; }

    Band flatten(Band band) {
        const Integer rise = multiply(band.slope, length);
        return {add(band.low, std::min<Integer>(rise, 0)), add(band.high, std::max<Integer>(rise, 0))};
    }

    Band difference(Band a, Band b) {
        return {subtract(a.low, b.high), subtract(a.high, b.low), subtract(a.slope, b.slope)};
    }

    Band product(Band a, Band b) {
        if (!a.isExact() && !b.isExact()) {
            a = flatten(a);
            b = flatten(b);
        }
        const auto [low, high] = std::minmax(
            {multiply(a.low, b.low), multiply(a.low, b.high), multiply(a.high, b.low), multiply(a.high, b.high)});
        return {low, high, add(multiply(a.slope, b.low), multiply(b.slope, a.low))};
    }

    Band truth(Band band) {
        band = flatten(band);
        if (band.low > 0 || band.high < 0)
            return exactly(1);
        return band.isExact() ? exactly(0) : eitherTruth;
    }

    static Band negation(Band truth) { return {1 - truth.high, 1 - truth.low}; }

    Band isNegative(Band band) {
        band = flatten(band);
        return {band.high < 0 ? 1 : 0, band.low < 0 ? 1 : 0};
    }

    Band divide(Kind kind, Band a, Band b) {
        if (!b.isExact() || b.low == 0 || flatten(a).low < -powerOfTwo(126) || b.low < -powerOfTwo(126))
            return fail();
        const Integer divisor = b.low;
        if (a.low == a.high && a.slope % divisor == 0 && a.low % divisor == 0)
            return kind == Kind::Rem ? exactly(0) : Band{a.low / divisor, a.low / divisor, a.slope / divisor};
        a = flatten(a);
        if (kind == Kind::Div) {
            const auto [low, high] = std::minmax({a.low / divisor, a.high / divisor});
            return {low, high};
        }
        if (a.isExact())
            return exactly(a.low % divisor);
        return {a.low < 0 ? 1 - magnitude(divisor) : 0, a.high > 0 ? magnitude(divisor) - 1 : 0};
    }

    Band shift(Kind kind, Band a, Band b) {
        if (!b.isExact() || b.low < 0 || b.low > 64)
            return fail();
        const auto count = static_cast<unsigned>(b.low);
        if (kind == Kind::Shl)
            return product(a, exactly(powerOfTwo(count)));
        a = flatten(a);
        return {a.low >> count, a.high >> count};
    }

    Band bitwise(Kind kind, Band a, Band b) {
        a = flatten(a);
        b = flatten(b);
        if (a.isExact() && b.isExact())
            return exactly(kind == Kind::BitAnd ? a.low & b.low : kind == Kind::BitOr ? a.low | b.low : a.low ^ b.low);
        if (a.low < 0 || b.low < 0)
            return fail();
        return {0, kind == Kind::BitAnd ? std::min(a.high, b.high) : add(a.high, b.high)};
    }

    Band element(const ir::Expr& read) {
        const Layout& layout = start.layouts[read.index];
        const Filling& filling = start.fillings[layout.storage];
        const Band offset = difference(evaluate(read.operands[0]), exactly(-Integer{layout.start}));
        const Band reach = flatten(offset);
        const unsigned bytes = (read.width + 7) / 8;
        const Integer lowest = read.isSigned ? -powerOfTwo(read.width - 1) : 0;
        const Band anything{lowest, lowest + powerOfTwo(read.width) - 1};
        if (failed || reach.low < -powerOfTwo(63) || reach.high >= powerOfTwo(63) - bytes)
            return anything;

        const auto at = [&](Integer where) {
            const std::vector<std::uint8_t>& fixed = kernel.objects[layout.storage].contents;
            std::uint64_t bits = fixed.empty() ? filling.read(static_cast<std::int64_t>(where), bytes) : 0;
            for (unsigned byte = 0; byte < bytes; ++byte)
                if (where + byte >= 0 && where + byte < static_cast<Integer>(fixed.size()))
                    bits |= std::uint64_t{fixed[static_cast<std::size_t>(where + byte)]} << byte * 8;
            return wrapTo(bits, read.width, read.isSigned);
        };
        if (reach.isExact())
            return exactly(at(reach.low));
        const auto pieceAt = [&](Integer where) {
            return &filling.pieceAt(filling.indexOf(static_cast<std::int64_t>(where)));
        };
        const Filling::Piece* piece = pieceAt(reach.low);
        if (piece != pieceAt(reach.high + bytes - 1) || !kernel.objects[layout.storage].contents.empty())
            return anything;
        if (!piece->isGenerated && piece->slope == 0 && piece->intercept == 0)
            return exactly(0);
        if (offset.low != offset.high || offset.slope % filling.unit != 0)
            return anything;
        if (!piece->isGenerated && piece->slope == 0)
            return exactly(at(offset.low));
        if (read.width != filling.unit * 8 || offset.low % filling.unit != 0)
            return anything;
        const Integer limit = filling.shape.value;
        const Band band = piece->isGenerated ? Band{0, limit == 0 ? powerOfTwo(64) : limit - 1}
                                             : Band{at(offset.low), at(offset.low),
                                                    multiply(piece->slope, offset.slope / filling.unit)};
        const bool wraps = flatten(band).low < anything.low || flatten(band).high > anything.high;
        return wraps ? anything : band;
    }

    /// C's `?:`, which is also its `&&` and `||`.
    template <typename Then, typename Else>
    Band choose(const ir::Expr& condition, Then then, Else otherwise) {
        const Band test = truth(evaluate(condition));
        if (test.isExact())
            return test.low != 0 ? then() : otherwise();
        const Band a = flatten(then()), b = flatten(otherwise());
        return {std::min(a.low, b.low), std::max(a.high, b.high)};
    }

    Band evaluate(const ir::Expr& node) {
        const ir::Configuration& values = start.configuration;
        const auto operand = [&](std::size_t index) { return evaluate(node.operands[index]); };
        const auto second = [&] { return truth(operand(1)); };
        switch (node.kind) {
        case Kind::Constant: return exactly(node.value);
        case Kind::Scalar: {
            const ir::Scalar& scalar = kernel.scalars[node.index];
            return exactly(wrapTo(values.scalars[node.index], scalar.width, scalar.isSigned && !scalar.isFloat));
        }
        case Kind::Let: return exactly(values.lets[node.index]);
        case Kind::GlobalSize: return exactly(values.global[node.index]);
        case Kind::LocalSize: return exactly(values.local[node.index]);
        case Kind::Groups: return exactly(start.groups()[node.index]);
        case Kind::GlobalOffset: return exactly(values.offset[node.index]);
        case Kind::SubGroupSize: return exactly(values.subGroupSize);
        case Kind::ImageExtent: return exactly(start.imageExtent(node.index, static_cast<std::size_t>(node.value)));
        case Kind::Element: return element(node);
        case Kind::Every: return {first, first, length == 0 ? 0 : 1};
        case Kind::Add: return difference(operand(0), difference({}, operand(1)));
        case Kind::Sub: return difference(operand(0), operand(1));
        case Kind::Mul: return product(operand(0), operand(1));
        case Kind::Div:
        case Kind::Rem: return divide(node.kind, operand(0), operand(1));
        case Kind::Shl:
        case Kind::Shr: return shift(node.kind, operand(0), operand(1));
        case Kind::BitAnd:
        case Kind::BitOr:
        case Kind::BitXor: return bitwise(node.kind, operand(0), operand(1));
        case Kind::Eq: return negation(truth(difference(operand(0), operand(1))));
        case Kind::Ne: return truth(difference(operand(0), operand(1)));
        case Kind::Lt: return isNegative(difference(operand(0), operand(1)));
        case Kind::Le: return negation(isNegative(difference(operand(1), operand(0))));
        case Kind::Not: return negation(truth(operand(0)));
        case Kind::And: return choose(node.operands[0], second, [] { return exactly(0); });
        case Kind::Or: return choose(node.operands[0], [] { return exactly(1); }, second);
        case Kind::Select: return choose(node.operands[0], [&] { return operand(1); }, [&] { return operand(2); });
        }
        return fail();
    }

    const ir::Kernel& kernel;
    const Start& start;
    Integer first;
    Integer length;
};

bool isTrue(std::optional<Band> bounds) { return bounds && (bounds->low > 0 || bounds->high < 0); }

} // namespace

std::optional<Integer> valueOf(const ir::Expr& expression, const ir::Kernel& kernel, const Start& start) {
    const std::optional<Band> bounds = Evaluator(kernel, start, 0, 0).bounds(expression);
    return bounds && bounds->isExact() ? std::optional(bounds->low) : std::nullopt;
}

bool holds(const ir::Expr& condition, const ir::Kernel& kernel, const Start& start, std::int64_t& allowance) {
    if (partsOf(condition, Kind::Every).empty())
        return --allowance, isTrue(Evaluator(kernel, start, 0, 0).bounds(condition));

    const std::vector<const ir::Expr*> elements = partsOf(condition, Kind::Element);
    std::vector<std::pair<Integer, Integer>> ranges{{0, powerOfTwo(63)}};
    while (!ranges.empty()) {
        const auto [first, last] = ranges.back();
        ranges.pop_back();
        Evaluator evaluator(kernel, start, first, last);
        const auto isOutside = [&](const ir::Expr* read) {
            const std::optional<Band> offset = evaluator.bounds(read->operands[0]);
            return offset &&
                   (offset->high < 0 || offset->low > start.layouts[read->index].checkedBytes - (read->width + 7) / 8);
        };
        if (--allowance < 0)
            return false;
        if (std::ranges::any_of(elements, isOutside) || isTrue(evaluator.bounds(condition)))
            continue;
        if (first == last)
            return false;
        const Integer middle = (first + last) / 2;
        ranges.emplace_back(middle + 1, last);
        ranges.emplace_back(first, middle);
    }
    return true;
}

std::vector<const ir::Expr*> partsOf(const ir::Expr& expression, Kind kind) {
    std::vector<const ir::Expr*> parts;
    for (std::vector pending{&expression}; !pending.empty();) {
        const ir::Expr* part = pending.back();
        pending.pop_back();
        if (part->kind == kind)
            parts.push_back(part);
        for (const ir::Expr& operand : part->operands)
            pending.push_back(&operand);
    }
    return parts;
}

} // namespace gridproof::replay
