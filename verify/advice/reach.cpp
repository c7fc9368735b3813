#include "verify/advice/reach.h"

#include "ir/evaluate.h"
#include "verify/explain/dependence.h"

#include <llvm/ADT/STLExtras.h>

namespace gridproof::verify {
namespace {

using ir::Op;
using Kind = ir::Expr::Kind;

/// Limits that each seem to hold; none if nothing is known.
using Limits = std::vector<Formula>;

constexpr std::size_t mostLimits = 3;
constexpr unsigned deepestValue = 40;

/// Keeps the limits that no other improves on.
void add(Limits& limits, const Formula& limit) {
    if (!limit.isSimple() || llvm::any_of(limits, [&](const Formula& known) { return limit.covers(known); }))
        return;
    std::erase_if(limits, [&](const Formula& known) { return known.covers(limit); });
    if (limits.size() < mostLimits)
        limits.push_back(limit);
}

template <typename Combine>
Limits pairwise(const Limits& left, const Limits& right, const Combine& combine) {
    Limits limits;
    for (const Formula& a : left)
        for (const Formula& b : right)
            add(limits, combine(a, b));
    return limits;
}

/// `low + gap <= high`
struct Guard {
    ir::ValueId low, high;
    int gap;
};

/// The ranges of values where one set of guards holds.
class Ranges {
public:
    Ranges(const ir::Kernel& kernel, const KnownValues& known) : kernel(kernel), known(known) {}

    void assume(ir::ValueId condition, bool holds) {
        const ir::Instruction& test = kernel[bare(condition)];
        const std::vector<ir::ValueId>& operands = test.operands;
        const bool isStrict = test.op == Op::ULt || test.op == Op::SLt;
        if (isStrict || test.op == Op::ULe || test.op == Op::SLe) {
            guards.push_back({bare(operands[holds ? 0 : 1]), bare(operands[holds ? 1 : 0]), isStrict == holds ? 1 : 0});
        } else if (test.op == (holds ? Op::And : Op::Or)) {
            assume(operands[0], holds);
            assume(operands[1], holds);
        } else if (test.op == Op::Xor && test.width == 1 && constantOf(operands[1])) {
            assume(operands[0], !holds);
        } else if (test.op == (holds ? Op::Eq : Op::Ne)) {
            guards.push_back({bare(operands[0]), bare(operands[1]), 0});
        }
    }

    Limits highest(ir::ValueId value, unsigned depth = 0) {
        value = bare(value);
        // The empty entry also ends the cycles through loops.
        if (const auto [entry, isNew] = found.try_emplace(value); !isNew || depth > deepestValue)
            return entry->second;
        Limits limits;
        for (const Guard& guard : guards)
            if (guard.low == value && !isFixed(value))
                for (const Formula& limit : highest(guard.high, depth + 1))
                    add(limits, limit - guard.gap);
        for (const Formula& limit : highestByOperation(kernel[value], depth + 1))
            add(limits, limit);
        return found[value] = limits;
    }

private:
    ir::ValueId bare(ir::ValueId value) const {
        while (llvm::is_contained({Op::ZExt, Op::SExt, Op::Trunc, Op::Phi}, kernel[value].op) &&
               kernel[value].operands.size() == 1)
            value = kernel[value].operands[0];
        return value;
    }

    bool isFixed(ir::ValueId value) const { return kernel[value].op == Op::Constant || kernel[value].op == Op::Scalar; }

    std::optional<Integer> constantOf(ir::ValueId value) const {
        const ir::Instruction& instruction = kernel[bare(value)];
        return instruction.op == Op::Constant ? std::optional(lowest(bare(value)).constant().value_or(0))
                                              : std::nullopt;
    }

    Formula ofQuery(const ir::Instruction& query, bool wantsHighest) const {
        const auto size = [&](Kind kind) { return known[{kind, static_cast<std::uint32_t>(query.immediate)}]; };
        const auto id = [&](Kind kind) { return wantsHighest ? size(kind) - 1 : 0; };
        switch (std::get<ir::Query>(query.detail)) {
        case ir::Query::GlobalId: return size(Kind::GlobalOffset) + id(Kind::GlobalSize);
        case ir::Query::LocalId: return id(Kind::LocalSize);
        case ir::Query::GroupId: return id(Kind::Groups);
        case ir::Query::GlobalSize: return size(Kind::GlobalSize);
        case ir::Query::Groups: return size(Kind::Groups);
        case ir::Query::GlobalOffset: return size(Kind::GlobalOffset);
        case ir::Query::LocalSize:
        case ir::Query::EnqueuedLocalSize: return size(Kind::LocalSize);
        default: return 32;
        }
    }

