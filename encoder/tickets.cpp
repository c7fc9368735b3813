#include "encoder/tickets.h"

namespace gridproof::encoder {
namespace {

constexpr Integer undrawnTickets = 16;

/// The arguments that end each ticket's call.
struct Ticket {
    Term value, cell, amount, interval;

    explicit Ticket(Term call)
        : value(call), cell(call->operands.end()[-3]), amount(call->operands.end()[-2]),
          interval(call->operands.back()) {}
};

class Counter {
public:
    Counter(Encoding& encoding, const Access& drawn)
        : encoding_(encoding), pool_(encoding.pool), drawn_(drawn),
          storage_(encoding.terms.objects[drawn.object].storage), space_(encoding.kernel.objects[storage_].space),
          width_(encoding.kernel[drawn.instruction].width), total_(pool_.constant(0)) {}

    void addLemmas() {
        std::vector<solver::Symbol> rivals;
        for (const Access& access : encoding_.summary.accesses) {
            if (encoding_.terms.objects[access.object].storage != storage_ || !access.writes() ||
                !mayMeet(access, false))
                continue;
            if (!access.isAtomic()) {
                isReset_ = true;
                isResetNearby_ |= mayMeet(access, true);
            } else if (access.amount && direction(access) == direction(drawn_) && access.bytes == drawn_.bytes &&
                       modulo(access.offset, access.bytes).isConstant(0)) {
                addToTotal(access, space_ != ir::Space::Local || mayMeet(access, true));
                if (access.ticket)
                    rivals.push_back(access.ticket->symbol);
            } else {
                return;
            }
        }
        const bool syncsSubGroups = std::ranges::any_of(encoding_.summary.meetings, [this](const Meeting& meeting) {
            return std::get<ir::Sync>(encoding_.kernel[meeting.instruction].detail).scope != ir::Scope::Group;
        });
        const CheckOptions& checks = encoding_.settings.checks;
        // A query may also mention tickets that are never drawn, and there must be room for those.
        if ((isReset_ && dependsOnDistinctness_) || mostInAll_ + largestAmount_ * undrawnTickets > powerOfTwo(width_) ||
            (isReset_ && (syncsSubGroups || encoding_.summary.isHandedOver[static_cast<std::size_t>(space_)] ||
                          !checks.requested[Property::Race] || checks.lockStepWidth != 0)))
            return;
        encoding_.knowledge.addLemmas(rivals, {.pair = disjointness()});
        boundByStart();
    }

private:
    /// 1 for a counter that goes up.
    Integer direction(const Access& access) const {
        return std::get<ir::Atomic>(encoding_.kernel[access.instruction].detail).combine == ir::Combine::Sub ? -1 : 1;
    }

    /// Whether any work-item, this one too, may make the access to the counter's cell.
    bool mayMeet(const Access& access, bool inSameInterval) const {
        Pair pair(encoding_, space_ == ir::Space::Local ? Pair::Groups::Same : Pair::Groups::Different);
        const Term distance = drawn_.offset - pair.second(access.offset);
        Term formula = pair.valid & encoding_.withFacts(drawn_.guard, {drawn_.offset}) &
                       pair.second(encoding_.withFacts(access.guard, {access.offset})) & (distance > -drawn_.bytes) &
                       (distance < pair.second(access.bytes));
        if (inSameInterval)
            formula =
                formula & equal(drawn_.clocks[groupClock(space_)], pair.second(access.clocks[groupClock(space_)]));
        return &access == &drawn_ || !solver::Solver().refutes(encoding_.complete(formula), solver::Effort::Presolve);
    }

    /// Adds a bound on all that the executions of one atomic add to one cell: the largest amount, times their number.
    void addToTotal(const Access& access, bool sinceStart) {
        const LaunchTerms& terms = encoding_.terms;
        Context context;
        context.assume(terms.facts & terms.itemIsValid & access.guard);
        if (context.isContradictory())
            return;
        const auto count = [&context](Term id, Term size) {
            const Integer most = context.range(id).high + 1;
            return size.isConstant() || context.range(size).low >= most ? id.constant(most) : size;
        };
        Term executions = pool_.constant(1);
        Integer most = context.range(access.amount).high;
        for (unsigned d = 0; d < 3; ++d) {
            const bool isLocal = space_ == ir::Space::Local;
            const Term id = isLocal ? terms.item.local[d] : terms.groupStart[d] + terms.item.local[d];
            executions = executions * count(id, isLocal ? terms.local[d] : terms.global[d]);
            most = solver::saturatingMultiply(most, context.range(id).high + 1);
        }
        const Integer amount = context.range(access.amount).high, mostAtOnce = most;
        largestAmount_ = std::max(largestAmount_, amount);
        for (const Term iteration : access.iterations)
            most = solver::saturatingMultiply(most, context.range(iteration).high + 1);
        if (const std::optional<Integer> repeats = ticketsThatRepeat(access);
            repeats && mostAtOnce + *repeats * amount < most) {
            dependsOnDistinctness_ = true;
            executions = executions + *repeats;
            most = mostAtOnce + *repeats * amount;
        } else if (const Term limit = limitOfIndex(access)) {
            executions = maximum(limit, pool_.constant(0));
            most = std::min(most, solver::saturatingMultiply(std::max<Integer>(context.range(limit).high, 0), amount));
        } else if (most <= powerOfTwo(width_)) {
            // A local counter is followed only within one barrier interval, which a loop with barriers leaves each
            // time.
            const Term clock = access.clocks[GroupLocal];
            for (const Term iteration : access.iterations)
                if (space_ != ir::Space::Local ||
                    (clock - iteration * solver::Polynomial(clock).coefficientOf(iteration))->tags != 0 ||
                    clock->tags == 0)
                    executions = executions * (context.range(iteration).high + 1);
        }
        mostInAll_ = std::min(mostInAll_ + most, solver::infinity);
        total_ = total_ + executions * (sinceStart ? amount : 0);
    }

