#include "solver/polynomial.h"

namespace gridproof::solver {
namespace {

Term productOf(Terms atoms, Pool& pool) {
    if (atoms.empty())
        return pool.constant(1);
    if (atoms.size() == 1)
        return atoms.front();
    std::ranges::sort(atoms, TermOrder());
    return pool.intern({.kind = Kind::Product, .operands = std::move(atoms)});
}

/// Replaces d * quotient(t, d) + modulo(t, d) by t, once.
bool rejoinDivision(Polynomial& polynomial) {
    for (const auto [remainder, count] : polynomial.parts) {
        if (!remainder.is(Kind::Modulo) || remainder->value != 0)
            continue;
        for (const auto& other : polynomial.parts) {
            for (const Term atom : factorsOf(other.monomial)) {
                if (!atom.is(Kind::Quotient) || atom->operands != remainder->operands)
                    continue;
                if (Polynomial(remainder[1]).parts.size() + (constantOf(remainder[1]) != 0 ? 1 : 0) != 1)
                    continue;
                const Polynomial multiple(atom * remainder[1]);
                if (polynomial.coefficientOf(multiple.parts[0].monomial) !=
                    saturatingMultiply(multiple.parts[0].coefficient, count))
                    continue;
                polynomial.add(multiple, -count);
                polynomial.add(remainder, -count);
                polynomial.add(remainder[0], count);
                return true;
            }
        }
    }
    return false;
}

} // namespace

Polynomial::Polynomial(Term term) {
    if (term.is(Kind::Sum)) {
        parts.reserve(term->operands.size());
        for (std::size_t i = 0; i < term->operands.size(); ++i)
            parts.push_back({term[i], term->coefficients[i]});
    } else if (!term.isConstant()) {
        parts.push_back({term, 1});
        return;
    }
    constant = term->value;
}

void Polynomial::add(const Polynomial& other, Integer factor) {
    if (factor == 0)
        return;
    constant = checkedAdd(constant, checkedMultiply(other.constant, factor));
    if (other.parts.empty())
        return;
    std::vector<Part> merged;
    merged.reserve(parts.size() + other.parts.size());
    auto own = parts.begin();
    for (const auto& [monomial, coefficient] : other.parts) {
        while (own != parts.end() && own->monomial->id < monomial->id)
            merged.push_back(*own++);
        Integer sum = checkedMultiply(coefficient, factor);
        if (own != parts.end() && own->monomial == monomial)
            sum = checkedAdd(sum, own++->coefficient);
        if (sum != 0)
            merged.push_back({monomial, sum});
    }
    merged.insert(merged.end(), own, parts.end());
    parts = std::move(merged);
}

Integer Polynomial::coefficientOf(Term monomial) const {
    const auto found = std::ranges::lower_bound(parts, monomial, TermOrder(), &Part::monomial);
    return found == parts.end() || found->monomial != monomial ? 0 : found->coefficient;
}

Integer Polynomial::commonDivisor() const {
    Integer divisor = 0;
    for (const Part& part : parts) {
        if (magnitude(part.coefficient) == 1)
            return 1;
        divisor = greatestCommonDivisor(part.coefficient, divisor);
    }
    return divisor;
}

bool Polynomial::isLinear() const {
    return std::ranges::none_of(parts, [](const Part& part) { return part.monomial.is(Kind::Product); });
}

Term Polynomial::toTerm(Pool& pool) const {
    if (parts.empty())
        return pool.constant(constant);
    if (parts.size() == 1 && constant == 0 && parts[0].coefficient == 1)
        return parts[0].monomial;
    Node node{.kind = Kind::Sum, .value = constant};
    node.operands.reserve(parts.size());
    node.coefficients.reserve(parts.size());
    for (const Part& part : parts) {
        node.operands.push_back(part.monomial);
        node.coefficients.push_back(part.coefficient);
    }
    return pool.intern(std::move(node));
}

Integer constantOf(Term term) { return term.is(Kind::Sum) || term.isConstant() ? term->value : 0; }

std::span<const Term> factorsOf(const Term& monomial) {
    return monomial.is(Kind::Product) ? std::span<const Term>(monomial->operands) : std::span<const Term>(&monomial, 1);
}

Primitive primitive(Term term) {
    if (!term.is(Kind::Sum))
        return {term, 1, 0};
    Polynomial polynomial(term);
    const Integer scale = polynomial.commonDivisor() * (polynomial.parts[0].coefficient < 0 ? -1 : 1);
    if (scale == 1 && term->value == 0)
        return {term, 1, 0};
    polynomial.constant = 0;
    if (scale != 1)
        for (auto& part : polynomial.parts)
            part.coefficient /= scale;
    return {polynomial.toTerm(*term->pool), scale, term->value};
}

Factored factorOut(Term term, Term atom) {
    const Polynomial whole(term);
    Polynomial cofactor, rest;
    rest.constant = whole.constant;
    for (const auto& part : whole.parts) {
        const auto factors = factorsOf(part.monomial);
        Terms others(factors.begin(), factors.end());
        if (const auto found = std::ranges::find(others, atom); found != others.end()) {
            others.erase(found);
            cofactor.add(productOf(std::move(others), *term->pool), part.coefficient);
        } else {
            rest.parts.push_back(part);
        }
    }
    return {cofactor.toTerm(*term->pool), rest.toTerm(*term->pool)};
}

Terms nonLinearAtoms(Term term) {
    Terms atoms;
    for (const auto& part : Polynomial(term).parts)
        if (part.monomial.is(Kind::Product))
            atoms.insert(atoms.end(), part.monomial->operands.begin(), part.monomial->operands.end());
    std::ranges::sort(atoms, TermOrder());
    atoms.erase(std::unique(atoms.begin(), atoms.end()), atoms.end());
    return atoms;
}

Digits splitAt(Term term, Integer radix) {
    const Polynomial whole(term);
    Polynomial high, low;
    low.constant = whole.constant;
    for (const auto& part : whole.parts) {
        if (part.coefficient % radix == 0)
            high.parts.push_back({part.monomial, part.coefficient / radix});
        else
            low.parts.push_back(part);
    }
    return {high.toTerm(*term->pool), low.toTerm(*term->pool)};
}

std::vector<Integer> radicesOf(Term term) {
    std::vector<Integer> sizes, radices;
    if (term.is(Kind::Sum))
        std::ranges::transform(term->coefficients, std::back_inserter(sizes), magnitude);
    std::ranges::sort(sizes, std::greater<>());
    Integer radix = 0;
    for (const Integer size : sizes) {
        radix = greatestCommonDivisor(radix, size);
        if (radix > 1 && (radices.empty() || radices.back() != radix))
            radices.push_back(radix);
    }
    return radices;
}

Term operator+(Term a, Term b) {
    if (b.isConstant(0))
        return a;
    Polynomial sum(a);
    sum.add(b, 1);
    while (rejoinDivision(sum)) {
    }
    return sum.toTerm(*a->pool);
}

Term operator-(Term a, Term b) {
    Polynomial difference(a);
    difference.add(b, -1);
    return difference.toTerm(*a->pool);
}

Term operator+(Term a, Integer b) {
    if (b == 0)
        return a;
    Polynomial sum(a);
    sum.constant = checkedAdd(sum.constant, b);
    return sum.toTerm(*a->pool);
}

Term operator*(Term a, Integer b) {
    if (b == 1)
        return a;
    Polynomial product;
    product.add(a, b);
    return product.toTerm(*a->pool);
}

Term operator*(Term a, Term b) {
    if (a.isConstant())
        return b * a->value;
    if (b.isConstant())
        return a * b->value;
    // A choice between constants keeps the product linear.
    for (const auto& [one, other] : {std::pair(a, b), std::pair(b, a)})
        if (one.is(Kind::Choose) && one[1].isConstant() && one[2].isConstant())
            return choose(one[0], other * one[1], other * one[2]);
    const Polynomial left(a), right(b);
    Polynomial product;
    product.add(right, left.constant);
    for (const auto& l : left.parts) {
        product.add(l.monomial, checkedMultiply(l.coefficient, right.constant));
        for (const auto& r : right.parts) {
            Terms atoms;
            for (const Term* monomial : {&l.monomial, &r.monomial})
                std::ranges::copy(factorsOf(*monomial), std::back_inserter(atoms));
            product.add(productOf(std::move(atoms), *a->pool), checkedMultiply(l.coefficient, r.coefficient));
        }
    }
    return product.toTerm(*a->pool);
}

} // namespace gridproof::solver
