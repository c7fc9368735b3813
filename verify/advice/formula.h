// Polynomials in a launch's unknowns, in which advice is guessed: `width * height`, `2 * get_local_size(0) + 1`.
// One value gives both the fact that is verified and the text that is shown.
#pragma once

#include "ir/launch.h"
#include "ir/witness.h"

#include <set>

namespace gridproof::verify {

/// A leaf of ir::Expr.
struct Unknown {
    ir::Expr::Kind kind = ir::Expr::Kind::Scalar;
    std::uint32_t index = 0;

    auto operator<=>(const Unknown&) const = default;
};

class Formula {
public:
    using Product = std::vector<Unknown>; ///< Sorted; empty for the constant term.

    Formula(Integer constant = 0) : Formula({}, constant) {}
    Formula(Unknown unknown) : Formula({unknown}, 1) {}
    Formula(Product product, Integer coefficient);

    friend Formula operator+(Formula a, const Formula& b);
    friend Formula operator-(const Formula& a, const Formula& b) { return a + b * -1; }
    friend Formula operator*(const Formula& a, const Formula& b);
    bool operator==(const Formula&) const = default;

    const std::map<Product, Integer>& terms() const { return coefficients; }
    std::optional<Integer> constant() const;

    /// Rounded down. Nothing unless `divisor` divides every coefficient but the constant term.
    std::optional<Formula> dividedBy(Integer divisor) const;

    /// Whether it is at least `other` wherever all unknowns are 1 or more.
    bool covers(const Formula& other) const;

    /// Small enough to show to a person, and for its arithmetic to stay exact.
    bool isSimple() const;

    Integer valueIn(const ir::Kernel& kernel, const ir::Configuration& configuration) const;
    ir::Expr expression() const;
    std::string text(const ir::Kernel& kernel, const ir::Launch& launch) const;

private:
    std::map<Product, Integer> coefficients; ///< None is 0.
};

ir::Expr combine(ir::Expr::Kind kind, ir::Expr left, ir::Expr right);

/// What the facts make of each unknown: after `--local 64 --global 'rows * 64'`, the number of groups is `rows`.
class KnownValues {
public:
    KnownValues(const ir::Kernel& kernel, const ir::Launch& launch);

    Formula operator[](Unknown unknown) const;

    /// How many of these scalars have no one value.
    std::size_t countOpen(const std::set<std::uint32_t>& scalars) const;

    /// Nothing if it is no polynomial.
    std::optional<Formula> of(const ir::Expr& expression) const;

    /// With OpenCL's number of groups times their size written as the global size.
    Formula tidy(const Formula& formula) const;

private:
    void learn(const ir::Expr& condition);
    void define(Unknown unknown, const std::optional<Formula>& value);

    std::map<Unknown, Formula> values;
    bool prefersGlobalSize;
};

} // namespace gridproof::verify