    /// 0 where nothing better is known.
    Formula lowest(ir::ValueId value, unsigned depth = 0) const {
        const ir::Instruction& instruction = kernel[bare(value)];
        if (instruction.op == Op::Constant)
            return instruction.width > 8 ? Integer{ir::signExtend(instruction.immediate, instruction.width)}
                                         : Integer{instruction.immediate};
        if (instruction.op == Op::Scalar)
            return known[{Kind::Scalar, static_cast<std::uint32_t>(instruction.immediate)}];
        if (instruction.op == Op::Query)
            return ofQuery(instruction, false);
        if (depth > 3 || (instruction.op != Op::Add && instruction.op != Op::Mul))
            return 0;
        const Formula a = lowest(instruction.operands[0], depth + 1), b = lowest(instruction.operands[1], depth + 1);
        const Formula both = instruction.op == Op::Add ? a + b : a * b;
        return both.isSimple() ? both : 0;
    }

    static Limits quotients(const Limits& dividends, const Formula& divisor) {
        Limits limits;
        for (const Formula& dividend : dividends)
            if (const std::optional<Formula> quotient = dividend.dividedBy(divisor.constant().value_or(0)))
                add(limits, *quotient);
        return limits;
    }

    Limits highestByOperation(const ir::Instruction& instruction, unsigned depth) {
        const auto high = [&](std::size_t operand) { return highest(instruction.operands[operand], depth); };
        const auto low = [&](std::size_t operand) { return lowest(instruction.operands[operand]); };
        const auto shifted = [&] { return powerOfTwo(low(1).constant().value_or(0) & 63); };
        switch (instruction.op) {
        case Op::Constant:
        case Op::Scalar: return {lowest(&instruction - kernel.instructions.data())};
        case Op::Query: return {ofQuery(instruction, true)};
        case Op::Or:
        case Op::Add: return pairwise(high(0), high(1), std::plus{});
        case Op::Sub: return pairwise(high(0), {low(1)}, std::minus{});
        case Op::Mul: return pairwise(high(0), high(1), std::multiplies{});
        case Op::Shl: return pairwise(high(0), {shifted()}, std::multiplies{});
        case Op::UDiv:
        case Op::SDiv: return quotients(high(0), low(1));
        case Op::LShr:
        case Op::AShr: return quotients(high(0), shifted());
        case Op::URem:
        case Op::SRem: return pairwise(high(1), {1}, std::minus{});
        case Op::Xor: return high(0);
        case Op::And: return constantOf(instruction.operands[1]).value_or(0) < 0 ? high(0) : high(1);
        case Op::Load: return instruction.width == 8 ? Limits{255} : Limits{};
        case Op::Select: return highestChoice(instruction, depth);
        case Op::Phi: return isInduction(instruction) ? Limits{} : high(0);
        default: return {};
        }
    }

    /// A minimum is below both of its arms; anything else is taken to be its larger arm.
    Limits highestChoice(const ir::Instruction& select, unsigned depth) {
        Limits first = highest(select.operands[1], depth), second = highest(select.operands[2], depth);
        const ir::Instruction& test = kernel[select.operands[0]];
        if (test.op >= Op::ULt && test.op <= Op::SLe && bare(test.operands[0]) == bare(select.operands[1]) &&
            bare(test.operands[1]) == bare(select.operands[2])) {
            for (const Formula& limit : first)
                add(second, limit);
            return second;
        }
        return first.empty() || (!second.empty() && second.front().covers(first.front())) ? second : first;
    }

    /// Whether a phi grows from its first value.
    bool isInduction(const ir::Instruction& phi) const {
        const ir::Instruction& step = kernel[bare(phi.operands.back())];
        const bool descends = step.op == Op::Add && constantOf(step.operands[1]).value_or(0) < 0;
        return llvm::is_contained({Op::Add, Op::Mul, Op::Shl}, step.op) && !descends;
    }

