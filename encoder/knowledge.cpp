#include "encoder/knowledge.h"

namespace gridproof::encoder {
namespace {

constexpr std::size_t mostDeterminants = 6;
constexpr std::size_t mostPairedCalls = 16;
constexpr int lemmaRounds = 2;

} // namespace

Terms determinants(Terms values) {
    std::erase_if(values, [](Term value) { return value->tags == 0; });
    for (Term& value : values)
        value = value.isCondition() ? indicator(value) : value;
    std::ranges::sort(values, solver::TermOrder());
    values.erase(std::unique(values.begin(), values.end()), values.end());
    if (values.size() <= mostDeterminants)
        return values;
    Terms variables;
    solver::TermSet seen;
    for (const Term value : values)
        walk(value, seen, [&variables](Term part) {
            if (part.is(Kind::Variable) && part->tags != 0)
                variables.push_back(part);
            return part->tags != 0;
        });
    std::ranges::sort(variables, solver::TermOrder());
    return variables;
}

void Knowledge::attach(Term key, Term fact) {
    if (fact.isTrue() || (!key.is(Kind::Variable) && !key.is(Kind::Apply)))
        return;
    Term& known = facts_[key];
    known = known ? known & fact : fact;
}

void Knowledge::walkFacts(const Terms& terms, const std::function<void(Term, Term)>& visit) const {
    if (facts_.empty())
        return;
    solver::TermSet seen;
    for (Terms pending = terms; !pending.empty();) {
        const Term next = pending.back();
        pending.pop_back();
        walk(next, seen, [&](Term part) {
            if (const auto found = facts_.find(part); found != facts_.end()) {
                pending.push_back(found->second);
                visit(part, found->second);
            }
            return true;
        });
    }
}

Term Knowledge::factsOf(const Terms& terms) const {
    Terms found;
    walkFacts(terms, [&found](Term, Term fact) { found.push_back(fact); });
    return pool.all(found);
}

Term Knowledge::instantiate(Substitution& substitution, Term term, Term condition) {
    const Term result = substitution(term);
    if (result == term)
        return term;
    std::vector<std::pair<Term, Term>> carried;
    walkFacts({term}, [&](Term key, Term fact) {
        if (key.is(Kind::Apply) && substitution(key) != key)
            carried.emplace_back(substitution(key), implies(condition, substitution(fact)));
    });
    for (const auto& [key, fact] : carried)
        attach(key, fact);
    return result;
}

void Knowledge::addLemmas(const std::vector<solver::Symbol>& functions, Lemmas lemmas) {
    for (const solver::Symbol function : functions)
        lemmasOf_.emplace(function, lemmas_.size());
    lemmas_.push_back(std::move(lemmas));
}

Term Knowledge::lemmasFor(Term formula) const {
    Terms found;
    solver::TermSet seen;
    std::map<std::size_t, Terms> calls;
    for (int round = 0; round < lemmaRounds && !lemmas_.empty(); ++round) {
        Terms fresh;
        walk(round == 0 ? formula : pool.all(found), seen, [&fresh](Term part) {
            if (part.is(Kind::Apply))
                fresh.push_back(part);
            return true;
        });
        for (const Term call : fresh) {
            const auto [first, last] = lemmasOf_.equal_range(call->symbol);
            for (auto entry = first; entry != last; ++entry) {
                const Lemmas& lemmas = lemmas_[entry->second];
                if (round > 0 && lemmas.each)
                    continue;
                if (lemmas.each)
                    found.push_back(lemmas.each(call));
                Terms& earlier = calls[entry->second];
                if (!lemmas.pair || earlier.size() >= mostPairedCalls)
                    continue;
                for (const Term other : earlier)
                    found.push_back(lemmas.pair(other, call) & lemmas.pair(call, other));
                earlier.push_back(call);
            }
        }
    }
    return pool.all(found);
}

Term Knowledge::opaque(const std::string& operation, const Terms& operands, Range range) {
    OpaqueKey key{operation, range.low, range.high, {}};
    Terms leaves;
    for (const Term operand : operands) {
        std::get<3>(key).push_back(operand->id);
        if (operand.is(Kind::Apply) && opaqueSymbols_.contains(operand->symbol))
            leaves.insert(leaves.end(), operand->operands.begin(), operand->operands.end());
        else if (operand->size < 30)
            leaves.push_back(operand);
        else
            walk(operand, [&](Term part) {
                if (part.is(Kind::Apply) && opaqueSymbols_.contains(part->symbol))
                    return true;
                if (part.is(Kind::Apply) || part.is(Kind::Variable))
                    leaves.push_back(part);
                return part->tags != 0 && !part.is(Kind::Apply);
            });
    }
    Term& result = opaques_[std::move(key)];
    if (result.isEmpty()) {
        const solver::Symbol function = pool.function(operation + "#" + std::to_string(opaques_.size()), range);
        opaqueSymbols_.insert(function);
        result = pool.apply(function, determinants(std::move(leaves)));
    }
    return result;
}

} // namespace gridproof::encoder
