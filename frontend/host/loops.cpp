#include "frontend/host/interpreter.h"

#include "frontend/kernels.h"

namespace gridproof::frontend::host {
namespace {

using clang::Stmt;

constexpr unsigned mostUnrolled = 64;
constexpr std::size_t mostStepsUnrolledForValues = 4000; ///< For a loop that launches nothing.
constexpr std::size_t mostTurns = 4;

bool isInvariant(const Expr& term, std::uint32_t firstSymbol) {
    std::set<std::uint32_t> symbols;
    addSymbols(term, symbols);
    return symbols.empty() || *symbols.rbegin() < firstSymbol;
}

/// The last value of `counter` for which the loop's condition holds, going up or going down.
std::optional<Expr> lastValue(const Expr& condition, const Expr& counter, bool isUpwards) {
    if (condition.kind == Kind::And) {
        const std::optional<Expr> first = lastValue(condition.operands[0], counter, isUpwards);
        return first ? first : lastValue(condition.operands[1], counter, isUpwards);
    }
    if ((condition.kind != Kind::Lt && condition.kind != Kind::Le) ||
        !same(condition.operands[isUpwards ? 0 : 1], counter))
        return std::nullopt;
    return apply(isUpwards ? Kind::Sub : Kind::Add, condition.operands[isUpwards ? 1 : 0],
                 constant(condition.kind == Kind::Lt ? 1 : 0));
}

} // namespace

/// One test and one body. What leaves the loop is a jump, as for `break`. Returns what was tested.
Expr Interpreter::iterate(const Loop& loop) {
    const std::size_t first = jumps.size();
    const Position position = parse.position(loop.whole->getBeginLoc());
    Expr test = constant(1);
    const auto leaveUnlessTrue = [&] {
        run(loop.declaration);
        memory.position = position;
        if (loop.condition != nullptr && memory.state.isReachable)
            test = condition(loop.condition);
        branch(test, [] {}, [&] { jump(Stmt::BreakStmtClass); });
    };
    if (loop.testsFirst)
        leaveUnlessTrue();
    for (const Stmt* part : loop.body)
        run(part);
    land(first, Stmt::ContinueStmtClass);
    run(loop.step);
    if (!loop.testsFirst)
        leaveUnlessTrue();
    return test;
}

void Interpreter::runLoop(const Loop& loop) {
    bool launchesKernels = false;
    forEachNode(loop.whole, [&](const Stmt& node) {
        const auto* invocation = llvm::dyn_cast<clang::CallExpr>(&node);
        const clang::FunctionDecl* callee = invocation != nullptr ? invocation->getDirectCallee() : nullptr;
        launchesKernels |=
            invocation != nullptr && (callee == nullptr || leadsToLaunch.contains(callee->getCanonicalDecl()));
    });
    const std::size_t firstJump = jumps.size(), firstLaunch = launches.size();
    const State entry = memory.state;
    if (!unroll(loop, launchesKernels)) {
        jumps.resize(firstJump);
        launches.resize(firstLaunch);
        memory.state = entry;
        ++summaries;
        summarise(loop, launchesKernels);
        --summaries;
    }
    memory.state = {.isReachable = false};
    land(firstJump, Stmt::BreakStmtClass);
}

bool Interpreter::unroll(const Loop& loop, bool launchesKernels) {
    const std::size_t firstStep = steps;
    // One round is tried in any case, for `do { ... } while (0)`.
    const bool isWanted = mayUnroll && (launchesKernels || summaries == 0);
    for (unsigned count = 0; count < (isWanted ? mostUnrolled + 1 : loop.testsFirst ? 0 : 1); ++count) {
        const bool isKnown = valueOf(iterate(loop)).has_value();
        if (!memory.state.isReachable)
            return true;
        if (!isKnown || loop.condition == nullptr ||
            (!launchesKernels && steps - firstStep > mostStepsUnrolledForValues))
            break;
    }
    return false;
}

/// Takes out of `back` the pointers that have merely moved to another of the device blocks from before the loop.
Interpreter::Turn Interpreter::takeTurn(const State& head, State& back, BlockId firstInside,
                                        std::uint32_t firstSymbol) const {
    const auto isSettled = [&](const Cell* cell) {
        const auto* pointer = cell != nullptr ? std::get_if<Pointer>(&cell->value) : nullptr;
        return pointer != nullptr && pointer->block < firstInside && isInvariant(pointer->offset, firstSymbol) &&
               memory.blocks[pointer->block].kind == Block::Kind::Device;
    };
    Turn turn;
    for (const auto& [block, cells] : head.contents)
        for (const auto& [offset, cell] : *cells) {
            const Cell* moved = findCell(back, {block, offset});
            if (!isSettled(&cell) || !isSettled(moved) || same(cell.value, moved->value))
                continue;
            turn[{block, offset}] = std::get<Pointer>(moved->value);
            auto restored = std::make_shared<Cells>(*back.contents[block]);
            (*restored)[offset] = cell;
            back.contents[block] = std::move(restored);
        }
    return turn;
}

/// Widens the head until no iteration leaves it. The launches and jumps of the last round then stand for all.
void Interpreter::summarise(const Loop& loop, bool launchesKernels) {
    const std::size_t firstJump = jumps.size(), firstLaunch = launches.size();
    const auto firstInside = static_cast<BlockId>(memory.blocks.size());
    const auto firstSymbol = static_cast<std::uint32_t>(memory.symbols.size());
    State head = memory.state;
    Varying varying;
    std::vector<Turn> turns(1);
    bool takesTurns = launchesKernels, knowsProgress = false;
    for (;;) {
        jumps.resize(firstJump);
        launches.resize(firstLaunch);
        std::vector<Iteration> iterations;
        bool changed = false;
        for (std::size_t i = 0; i < turns.size() && i < mostTurns && !changed; ++i) {
            memory.state = head;
            for (const auto& [key, pointer] : turns[i])
                memory.store({key.first, constant(key.second)}, shape(context.VoidPtrTy), pointer);
            Expr test = iterate(loop);
            State back = std::exchange(memory.state, head);
            const Turn turn = takesTurns && back.isReachable ? takeTurn(head, back, firstInside, firstSymbol) : Turn();
            const auto isSame = [](const auto& a, const auto& b) {
                return a.first == b.first && same(a.second, b.second);
            };
            if (llvm::none_of(turns, [&](const Turn& known) { return std::ranges::equal(known, turn, isSame); }))
                turns.push_back(turn);
            memory.position = parse.position(loop.whole->getBeginLoc());
            changed = memory.widen(back, firstInside, varying);
            head = memory.state;
            iterations.push_back({std::move(test), std::move(back)});
        }
        takesTurns &= turns.size() <= mostTurns;
        if (changed || turns.size() > mostTurns) {
            turns.resize(1);
            continue;
        }
        // What a loop inside another one counts to matters only if it launches.
        if (knowsProgress || !loop.testsFirst || (!launchesKernels && summaries > 1))
            return;
        knowsProgress = true;
        assumeProgress(varying, iterations, firstSymbol);
        if (memory.state.guards.size() == head.guards.size())
            return;
        head = memory.state;
    }
}

/// What holds at the head, by induction, of a counter that each iteration adds to, doubles or halves. Each fact is made
/// to depend on the step's not wrapping.
void Interpreter::assumeProgress(const Varying& varying, const std::vector<Iteration>& iterations,
                                 std::uint32_t firstSymbol) {
    const Iteration& first = iterations.front();
    for (const auto& [key, values] : varying) {
        const Expr &counter = values.first, &start = values.second;
        const Cell* cell = findCell(first.end, key);
        const auto* next = cell != nullptr ? std::get_if<Expr>(&cell->value) : nullptr;
        const auto agrees = [&, at = key](const Iteration& other) {
            const Cell* theirs = findCell(other.end, at);
            return theirs != nullptr && same(theirs->value, cell->value) && same(other.condition, first.condition);
        };
        if (next == nullptr || !llvm::all_of(iterations, agrees))
            continue;
        // Only a wrap to the counter's own type may be looked through.
        const Expr& step = same(wrapped(unwrapped(*next), cell->bytes * 8, cell->isSigned, memory.ranges), *next)
                               ? unwrapped(*next)
                               : *next;
        if (step.operands.size() != 2 || !same(step.operands[0], counter) ||
            !isInvariant(step.operands[1], firstSymbol))
            continue;
        const Expr& amount = step.operands[1];
        const Range type = memory.ranges[counter.index];
        const bool isShift = valueOf(amount) == (step.kind == Kind::Shl || step.kind == Kind::Shr ? 1 : 2);
        const auto implies = [&](const Expr& premise, const Expr& fact) {
            memory.assume(simplified(apply(Kind::Or, negationOf(premise), fact), memory.ranges), counter.index);
        };
        const auto shifted = [&](Kind direction) {
            return apply(Kind::Eq, counter,
                         apply(direction, start, memory.fresh({0, Integer{cell->bytes} * 8}, "round")));
        };
        if (isShift && (step.kind == Kind::Div || step.kind == Kind::Shr)) {
            implies(apply(Kind::Le, constant(0), start), shifted(Kind::Shr));
            continue;
        }
        const bool isUpwards = step.kind != Kind::Sub;
        const std::optional<Expr> last = lastValue(first.condition, counter, isUpwards);
        if (!last || !isInvariant(*last, firstSymbol))
            continue;
        const Expr beyond = apply(step.kind, *last, amount);
        const Expr fits =
            isUpwards ? apply(Kind::Le, beyond, constant(type.high)) : apply(Kind::Le, constant(type.low), beyond);
        if (isShift && (step.kind == Kind::Mul || step.kind == Kind::Shl)) {
            implies(apply(Kind::And, apply(Kind::Le, constant(0), start), fits), shifted(Kind::Shl));
        } else if (step.kind == Kind::Add || step.kind == Kind::Sub) {
            const Expr& lower = isUpwards ? start : counter;
            const Expr& upper = isUpwards ? counter : start;
            implies(apply(Kind::And, apply(Kind::Lt, constant(0), amount), fits),
                    apply(Kind::And, apply(Kind::Le, lower, upper),
                          apply(Kind::Eq, apply(Kind::Rem, apply(Kind::Sub, upper, lower), amount), constant(0))));
        }
    }
}

} // namespace gridproof::frontend::host