    const ir::Kernel& kernel;
    const KnownValues& known;
    std::vector<Guard> guards;
    std::map<ir::ValueId, Limits> found;
};

/// Blocks are in reverse post-order, so one pass over the forward edges is enough.
std::vector<ir::BlockId> immediateDominators(const ir::Kernel& kernel) {
    std::vector<ir::BlockId> dominators(kernel.blocks.size(), ir::none);
    for (ir::BlockId block = 1; block < kernel.blocks.size(); ++block)
        for (ir::BlockId other : kernel.blocks[block].predecessors) {
            if (other >= block)
                continue;
            ir::BlockId& common = dominators[block];
            common = common == ir::none ? other : common;
            while (common != other) {
                ir::BlockId& later = common > other ? common : other;
                later = dominators[later];
            }
        }
    return dominators;
}

Ranges rangesIn(ir::BlockId block, const ir::Kernel& kernel, const KnownValues& known,
                const std::vector<ir::BlockId>& dominators) {
    Ranges ranges(kernel, known);
    for (; block != 0; block = dominators[block]) {
        const ir::Block& before = kernel.blocks[dominators[block]];
        const auto entries =
            llvm::count_if(kernel.blocks[block].predecessors, [&](ir::BlockId b) { return b < block; });
        if (entries == 1 && before.condition != ir::none)
            ranges.assume(before.condition, before.successors[0] == block);
    }
    return ranges;
}

/// The best limit of each access, without those that another covers, and then the second best.
std::vector<Formula> merge(const std::vector<Limits>& accesses) {
    constexpr std::size_t mostGuesses = 6;
    std::vector<Formula> guesses;
    for (std::size_t rank = 0; rank < mostLimits; ++rank) {
        std::vector<Formula> largest;
        for (const Limits& limits : accesses) {
            const Formula& limit = limits[std::min(rank, limits.size() - 1)];
            if (llvm::any_of(largest, [&](const Formula& other) { return other.covers(limit); }))
                continue;
            std::erase_if(largest, [&](const Formula& other) { return limit.covers(other); });
            if (largest.size() < mostGuesses)
                largest.push_back(limit);
        }
        for (const Formula& guess : largest)
            if (!llvm::is_contained(guesses, guess))
                guesses.push_back(guess);
    }
    return guesses;
}

} // namespace

std::uint64_t unitOf(const ir::Kernel& kernel, ir::ObjectId object) {
    return object == kernel.dynamicShared ? 1 : std::max<std::uint64_t>(kernel.objects[object].elementBytes, 1);
}

std::map<ir::ObjectId, std::vector<Formula>> guessSizes(const ir::Kernel& kernel, const KnownValues& known) {
    const std::vector<ir::BlockId> dominators = immediateDominators(kernel);
    std::map<ir::ObjectId, std::vector<Limits>> accesses;
    for (ir::BlockId block = 0; block < kernel.blocks.size(); ++block) {
        std::optional<Ranges> ranges;
        for (const ir::ValueId id : kernel.blocks[block].instructions) {
            const ir::Instruction& access = kernel[id];
            if (access.op != Op::Access && access.op != Op::Atomic)
                continue;
            if (!ranges)
                ranges.emplace(rangesIn(block, kernel, known, dominators));
            const Limits bytes =
                access.op == Op::Atomic ? Limits{access.width / 8} : ranges->highest(access.operands[2]);
            const Limits ends = pairwise(ranges->highest(access.operands[1]), bytes, std::plus{});
            for (const ir::ObjectId object : inputsOf(kernel, {access.operands[0]}).objects) {
                const std::uint64_t unit = unitOf(kernel, object);
                Limits sizes;
                for (const Formula& end : ends) {
                    const std::optional<Formula> units = (known.tidy(end) + (unit - 1)).dividedBy(unit);
                    add(sizes, units ? *units * unit : known.tidy(end));
                }
                if (!sizes.empty())
                    accesses[object].push_back(std::move(sizes));
            }
        }
    }
    std::map<ir::ObjectId, std::vector<Formula>> guesses;
    for (const auto& [object, limits] : accesses)
        guesses[object] = merge(limits);
    return guesses;
}

} // namespace gridproof::verify
