#include "encoder/invariants.h"

namespace gridproof::encoder {
namespace {

using Form = Recurrence::Form;

constexpr std::size_t mostGuessedVariables = 6;
constexpr Integer mostTriedIterations = 16;
constexpr std::size_t mostMilestones = 2;
constexpr std::uint32_t largestStudiedTerm = 600, largestPassedCondition = 100;

class Inference {
public:
    Inference(const Recurrences& loop, const Context& context, Term entry, const Knowledge& knowledge,
              solver::Solver* solver)
        : loop_(loop), context_(context), entry_(entry), knowledge_(knowledge), pool_(knowledge.pool),
          infer_(solver != nullptr), solver_(infer_ ? *solver : solver::Solver()), closed_(loop.closedForms()),
          continues_(closed_(loop.continues)) {
        first_.set(loop.iteration, pool_.constant(0));
        following_.set(loop.iteration, loop.iteration + 1);
        for (const Recurrence& variable : loop.variables) {
            if (variable.closed)
                continue;
            first_.set(variable.placeholder, variable.initial);
            following_.set(variable.placeholder, variable.wrapped(closed_(variable.next)));
        }
    }

    Invariants run() {
        guessNoWrap();
        std::size_t studied = 0;
        for (const Recurrence& variable : loop_.variables)
            if (infer_ && variable.closed.isEmpty() && variable.width != 0 && isArithmetic(variable) &&
                studied++ < mostGuessedVariables)
                guessBounds(variable);
        std::ranges::sort(guesses_, solver::TermOrder());
        guesses_.erase(std::unique(guesses_.begin(), guesses_.end()), guesses_.end());
        std::erase_if(guesses_, [](Term guess) { return guess.is(Kind::Truth); });

        keepProved(context_, entry_, first_);
        for (;;) {
            const Term holds = pool_.all(guesses_);
            Context inside(context_);
            inside.assume(holds);
            const Term continues = inside.simplify(continues_);
            inside.assume(continues);
            if (inside.isContradictory())
                return {holds, pool_.truth(false), 0};
            if (keepProved(inside, entry_ & holds & continues, following_))
                return {holds, continues, lastIteration(inside, continues)};
        }
    }

private:
    Integer lastIteration(const Context& inside, Term continues) const {
        const Integer bound = std::min(inside.range(loop_.iteration).high + 1, loop_.iteration->range.high);
        // Bounds do not see through a counter that wraps, but trying its first values does.
        if (bound > mostTriedIterations && continues->size < 50 && !collect(continues, Kind::Modulo).empty())
            for (Integer number = 0; number < mostTriedIterations; ++number)
                if (context_.simplify(Substitution(loop_.iteration, pool_.constant(number))(continues)).isFalse())
                    return number;
        return bound;
    }

    /// Whether bounds could mean anything, which they do not for a float or a hash.
    static bool isArithmetic(const Recurrence& variable) {
        const bool isWhollyUnknown =
            variable.next.is(Kind::Apply) && variable.next->operands.size() > 1 &&
            variable.next->range.high - variable.next->range.low + 1 == powerOfTwo(variable.width);
        return variable.next->size < largestStudiedTerm && !isWhollyUnknown;
    }

    void guessNoWrap() {
        Terms ahead;
        for (const Recurrence& variable : loop_.variables) {
            const bool grows = variable.form == Form::Affine || (infer_ && variable.closed);
            if (!grows || variable.width == 0 || !loop_.varies(variable.closed))
                continue;
            const Term fits = within(variable.closed, Range::ofWidth(variable.width, variable.isSigned));
            guesses_.push_back(fits);
            ahead.push_back(following_(fits));
        }
        Context inside(context_);
        inside.assume(pool_.all(guesses_));
        const Term continues = inside.simplify(continues_);
        // A loop that tests its counter after the step needs the next value not to wrap.
        if (std::ranges::any_of(collect(continues, Kind::Modulo), [this](Term part) { return loop_.varies(part); }))
            guesses_.insert(guesses_.end(), ahead.begin(), ahead.end());
        // A loop that runs until two values meet keeps them in the order in which they start.
        for (const Term literal : conjuncts(continues)) {
            if (!literal.is(Kind::NonZero) || !loop_.varies(literal))
                continue;
            const Term gap = literal[0].is(Kind::Modulo) ? literal[0][0] : literal[0];
            guesses_.insert(guesses_.end(), {gap >= 0, gap <= 0});
            if (const Term stride = factorOut(gap, loop_.iteration).cofactor; stride.isConstant() && stride->value != 0)
                guesses_.push_back(isZero(modulo(gap, magnitude(stride->value))));
        }
    }

