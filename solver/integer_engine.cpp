// Formulas as integer arithmetic. Every atom but a choice becomes a variable, tied to its operands by definitions or,
// once a model gets it wrong, by lemmas.
#include "solver/polynomial.h"
#include "solver/product_lemmas.h"
#include "solver/rewrite.h"
#include "solver/z3_session.h"

namespace gridproof::solver {
namespace {

constexpr Integer fewValues = 8;

class IntegerEngine : public Engine {
public:
    IntegerEngine(Pool& pool, bool linear) : pool_(pool), linear_(linear) {
        if (linear)
            z3_.set("arith.solver", 2); // The simplex solver: on these problems it is quicker than the default.
    }

    void add(Term formula) override { z3_.add(lower(formula)); }

    Solution check(Term extra, const Budget& budget) override {
        unsigned rounds = budget.rounds;
        return refine(extra, budget, rounds, true);
    }

private:
    Solution refine(Term extra, const Budget& budget, unsigned& rounds, bool mayGuess) {
        const z3::expr assumption = lower(extra);
        while (rounds > 0) {
            --rounds;
            if (const Answer answer = z3_.check(assumption, budget); answer != Answer::Satisfiable)
                return {answer, {}};
            readValues();
            Model model;
            Terms lemmas = checkFunctions(model);
            const Terms wrong = wrongProducts();
            if (lemmas.empty() && wrong.empty())
                return {hasWrongBits() ? Answer::Unknown : Answer::Satisfiable, std::move(model)};
            const ProductLemmas::Valuation valuation = [this](Term term) { return value(term); };
            if (!wrong.empty() && mayGuess)
                std::ranges::copy(products_.structural(valuation), std::back_inserter(lemmas));
            Terms guess;
            if (lemmas.empty())
                guess = pinFactors(lemmas, valuation);
            for (const Term lemma : lemmas)
                add(lemma);
            if (guess.empty() || !mayGuess)
                continue;
            // With these factors fixed the products are exact, so any model is a true one.
            unsigned few = 4;
            if (Solution found = refine(extra & pool_.all(guess), budget, few, false);
                found.answer == Answer::Satisfiable)
                return found;
        }
        return {};
    }

    /// Chooses factors that between them make every product linear, preferring those with few values.
    Terms pinFactors(Terms& lemmas, const ProductLemmas::Valuation& valuation) {
        const auto cost = [](Term atom) {
            return std::tuple(!atom.is(Kind::Power) && atom->range.high - atom->range.low > fewValues, atom->tags != 0,
                              atom->range.high - atom->range.low, atom->id);
        };
        Terms pinned, guess;
        for (const Term product : Terms(atoms_[Kind::Product])) {
            for (Term rest = product; rest.is(Kind::Product);) {
                auto factor = std::ranges::find_first_of(rest->operands, pinned);
                if (factor == rest->operands.end()) {
                    factor = std::ranges::min_element(rest->operands, {}, cost);
                    pinned.push_back(*factor);
                    guess.push_back(equal(*factor, value(*factor)));
                }
                lemmas.push_back(ProductLemmas::tangent(rest, *factor, valuation));
                rest = factorOut(rest, *factor).cofactor;
            }
        }
        return guess;
    }

    void readValues() {
        values_.clear();
        for (const auto& [kind, atoms] : atoms_)
            for (const Term atom : atoms)
                values_[atom] = z3_.value(lowered_.at(atom));
    }

    Integer value(Term term) {
        if (const auto found = values_.find(term); found != values_.end())
            return found->second;
        Integer result = term.is(Kind::Product) ? 1 : term->value;
        if (term.is(Kind::Sum))
            for (std::size_t i = 0; i < term->operands.size(); ++i)
                result = checkedAdd(result, checkedMultiply(value(term[i]), term->coefficients[i]));
        else if (term.is(Kind::Product))
            for (const Term factor : term->operands)
                result = checkedMultiply(result, value(factor));
        else if (!term.isConstant())
            result = z3_.value(lower(term));
        return result;
    }

    /// Fills the model, and gives a lemma for each pair of calls that differ on equal arguments.
    Terms checkFunctions(Model& model) {
        for (const Term variable : atoms_[Kind::Variable])
            model.set(variable, value(variable));
        Terms lemmas;
        std::map<Model::Point, Term> firstCalls;
        for (const Term call : atoms_[Kind::Apply]) {
            Model::Point point{call->symbol, {}};
            for (const Term argument : call->operands)
                point.second.push_back(value(argument));
            const Term first = firstCalls.emplace(point, call).first->second;
            model.set(std::move(point), value(first));
            if (value(first) == value(call))
                continue;
            Terms same;
            for (std::size_t i = 0; i < call->operands.size(); ++i)
                same.push_back(equal(call[i], first[i]));
            lemmas.push_back(implies(pool_.all(same), equal(call, first)));
        }
        return lemmas;
    }

    Terms wrongProducts() {
        Terms wrong;
        for (const Term product : atoms_[Kind::Product]) {
            Integer exact = 1;
            for (const Term factor : product->operands)
                exact = saturatingMultiply(exact, value(factor));
            if (exact != value(product))
                wrong.push_back(product);
        }
        return wrong;
    }

    bool hasWrongBits() {
        const auto isWrong = [this](Term atom) {
            Terms operands;
            for (const Term operand : atom->operands)
                operands.push_back(atom.constant(value(operand)));
            return !rebuild(atom, operands).isConstant(value(atom));
        };
        return std::ranges::any_of(atoms_[Kind::BitAnd], isWrong) ||
               std::ranges::any_of(atoms_[Kind::Popcount], isWrong);
    }

