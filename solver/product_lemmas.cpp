#include "solver/product_lemmas.h"

#include "solver/polynomial.h"

namespace gridproof::solver {
namespace {

constexpr std::size_t mostCofactors = 24;
constexpr std::size_t mostLemmasAtOnce = 40;

/// How (a - level) * factor compares with 0 and with the factor, for each sign of both.
Term signLemma(Term a, Integer level, Term factor) {
    const Term gap = a - level, product = gap * factor;
    Terms cases{implies(isZero(gap) | isZero(factor), isZero(product))};
    for (const Integer side : {1, -1})
        for (const Integer sign : {1, -1})
            cases.push_back(implies((gap * side > 0) & (factor * sign >= 0), product * (side * sign) >= factor * sign));
    return a->pool->all(cases);
}

bool breaksSignLemma(Integer gap, Integer factor, Integer product) {
    if (gap == 0 || factor == 0)
        return product != 0;
    return ((gap < 0) == (factor < 0) ? product : -product) < magnitude(factor);
}

} // namespace

void ProductLemmas::addCofactor(Term atom, Term cofactor) {
    Terms& known = cofactors_[atom];
    if (!cofactor.isConstant() && known.size() < mostCofactors && std::ranges::find(known, cofactor) == known.end()) {
        known.push_back(cofactor);
        observe(cofactor);
    }
}

void ProductLemmas::observe(Term polynomial) {
    if (!observed_.insert(polynomial).second)
        return;
    for (const Term atom : nonLinearAtoms(polynomial)) {
        const Term cofactor = factorOut(polynomial, atom).cofactor;
        const auto [core, scale, shift] = primitive(cofactor);
        addCofactor(atom, core + shift / scale);
        addCofactor(atom, core);
    }
}

Terms ProductLemmas::structural(const Valuation& value) {
    Terms lemmas;
    const auto consider = [&](Term lemma) {
        if (given_.insert(lemma).second)
            lemmas.push_back(lemma);
    };
    struct Sample {
        Term cofactor;
        Integer own, product;
    };
    for (const bool differences : {false, true}) {
        for (const auto& [atom, cofactors] : std::map(cofactors_)) {
            const Integer factor = value(atom);
            std::vector<Sample> samples;
            for (const Term cofactor : cofactors)
                samples.push_back({cofactor, value(cofactor), value(cofactor * atom)});
            for (std::size_t i = 0; i < samples.size() && lemmas.size() < mostLemmasAtOnce; ++i) {
                const Sample& a = samples[i];
                if (!differences && breaksSignLemma(a.own, factor, a.product))
                    consider(signLemma(a.cofactor, 0, atom));
                for (std::size_t j = 0; differences && j < i; ++j) {
                    const Sample& b = samples[j];
                    if (breaksSignLemma(a.own - b.own, factor, a.product - b.product)) {
                        consider(signLemma(a.cofactor - b.cofactor, 0, atom));
                        observe(a.cofactor - b.cofactor);
                    }
                }
            }
        }
    }
    return lemmas;
}

Term ProductLemmas::tangent(Term product, Term factor, const Valuation& value) {
    return signLemma(factor, value(factor), factorOut(product, factor).cofactor);
}

} // namespace gridproof::solver