    void guessBounds(const Recurrence& variable) {
        const Term self = variable.placeholder, next = closed_(variable.next);
        Terms bounds{variable.initial, pool_.constant(0), pool_.constant(1)};
        Context inside(context_);
        inside.assume(continues_);
        const Range values = inside.range(variable.wrapped(next)).join(inside.range(variable.initial));
        guesses_.push_back(values.isEmpty() ? pool_.truth(true) : within(self, values));

        const Term step = variable.reduced(next - self);
        if (const Range steps = inside.range(step); Range{-powerOfTwo(24), powerOfTwo(24)}.contains(steps)) {
            guesses_.push_back(self - variable.initial <= loop_.iteration * steps.high);
            guesses_.push_back(self - variable.initial >= loop_.iteration * steps.low);
        }
        const solver::Polynomial parts(step);
        if (const Integer stride = greatestCommonDivisor(parts.commonDivisor(), parts.constant); stride > 1)
            guesses_.push_back(isZero(modulo(self - variable.initial, stride)));

        // Whatever the loop compares the variable with, or assigns to it, may bound it.
        const auto addBound = [&](Term bound) {
            if (!loop_.varies(bound) && bounds.size() < 16)
                bounds.insert(bounds.end(), {bound - 1, bound, bound + 1});
        };
        for (const Term source :
             {next, continues_, Substitution(next, self)(next.is(Kind::Apply) ? knowledge_.lemmasFor(next) : next)}) {
            walk(source, [&](Term part) {
                if (part.is(Kind::NonNegative) || part.is(Kind::Zero) || part.is(Kind::NonZero)) {
                    const auto [sign, rest] = factorOut(variable.reduced(part[0]), self);
                    if (sign.isConstant() && sign->value != 0)
                        addBound(sign->value > 0 ? -rest : rest);
                } else if (part.is(Kind::Modulo) && !part[1].isConstant()) {
                    addBound(part[1]);
                }
                return loop_.varies(part) && !part.is(Kind::Apply);
            });
        }
        for (const Recurrence& other : loop_.variables) {
            if (&other == &variable || other.width != variable.width || !isArithmetic(other) || bounds.size() > 24)
                continue;
            const Term value = closed_(other.placeholder);
            bounds.insert(bounds.end(), {other.initial, value});
            if (other.closed.isEmpty()) {
                bounds.insert(bounds.end(), {value + 1, other.initial + 1, other.initial - 1});
                // Two cursors of which each iteration advances one.
                guesses_.push_back(equal(self + value - variable.initial - other.initial, loop_.iteration));
            }
        }
        for (const Term bound : bounds)
            guesses_.insert(guesses_.end(), {self >= bound, self <= bound});
    }

    /// Drops each guess whose instance does not follow from the premise. True if it drops none.
    bool keepProved(const Context& context, Term premise, Substitution& instance) {
        std::vector<std::pair<Term, Term>> open;
        for (const Term guess : guesses_)
            if (const Term goal = context.simplify(instance(guess)); !goal.isTrue())
                open.emplace_back(guess, goal);
        const std::size_t before = guesses_.size();
        const auto dropWhere = [&](const auto& fails) {
            return std::erase_if(
                open, [&](const auto& entry) { return fails(entry.second) && std::erase(guesses_, entry.first); });
        };
        const auto counterexample = [&](Term goal, solver::Effort effort) {
            Term formula = premise & !goal;
            formula = formula & knowledge_.factsOf({formula});
            return solver_.solve(formula & knowledge_.lemmasFor(formula), effort);
        };
        dropWhere([](Term goal) { return goal.isFalse(); });
        // One model usually refutes many guesses at once.
        while (infer_ && !open.empty()) {
            Terms goals;
            for (const auto& entry : open)
                goals.push_back(entry.second);
            const solver::Solution solution = counterexample(pool_.all(goals), solver::Effort::Brief);
            if (solution.answer == solver::Answer::Unsatisfiable)
                return guesses_.size() == before;
            if (solution.answer == solver::Answer::Unknown ||
                dropWhere([&](Term goal) { return solution.model[goal] == 0; }) == 0)
                break;
        }
        const solver::Effort effort = infer_ ? solver::Effort::Brief : solver::Effort::Presolve;
        dropWhere([&](Term goal) { return counterexample(goal, effort).answer != solver::Answer::Unsatisfiable; });
        return guesses_.size() == before;
    }

    const Recurrences& loop_;
    const Context& context_;
    Term entry_;
    const Knowledge& knowledge_;
    solver::Pool& pool_;
    bool infer_;
    solver::Solver solver_;
    Substitution closed_, first_, following_;
    Term continues_;
    Terms guesses_;
};

} // namespace

PassedConditions passedConditions(const Recurrences& loop, const Invariants& invariants, const Context& entry,
                                  Term iteration) {
    // The iterations in which a counter first wraps, which a run cannot skip.
    Terms milestones;
    for (const Recurrence& variable : loop.variables) {
        if (variable.form != Form::Affine || variable.width == 0)
            continue;
        const Term step = factorOut(variable.closed, loop.iteration).cofactor;
        const Range type = variable.placeholder->range, steps = entry.range(step);
        const Term fits = steps.low > 0 ? variable.closed <= type.high : variable.closed >= type.low;
        if (steps.contains(0) || fits.isTrue() || contains(invariants.holds, fits) ||
            milestones.size() == mostMilestones)
            continue;
        const Term last = steps.low > 0 ? quotient(-variable.initial + type.high, step, &entry)
                                        : quotient(variable.initial - type.low, -step, &entry);
        if (entry.range(last).low < invariants.lastIteration)
            milestones.insert(milestones.end(), {last, last + 1});
    }
    Terms always, afterFirst;
    for (const Term literal : conjuncts(invariants.continues)) {
        const auto isUnknown = [&loop](Term part) { return part != loop.iteration && loop.varies(part); };
        if (literal->size > largestPassedCondition || std::ranges::any_of(collect(literal, Kind::Apply), isUnknown) ||
            std::ranges::any_of(collect(literal, Kind::Variable), isUnknown))
            continue;
        const auto at = [&](Term number) { return Substitution(loop.iteration, number)(literal); };
        (entry.simplify(at(iteration.constant(-1))).isTrue() ? always : afterFirst).push_back(at(iteration - 1));
        afterFirst.push_back(entry.simplify(at(iteration.constant(0))));
        if (!collect(literal, Kind::Modulo).empty())
            for (const Term milestone : milestones)
                afterFirst.push_back(implies(iteration > milestone, at(milestone)));
    }
    return {iteration->pool->all(always), iteration->pool->all(afterFirst)};
}

Invariants findInvariants(const Recurrences& loop, const Context& context, Term entry, const Knowledge& knowledge,
                          solver::Solver* solver) {
    return Inference(loop, context, entry, knowledge, solver).run();
}

} // namespace gridproof::encoder