    z3::expr number(Integer value) const { return z3_.number(value, z3_.context().int_sort()); }

    z3::expr lower(Term term) {
        if (const auto found = lowered_.find(term); found != lowered_.end())
            return found->second;
        if (term.isCondition() || term.isConstant() || term.is(Kind::Sum))
            return lowered_.emplace(term, translate(term)).first->second;
        for (const Term operand : term->operands)
            lower(operand);
        z3::expr atom = term.is(Kind::Choose) ? z3::ite(lower(term[0]), lower(term[1]), lower(term[2]))
                                              : z3_.fresh(z3_.context().int_sort());
        lowered_.emplace(term, atom);
        atoms_[term->kind].push_back(term);
        if (term->range.hasLow())
            z3_.add(atom >= number(term->range.low));
        if (term->range.hasHigh())
            z3_.add(atom <= number(term->range.high));
        define(term);
        return atom;
    }

    z3::expr translate(Term term) {
        switch (term->kind) {
        case Kind::Constant: return number(term->value);
        case Kind::Sum: {
            z3::expr_vector parts(z3_.context());
            for (const auto& [monomial, coefficient] : Polynomial(term).parts)
                parts.push_back(coefficient == 1 ? lower(monomial) : number(coefficient) * lower(monomial));
            parts.push_back(number(term->value));
            products_.observe(term);
            return z3::sum(parts);
        }
        case Kind::NonNegative: return lower(term[0]) >= 0;
        case Kind::Zero: return lower(term[0]) == 0;
        case Kind::NonZero: return lower(term[0]) < 0 || lower(term[0]) > 0;
        default: return z3_.junction(term, [this](Term operand) { return lower(operand); });
        }
    }

    void define(Term atom) {
        switch (atom->kind) {
        case Kind::Product: defineProduct(atom); break;
        case Kind::Quotient: {
            const Term rest = atom[0] - atom * atom[1];
            // Written as Z3 expressions, since terms would fold away what follows from the atom's own range.
            z3_.add(z3::ite(lower(atom[1]) > 0, lower(rest) >= 0 && lower(rest - atom[1]) < 0, lower(atom) == 0));

            break;
        }
        case Kind::Modulo: z3_.add(lower(atom) == lower(atom[0] - periodsIn(atom) * atom[1])); break;
        case Kind::Power:
            for (unsigned exponent = 0; exponent <= 64; ++exponent) {
                if (!atom->range.contains(powerOfTwo(exponent)))
                    continue;
                const z3::expr reached = lower(atom) >= number(powerOfTwo(exponent));
                if (exponent > 0)
                    z3_.add(z3::ite(lower(atom[0]) >= number(exponent), reached,
                                    lower(atom) <= number(powerOfTwo(exponent - 1))));
            }
            break;
        case Kind::Popcount:
            for (const Term other : Terms(atoms_[Kind::Popcount]))
                if (other != atom)
                    add(countsPrefix(atom, other) & countsPrefix(other, atom));
            if (atom[0].is(Kind::Modulo) && atom[0][1].is(Kind::Power))
                add(atom <= maximum(atom[0][1][0], atom.constant(0)));
            break;
        case Kind::BitAnd:
            for (const Term operand : atom->operands)
                add(implies(operand >= 0, (atom >= 0) & (atom <= operand)));
            if (const Range both = atom[0]->range.join(atom[1]->range); both.low >= 0 && both.hasHigh())
                add(atom[0] + atom[1] - atom < powerOfTwo(bitLength(both.high)));
            break;
        default: break;
        }
    }

    /// The bits of x below a position, and the bit there, are among those below any higher position.
    Term countsPrefix(Term lower, Term higher) {
        const auto isPrefix = [](Term count) { return count[0].is(Kind::Modulo) && count[0][1].is(Kind::Power); };
        if (!isPrefix(lower) || lower[0][0] != (isPrefix(higher) ? higher[0][0] : higher[0]))
            return pool_.truth(true);
        const Term bits = lower[0][0], position = lower[0][1];
        const Term end = isPrefix(higher) ? higher[0][1] : pool_.constant(powerOfTwo(64));
        return implies(position < end, higher >= lower + modulo(quotient(bits, position), 2));
    }

    void defineProduct(Term product) {
        products_.observe(product);
        const Term a = product[0], b = factorOut(product, a).cofactor;
        if (!linear_)
            return z3_.add(lower(product) == lower(a) * lower(b));
        // The product of the distances from two ends of the factors' ranges is not negative.
        const auto distances = [](Term factor) {
            Terms result;
            if (magnitude(factor->range.low) < powerOfTwo(40))
                result.push_back(factor - factor->range.low);
            if (magnitude(factor->range.high) < powerOfTwo(24))
                result.push_back(-factor + factor->range.high);
            return result;
        };
        for (const Term left : distances(a))
            for (const Term right : distances(b))
                add(left * right >= 0);
    }

    Pool& pool_;
    bool linear_;
    Z3Session z3_{Z3Session::Logic::Integers};
    TermMap<z3::expr> lowered_;
    std::map<Kind, Terms> atoms_;
    TermMap<Integer> values_;
    ProductLemmas products_;
};

} // namespace

std::unique_ptr<Engine> linearEngine(Pool& pool) { return std::make_unique<IntegerEngine>(pool, true); }

std::unique_ptr<Engine> nonLinearEngine(Pool& pool) { return std::make_unique<IntegerEngine>(pool, false); }

} // namespace gridproof::solver
