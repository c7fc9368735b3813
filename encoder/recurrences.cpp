#include "encoder/recurrences.h"

namespace gridproof::encoder {
namespace {

using Form = Recurrence::Form;

constexpr unsigned longestPeriod = 5;

bool isPowerOfTwo(Term term) { return term.isConstant() && term->value > 1 && (term->value & (term->value - 1)) == 0; }

} // namespace

Recurrences::Recurrences(std::vector<Recurrence> all, Term number, Term condition)
    : variables(std::move(all)), iteration(number), continues(condition) {
    varies_[iteration] = true;
    for (const Recurrence& variable : variables)
        varies_[variable.placeholder] = true;
    for (Recurrence& variable : variables)
        solveAlone(variable);
    for (bool changed = true; changed;) {
        changed = false;
        for (Recurrence& variable : variables)
            changed |= variable.closed.isEmpty() && solveFromOthers(variable);
    }
    for (unsigned period = 2; period <= longestPeriod; ++period)
        solvePeriodic(period);
}

bool Recurrences::varies(Term term) const {
    if ((term->tags & PlaceholderTag) == 0)
        return false;
    if (const auto found = varies_.find(term); found != varies_.end())
        return found->second;
    const bool result = std::ranges::any_of(term->operands, [this](Term operand) { return varies(operand); });
    return varies_[term] = result;
}

Substitution Recurrences::closedForms() const {
    Substitution substitution;
    for (const Recurrence& variable : variables)
        if (variable.closed)
            substitution.set(variable.placeholder, variable.wrapped(variable.closed));
    return substitution;
}

void Recurrences::solveAlone(Recurrence& variable) const {
    const Term self = variable.placeholder, next = variable.reduced(variable.next);
    if (const Term step = variable.reduced(next - self); !varies(step)) {
        variable.form = Form::Affine;
        variable.closed = variable.initial + step * iteration;
        return;
    }
    if (Substitution(self, variable.initial)(next) == variable.initial) {
        variable.form = Form::Affine;
        variable.closed = variable.initial;
        return;
    }
    // A position in a ring.
    if (const Term ring = variable.next.is(Kind::Modulo) ? variable.next : next;
        ring.is(Kind::Modulo) && !varies(ring[1])) {
        const Term sum = ring[1].isConstant() ? congruent(ring[0], ring[1]->value) : ring[0];
        if (const Term step = sum - self; !varies(step) && variable.placeholder->range.contains(ring->range)) {
            variable.form = Form::Other;
            const Term position = modulo(variable.initial + step * iteration, ring[1], nullptr, ring->value);
            const bool startsInside = modulo(variable.initial, ring[1], nullptr, ring->value) == variable.initial;
            variable.closed = startsInside ? position : choose(isZero(iteration), variable.initial, position);
            return;
        }
    }
    // A power stops growing at 2^64, by when every bit has been shifted out.
    const auto repeated = [this](Term factor) { return power(iteration * (solver::bitLength(factor->value) - 1)); };
    if (const auto [factor, rest] = factorOut(next, self);
        variable.width != 0 && isPowerOfTwo(factor) && rest.isConstant(0))
        variable.closed = variable.initial * repeated(factor);
    else if (next.is(Kind::Quotient) && next[0] == self && isPowerOfTwo(next[1]))
        variable.closed = quotient(variable.initial, repeated(next[1]));
    if (variable.closed)
        variable.form = Form::Geometric;
}

bool Recurrences::dependsOnlyOnIteration(Term term) const {
    bool only = true;
    walk(term, [&](Term part) {
        only &= !varies(part) || part == iteration || (!part.is(Kind::Variable) && !part.is(Kind::Apply));
        return only && varies(part);
    });
    return only;
}

bool Recurrences::solveFromOthers(Recurrence& variable) const {
    const Term next = variable.reduced(closedForms()(variable.next));
    const auto [slope, step] = factorOut(variable.reduced(next - variable.placeholder), iteration);
    if (!varies(slope) && !varies(step)) {
        variable.form = slope.isConstant(0) ? Form::Affine : Form::Other;
        variable.closed = variable.initial + step * iteration + slope * quotient(iteration * iteration - iteration, 2);
    } else if (dependsOnlyOnIteration(next)) {
        variable.form = Form::Other;
        variable.closed = choose(isZero(iteration), variable.initial, Substitution(iteration, iteration - 1)(next));
    }
    return static_cast<bool>(variable.closed);
}

/// Finds the variables that are back at their first values after some iterations, as rotating buffers are.
void Recurrences::solvePeriodic(unsigned period) {
    std::vector<Recurrence*> group;
    for (Recurrence& variable : variables)
        if (variable.closed.isEmpty() && variable.width != 0 && variable.next->size < 40 &&
            (period == 2 || variable.initial->size == 1))
            group.push_back(&variable);
    while (!group.empty()) {
        std::vector<Substitution> at(period + 1);
        for (const Recurrence* variable : group)
            at[0].set(variable->placeholder, variable->initial);
        for (unsigned step = 0; step < period; ++step)
            for (const Recurrence* variable : group)
                at[step + 1].set(variable->placeholder, variable->wrapped(at[step](variable->next)));
        const auto drifts = [&](const Recurrence* variable) {
            return varies(at[0](variable->next)) ||
                   !variable->reduced(at[period](variable->placeholder) - variable->initial).isConstant(0);
        };
        if (std::erase_if(group, drifts) != 0)
            continue;
        for (Recurrence* variable : std::exchange(group, {})) {
            variable->form = Form::Other;
            variable->closed = variable->initial;
            for (unsigned step = 1; step < period; ++step)
                variable->closed =
                    choose(equal(modulo(iteration, period), step), at[step](variable->placeholder), variable->closed);
        }
    }
}

Terms Recurrences::inputsOf(Term term) const {
    Terms inputs;
    solver::TermSet seen;
    for (Terms pending{term}; !pending.empty();) {
        const Term next = pending.back();
        pending.pop_back();
        walk(next, seen, [&](Term part) {
            if (!varies(part)) {
                inputs.push_back(part);
                return false;
            }
            if (const auto own = std::ranges::find(variables, part, &Recurrence::placeholder); own != variables.end())
                pending.insert(pending.end(), {own->initial, own->next});
            return true;
        });
    }
    return determinants(std::move(inputs));
}

} // namespace gridproof::encoder
