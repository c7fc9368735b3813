#include "encoder/races.h"

#include "encoder/handshakes.h"
#include "encoder/hull.h"
#include "encoder/machine.h"

namespace gridproof::encoder {
namespace {

using Accesses = std::span<const Access* const>;

/// Below this many pairs, a hull saves less than it costs.
constexpr std::size_t fewestPairsForHull = 3, fewestPairsForZ3 = 12;

Term overlap(Term offsetA, Term bytesA, Term offsetB, Term bytesB) {
    const solver::Polynomial gap(offsetA - offsetB);
    if (bytesA == bytesB && bytesA.isConstant() && bytesA->value > 0 &&
        greatestCommonDivisor(gap.commonDivisor(), gap.constant) % bytesA->value == 0)
        return equal(offsetA, offsetB);
    return (offsetA < offsetB + bytesB) & (offsetB < offsetA + bytesA);
}

/// The races on one storage object, either within a group or between groups.
class RaceSearch {
public:
    RaceSearch(Encoding& encoding, const Handshakes& handshakes, Pair& pair, ir::Space space, bool withinGroup,
               solver::Solver& solver, const Discharge& discharge)
        : encoding_(encoding), handshakes_(handshakes), pool_(encoding.pool), pair_(pair), space_(space),
          withinGroup_(withinGroup), clock_(withinGroup ? groupClock(space) : GridBarriers), solver_(solver),
          discharge_(discharge) {}

    bool run(std::vector<const Access*> accesses) {
        const auto key = [](Term term) { return std::pair((term - constantOf(term))->id, constantOf(term)); };
        std::map<const Access*, std::array<std::pair<std::uint32_t, Integer>, 2>> keys;
        for (const Access* access : accesses)
            keys[access] = {key(access->clocks[clock_]), key(access->offset)};
        std::ranges::sort(accesses, {}, [&keys](const Access* access) { return std::pair(keys.at(access), access); });
        std::vector<const Access*> writes, reads, atomicWrites, atomicReads, copies;
        for (const Access* access : accesses)
            (access->waitedAt     ? copies
             : access->isAtomic() ? (access->writes() ? atomicWrites : atomicReads)
                                  : (access->writes() ? writes : reads))
                .push_back(access);
        for (const Access* copy : copies)
            for (const Access* access : accesses)
                if ((copy->writes() || access->writes()) && !check(*copy, *access))
                    return false;
        const auto isNarrow = [this](const Access* access) {
            return access->isAtomic() && scopeOf(*access) < widestScope();
        };
        return search(writes, reads) && search(writes, writes) && search(writes, atomicWrites) &&
               search(writes, atomicReads) && search(atomicWrites, reads) &&
               (std::ranges::none_of(accesses, isNarrow) ||
                (search(atomicWrites, atomicWrites) && search(atomicWrites, atomicReads)));
    }

private:
    bool search(Accesses a, Accesses b) {
        if (a.empty() || b.empty())
            return true;
        const std::size_t pairs = a.size() * b.size();
        if (pairs == 1)
            return check(*a[0], *b[0]);
        if (pairs >= fewestPairsForHull && areApart(a, b))
            return true;
        if (a.data() == b.data()) {
            const Accesses low = a.first(a.size() / 2), high = a.subspan(a.size() / 2);
            return search(low, low) && search(low, high) && search(high, high);
        }
        if (a.size() > b.size())
            return search(a.first(a.size() / 2), b) && search(a.subspan(a.size() / 2), b);
        return search(a, b.first(b.size() / 2)) && search(a, b.subspan(b.size() / 2));
    }

    /// An access that leaves its object is a defect that comes before any race of it.
    static Term inside(const Access& access) { return access.outside ? access.guard & !access.outside : access.guard; }

    /// Stands for any one of the accesses.
    const Access& hull(Accesses accesses) {
        const auto [entry, isNew] = hulls_.try_emplace({accesses.data(), accesses.size()});
        Access& merged = entry->second;
        if (!isNew)
            return merged;
        const auto each = [accesses](const auto& part) {
            Terms parts;
            for (const Access* access : accesses)
                parts.push_back(part(*access));
            return parts;
        };
        merged.offset = hullOf(each([](const Access& access) { return access.offset; }));
        const Terms sizes = each([](const Access& access) { return access.bytes; });
        merged.bytes = *std::ranges::max_element(sizes, {}, [](Term size) { return size->range.high; });
        if (std::ranges::any_of(sizes, [&merged](Term size) { return size != merged.bytes; }))
            merged.bytes = pool_.constant(merged.bytes->range.high);
        merged.clocks = {hullOf(each([this](const Access& access) { return access.clocks[clock_]; }))};
        merged.guard = encoding_.withFacts(commonPart(each(inside)), {merged.offset, merged.clocks[0]});
        return merged;
    }