    /// For a loop that goes on only while the tickets that it draws are in some range, how many such tickets there are.
    /// Until the counter has gone right round they are distinct, so that bounds the repeats of all work-items together.
    std::optional<Integer> ticketsThatRepeat(const Access& access) const {
        if (access.iterations.size() != 1 || access.ticket.isEmpty() || !access.amount.isConstant() ||
            access.amount->value == 0 || access.offset->tags != 0)
            return std::nullopt;
        const Repetition& loop = encoding_.summary.repetitions.at(access.iterations[0]);
        const auto choices = [&](Term condition, Term value) {
            Context context;
            context.assume(encoding_.terms.facts & condition);
            const Range range = context.range(value);
            return range.high - range.low + 1;
        };
        // The test is of this iteration's ticket, or of the one that a variable keeps from the last.
        Integer fewest = powerOfTwo(width_);
        for (const bool isSigned : {false, true})
            fewest = std::min(fewest, choices(loop.continues, wrap(access.ticket, width_, isSigned)));
        for (const auto& [value, next] : loop.steps)
            if (congruent(next - access.ticket, powerOfTwo(width_)).isConstant(0))
                fewest = std::min(fewest, choices(access.guard, value));
        return std::max<Integer>(fewest, 0);
    }

    /// n, if the guard says i < n of an index i that differs in every execution: the global ID, or a grid-stride
    /// counter.
    Term limitOfIndex(const Access& access) const {
        const LaunchTerms& terms = encoding_.terms;
        if (!(terms.global[1] * terms.global[2]).isConstant(1) || access.iterations.size() > 1 ||
            space_ == ir::Space::Local)
            return {};
        Term index = terms.groupStart[0] + terms.item.local[0];
        for (const Term iteration : access.iterations)
            index = index + iteration * terms.global[0];
        Term best;
        for (const Term literal : conjuncts(access.guard))
            if (literal.is(Kind::NonNegative) && (literal[0] + index)->tags == 0 &&
                (best.isEmpty() || best.isConstant()))
                best = literal[0] + index + 1;
        return best;
    }

    std::function<Term(Term, Term)> disjointness() const {
        return [own = drawn_.ticket->symbol, isLocal = space_ == ir::Space::Local, isReset = isReset_,
                isResetNearby = isResetNearby_, sign = direction(drawn_), width = width_,
                most = largestAmount_](Term first, Term second) {
            solver::Pool& pool = *first->pool;
            if (first->symbol != own)
                return pool.truth(true);
            const Ticket a(first), b(second);
            Terms sameIds;
            for (std::size_t i = 0; i + 3 < first->operands.size() && second->symbol == own; ++i)
                sameIds.push_back(equal(first[i], second[i]));
            const Term sameExecution = second->symbol == own ? pool.all(sameIds) : pool.truth(false);
            const Term sameGroup = equal(first[0], second[0]) & equal(first[1], second[1]) & equal(first[2], second[2]);
            const Term sameItem =
                sameGroup & equal(first[3], second[3]) & equal(first[4], second[4]) & equal(first[5], second[5]);
            // A plain store between the two would race with one of them, unless barriers of one group enclose it or one
            // work-item makes all three.
            Term undisturbed = isReset ? (!sameGroup) | equal(a.interval, b.interval) : pool.truth(true);
            undisturbed = isResetNearby ? undisturbed & !sameItem : undisturbed;
            const Term sameCell = equal(a.cell, b.cell) & (isLocal ? sameGroup : pool.truth(true));
            const Term gap = (b.value - a.value) * sign;
            return implies(sameCell & undisturbed & (!sameExecution) & within(a.amount, {1, most}) &
                               within(b.amount, {1, most}),
                           choose(gap >= 0, gap >= a.amount, gap + powerOfTwo(width) >= a.amount));
        };
    }

    /// A ticket lies within the total of the cell's starting value, where that is known.
    void boundByStart() const {
        if (space_ == ir::Space::Local ? isResetNearby_ : isReset_)
            return;
        const Term advance = wrap((drawn_.ticket - drawn_.counterStart) * direction(drawn_), width_, false);
        encoding_.knowledge.attach(drawn_.ticket, implies(drawn_.guard, advance + drawn_.amount <= total_));
    }

    Encoding& encoding_;
    solver::Pool& pool_;
    const Access& drawn_;
    ir::ObjectId storage_;
    ir::Space space_;
    unsigned width_;
    Term total_;
    Integer mostInAll_ = 0, largestAmount_ = 0;
    bool dependsOnDistinctness_ = false, isReset_ = false, isResetNearby_ = false;
};

} // namespace

void addTicketLemmas(Encoding& encoding) {
    constexpr std::size_t mostCounters = 24;
    std::size_t counters = 0;
    for (const Access& access : encoding.summary.accesses)
        if (access.ticket && counters++ < mostCounters)
            Counter(encoding, access).addLemmas();
}

} // namespace gridproof::encoder
