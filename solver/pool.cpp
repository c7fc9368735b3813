// Sharing of nodes, and the range that each gets when it is first made.
#include "solver/polynomial.h"

namespace gridproof::solver {
namespace {

std::size_t hashOf(const Node& node) {
    auto hash = static_cast<std::size_t>(node.kind) + std::size_t{node.symbol} * 31;
    const auto mix = [&hash](std::size_t word) { hash = (hash ^ word) * 0x9e3779b97f4a7c15 + (hash >> 29); };
    mix(static_cast<std::size_t>(node.value));
    for (const Term operand : node.operands)
        mix(operand->id);
    for (const Integer coefficient : node.coefficients)
        mix(static_cast<std::size_t>(coefficient));
    return hash;
}

/// The range of `value` where `condition` holds: with p >= 0, value is at least value - p and at most value + p.
Range rangeWhere(Term value, Term condition, const std::function<Range(Term)>& rangeOf) {
    Range range = rangeOf(value);
    if (value.isConstant())
        return range;
    for (const Term literal : conjuncts(condition))
        if (literal.is(Kind::NonNegative))
            range = range.meet({rangeOf(value - literal[0]).low, rangeOf(value + literal[0]).high});
    return range;
}

Range bitAndRange(Range a, Range b) {
    if (a.low >= 0 || b.low >= 0)
        return {0, std::min(a.low >= 0 ? a.high : infinity, b.low >= 0 ? b.high : infinity)};
    return {(a + b).low, std::max(a.high, b.high)};
}

} // namespace

Range combineRanges(const Node& node, const std::function<Range(Term)>& rangeOf) {
    const auto operand = [&](std::size_t i) { return rangeOf(node.operands[i]); };
    switch (node.kind) {
    case Kind::Constant:
    case Kind::Truth: return Range::of(node.value);
    case Kind::Sum: {
        Range range = Range::of(node.value);
        for (std::size_t i = 0; i < node.operands.size(); ++i)
            range = range + operand(i) * node.coefficients[i];
        return range;
    }
    case Kind::Product: {
        Range range = operand(0);
        for (std::size_t i = 1; i < node.operands.size(); ++i)
            range = range * operand(i);
        // d * (t / d) is t, rounded down.
        for (std::size_t i = 0; node.operands.size() == 2 && i < 2; ++i)
            if (const Term whole = node.operands[i];
                whole.is(Kind::Quotient) && whole[1] == node.operands[1 - i] && operand(1 - i).low > 0)
                range.high = std::min(range.high, rangeOf(whole[0]).high);
        return range;
    }
    case Kind::Variable:
    case Kind::Apply: return node.range;
    case Kind::Quotient: {
        const Range range = operand(0).quotient(operand(1));
        return operand(1).low > 0 ? range : range.join(Range::of(0));
    }
    case Kind::Modulo: {
        const Range value = operand(0), divisor = operand(1);
        Range range =
            Range{0, divisor.hasHigh() ? std::max<Integer>(divisor.high - 1, 0) : infinity} + Range::of(node.value);
        if (value.low >= node.value)
            range.high = std::min(range.high, value.high);
        return divisor.low > 0 ? range : range.join(value);
    }
    case Kind::Power: {
        const auto raised = [](Integer exponent) { return powerOfTwo(std::clamp<Integer>(exponent, 0, 64)); };
        return {raised(operand(0).low), raised(operand(0).high)};
    }
    case Kind::BitAnd: return bitAndRange(operand(0), operand(1));
    case Kind::Popcount: return {0, operand(0).low < 0 ? 64 : std::min(64U, bitLength(operand(0).high))};
    case Kind::Choose: {
        const Range then = rangeWhere(node.operands[1], node.operands[0], rangeOf);
        const Range otherwise = rangeWhere(node.operands[2], !node.operands[0], rangeOf);
        return then.isEmpty() ? operand(2) : otherwise.isEmpty() ? then : then.join(otherwise);
    }
    default: return {0, 1};
    }
}

bool Pool::NodeEqual::operator()(const Node* a, const Node* b) const {
    return a->kind == b->kind && a->symbol == b->symbol && a->value == b->value && a->operands == b->operands &&
           a->coefficients == b->coefficients;
}

Term Pool::intern(Node node) {
    node.hash = hashOf(node);
    if (const auto found = shared_.find(&node); found != shared_.end())
        return Term(*found);
    node.range = combineRanges(node, [](Term operand) { return operand->range; });
    constexpr std::uint32_t largest = 1 << 20;
    for (const Term operand : node.operands) {
        node.tags |= operand->tags;
        if (node.kind != Kind::Apply)
            node.size = std::min(node.size + operand->size, largest);
    }
    node.pool = this;
    node.id = nodes_.size();
    const Node* stored = &nodes_.emplace_back(std::move(node));
    shared_.insert(stored);
    return Term(stored);
}

Term Pool::constant(Integer value) { return intern({.kind = Kind::Constant, .value = checkedAdd(value, 0)}); }

Term Pool::truth(bool value) { return intern({.kind = Kind::Truth, .value = value ? 1 : 0}); }

Symbol Pool::function(std::string name, Range range) {
    symbols_.push_back({std::move(name), range});
    return symbols_.size() - 1;
}

Term Pool::variable(std::string name, Range range, Tags tags) {
    if (range.isPoint())
        return constant(range.low);
    return intern({.kind = Kind::Variable, .tags = tags, .symbol = function(std::move(name), range), .range = range});
}

Term Pool::apply(Symbol function, Terms arguments) {
    const Range range = symbols_[function].range;
    if (range.isPoint())
        return constant(range.low);
    return intern({.kind = Kind::Apply, .symbol = function, .operands = std::move(arguments), .range = range});
}

Term Term::constant(Integer value) const { return node_->pool->constant(value); }

} // namespace gridproof::solver