    bool areApart(Accesses first, Accesses second) {
        const Access& a = hull(first);
        const Access& b = hull(second);
        // A hull's own variables choose among its accesses, and each work-item chooses for itself.
        Substitution choices;
        for (const Term variable : collect(b.offset + b.clocks[0], Kind::Variable))
            if (variable->tags == ChoiceTag)
                choices.set(variable, pool_.variable("any'", variable->range, ChoiceTag));
        const auto other = [&](Term term) { return pair_.second(choices(term)); };
        const Term sameInterval =
            encoding_.settings.convergent ? equal(a.clocks[0], other(b.clocks[0])) : pool_.truth(true);
        const Term conflict = sameInterval & overlap(a.offset, a.bytes, other(b.offset), other(b.bytes));
        if (conflict.isFalse())
            return true;
        const Term formula =
            encoding_.complete(pair_.valid & pair_.distinct & pair_.first(a.guard) & other(b.guard) & conflict);
        const bool isWorthZ3 = first.size() * second.size() >= fewestPairsForZ3 && needsZ3_;
        return solver_.refutes(formula, isWorthZ3 ? solver::Effort::Brief : solver::Effort::Presolve);
    }

    ir::Scope widestScope() const {
        return space_ == ir::Space::Local || (withinGroup_ && !encoding_.kernel.scopesMustMatch) ? ir::Scope::Group
                                                                                                 : ir::Scope::Device;
    }
    ir::Scope scopeOf(const Access& access) const {
        return std::min(std::get<ir::Atomic>(encoding_.kernel[access.instruction].detail).scope, widestScope());
    }

    /// The two are atomic with respect to each other.
    Term inclusiveScopes(const Access& a, const Access& b) const {
        if (!a.isAtomic() || !b.isAtomic() || (encoding_.kernel.scopesMustMatch && scopeOf(a) != scopeOf(b)))
            return pool_.truth(false);
        const ir::Scope scope = std::min(scopeOf(a), scopeOf(b));
        if (scope == ir::Scope::SubGroup)
            return pair_.sameSubGroup;
        return pool_.truth(scope == ir::Scope::Device || (scope == ir::Scope::Group && withinGroup_));
    }

    /// No barrier counted by `clock` lies between the two. A work-item that exits without reaching the next barrier is
    /// not ordered by it, nor by any later one.
    Term noBarrierBetween(const Access& a, const Access& b, Clock clock) {
        const Term first = pair_.first(a.clocks[clock]), second = pair_.second(b.clocks[clock]);
        if (encoding_.settings.convergent || encoding_.kernel.language != Language::Cuda ||
            encoding_.settings.checks.strictBarriers)
            return equal(first, second);
        const auto exits = [&](const Access& access) {
            const Terms& last = encoding_.summary.finalClocks;
            return encoding_.withFacts(equal(last[clock], access.clocks[clock]) &
                                       equal(last[clock_], access.clocks[clock_]));
        };
        return equal(first, second) | ((first < second) & pair_.first(exits(a))) |
               ((second < first) & pair_.second(exits(b)));
    }

    Term sameExecution(const Access& a, const Access& b) {
        Terms same{pool_.truth(&a == &b)};
        for (const Term iteration : a.iterations)
            same.push_back(equal(iteration, pair_.second(iteration)));
        return pool_.all(same);
    }

    /// A copy runs from its issue until each work-item's wait, beside every work-item, the one that issues it too.
    Term duringCopy(const Access& copy, const Access& access) {
        const Term running = pair_.second(access.clocks[Waits]) <= copy.waitedAt;
        if (access.waitedAt.isEmpty())
            return running & (pair_.second(access.clocks[clock_]) >= copy.clocks[clock_]);
        return running & (copy.clocks[Waits] <= pair_.second(access.waitedAt)) & !sameExecution(copy, access);
    }

    /// A work-item that starts a later iteration has passed every barrier that the other passed in an earlier one.
    Term iterationsInOrder(const Access& a, const Access& b) {
        Terms lemmas;
        Term sameSoFar = pool_.truth(encoding_.settings.convergent);
        const bool isCounted =
            collect(a.clocks[clock_] + b.clocks[clock_], Kind::Apply).empty() && isLinear(a.clocks[clock_]);
        for (std::size_t i = 0;
             !isCounted && i < std::min(a.iterations.size(), b.iterations.size()) && a.iterations[i] == b.iterations[i];
             ++i) {
            const Term own = a.iterations[i], other = pair_.second(own);
            lemmas.push_back(
                implies(sameSoFar & (own < other), a.clocks[clock_] <= pair_.second(b.iterationStarts[i][clock_])));
            lemmas.push_back(
                implies(sameSoFar & (other < own), pair_.second(b.clocks[clock_]) <= a.iterationStarts[i][clock_]));
            sameSoFar = sameSoFar & equal(own, other);
        }
        return pool_.all(lemmas);
    }

    Term unordered(const Access& a, const Access& b) {
        if (!withinGroup_)
            return pair_.distinct & noBarrierBetween(a, b, GridBarriers);
        if (a.waitedAt)
            return duringCopy(a, b);
        const Term sameInterval = equal(a.clocks[clock_], pair_.second(b.clocks[clock_]));
        Term result = pair_.distinct & noBarrierBetween(a, b, clock_) & iterationsInOrder(a, b) &
                      implies(pair_.sameSubGroup & sameInterval, noBarrierBetween(a, b, subGroupClock(space_)));
        if (const unsigned width = encoding_.settings.checks.lockStepWidth; width != 0) {
            const Term warp = quotient(encoding_.terms.linearId(), width);
            result = result & implies(equal(warp, pair_.second(warp)), sameExecution(a, b));
        }
        return result;
    }

    /// Both are plain writes of the same bytes.
    Term sameValue(const Access& a, const Access& b) {
        if (!encoding_.settings.checks.allowSameValueWrites || a.isAtomic() || b.isAtomic() || a.stored.empty() ||
            a.stored.size() != b.stored.size())
            return pool_.truth(false);
        Terms same{equal(a.offset, pair_.second(b.offset))};
        for (std::size_t i = 0; i < a.stored.size(); ++i) {
            const StoredValue &mine = a.stored[i], &theirs = b.stored[i];
            same.push_back(mine.displacement == theirs.displacement && mine.width == theirs.width
                               ? sameBits(mine.value, pair_.second(theirs.value), mine.width)
                               : pool_.truth(false));
        }
        return pool_.all(same);
    }

    /// Rows of a packed triangle start at i * (i - 1) / 2. Multiplied out, that no longer shows that it grows with i.
    Term squaresGrow(Term conflict) {
        Terms lemmas;
        for (const auto& [a, b] : encoding_.summary.squares) {
            const Term c = pair_.second(a), d = pair_.second(b);
            if (!isLinear(conflict))
                lemmas.insert(lemmas.end(), {implies((a < c) & (a + b >= -1), c * d >= (a + 1) * (b + 1)),
                                             implies((c < a) & (c + d >= -1), a * b >= (c + 1) * (d + 1)),
                                             implies(equal(a, c), equal(a * b, c * d))});
        }
        return pool_.all(lemmas);
    }

    Term reached(const Access& access) const {
        Terms parts{access.offset, access.bytes, access.clocks[clock_], access.clocks[subGroupClock(space_)],
                    access.clocks[HeldLock]};
        for (const Terms& clocks : access.iterationStarts)
            parts.push_back(clocks[clock_]);
        if (encoding_.settings.checks.allowSameValueWrites)
            for (const StoredValue& stored : access.stored)
                parts.push_back(stored.value);
        return encoding_.withFacts(inside(access), std::move(parts));
    }

    bool check(const Access& a, const Access& b) {
        Term conflict = unordered(a, b) & (!inclusiveScopes(a, b)) & !handshakes_.order(a, b, pair_, withinGroup_);
        if (!conflict.isFalse())
            conflict =
                conflict & overlap(a.offset, a.bytes, pair_.second(b.offset), pair_.second(b.bytes)) & !sameValue(a, b);
        if (conflict.isFalse())
            return true;
        const Term formula = encoding_.complete(pair_.valid & pair_.first(reached(a)) & pair_.second(reached(b)) &
                                                conflict & squaresGrow(conflict));
        if (refuted_.contains(formula) || solver_.refutes(formula, solver::Effort::Presolve)) {
            refuted_.insert(formula);
            return !solver_.isOutOfTime();
        }
        needsZ3_ = true;
        return discharge_({Property::Race,
                           formula,
                           {{encoding_.terms.item, a.instruction}, {pair_.other, b.instruction}},
                           a.object,
                           pair_.detail});
    }

    Encoding& encoding_;
    const Handshakes& handshakes_;
    solver::Pool& pool_;
    Pair& pair_;
    ir::Space space_;
    bool withinGroup_;
    Clock clock_;
    solver::Solver& solver_;
    const Discharge& discharge_;
    std::map<std::pair<const Access* const*, std::size_t>, Access> hulls_;
    solver::TermSet refuted_;
    bool needsZ3_ = false;
};

} // namespace

void findRaces(Encoding& encoding, solver::Solver& solver, const Discharge& discharge) {
    std::map<ir::ObjectId, std::vector<const Access*>> byStorage;
    for (const Access& access : encoding.summary.accesses)
        if (access.object != ir::nullObject && !access.guard.isFalse())
            byStorage[encoding.terms.objects[access.object].storage].push_back(&access);
    const Handshakes handshakes(encoding, solver);
    for (const bool withinGroup : {true, false}) {
        Pair pair(encoding, withinGroup ? Pair::Groups::Same : Pair::Groups::Different);
        if (!withinGroup && (pair.distinct.isFalse() || encoding.settings.checks.onlyWithinGroups))
            continue;
        for (const auto& [storage, accesses] : byStorage) {
            const ir::Space space = encoding.kernel.objects[storage].space;
            const bool isShared = space != ir::Space::Private && (withinGroup || space != ir::Space::Local);
            if (isShared &&
                !RaceSearch(encoding, handshakes, pair, space, withinGroup, solver, discharge).run(accesses))
                return;
        }
    }
}

} // namespace gridproof::encoder
