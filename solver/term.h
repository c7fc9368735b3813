// Terms: immutable, shared, and simplified as they are built, so that equal terms are one pointer.
//
// A number is a polynomial over atoms, in exact arithmetic, and knows a range that holds it. Machine arithmetic enters
// only through `wrap`, which vanishes when the range shows that it changes nothing:
//
//     x in [0, 255]:   wrap(4 * x + 1, 32, true)  is  4 * x + 1
//                      modulo(4 * x + 1, 8)       is  4 * modulo(x, 2) + 1
//
// A condition is in negation normal form over `t >= 0` and `t == 0`.
#pragma once

#include "solver/range.h"

#include <deque>
#include <functional>
#include <span>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

namespace gridproof::solver {

enum class Kind : std::uint8_t {
    Constant,
    Sum,     ///< value + the operands, each times its coefficient. Operands are products or atoms.
    Product, ///< Of two or more atoms.
    // Atoms.
    Variable,
    Apply,    ///< An unknown function of the operands.
    Quotient, ///< (t, d), rounded down. 0 if d <= 0.
    Modulo,   ///< (t, d): the number in [value, value + d) that is congruent to t. t itself if d <= 0.
    Power,    ///< 2 to the operand, which is first clamped to [0, 64].
    BitAnd,   ///< Of two's complement numbers.
    Popcount, ///< Of the low 64 bits.
    Choose,   ///< (condition, then, else)
    // Conditions.
    Truth, ///< `value` is 0 or 1.
    NonNegative,
    Zero,
    NonZero,
    All,
    Any,
};

struct Node;
class Pool;
class Context;

/// A bit set that a term inherits from its variables. The encoder uses it to say what a value may vary with.
using Tags = std::uint8_t;

class Term {
public:
    Term() = default;
    explicit Term(const Node* node) : node_(node) {}

    const Node* operator->() const { return node_; }
    const Node& operator*() const { return *node_; }
    explicit operator bool() const { return node_ != nullptr; }
    bool isEmpty() const { return node_ == nullptr; }
    bool operator==(const Term&) const = default;
    Term operator[](std::size_t operand) const;

    bool is(Kind kind) const;
    bool isConstant() const { return is(Kind::Constant); }
    bool isConstant(Integer value) const;
    bool isTrue() const;
    bool isFalse() const;
    bool isCondition() const;
    /// A constant of the same pool.
    Term constant(Integer value) const;

private:
    const Node* node_ = nullptr;
};

struct Node {
    Kind kind = Kind::Constant;
    Tags tags = 0;
    std::uint32_t symbol = 0; ///< Of a Variable or an Apply.
    Integer value = 0;
    std::vector<Term> operands;
    std::vector<Integer> coefficients;

    mutable Range range;    ///< May be narrowed by whoever knows better.
    std::uint32_t id = 0;   ///< In order of creation, which makes every order of terms repeatable.
    std::uint32_t size = 1; ///< As a tree, saturated, with each Apply as a leaf.
    std::size_t hash = 0;
    Pool* pool = nullptr;
    mutable Term negation;
    mutable Term ordering; ///< Of a choice, once asked for: how it compares with its branches.
};

inline Term Term::operator[](std::size_t operand) const { return node_->operands[operand]; }
inline bool Term::is(Kind kind) const { return node_->kind == kind; }
inline bool Term::isConstant(Integer value) const { return isConstant() && node_->value == value; }
inline bool Term::isTrue() const { return is(Kind::Truth) && node_->value == 1; }
inline bool Term::isFalse() const { return is(Kind::Truth) && node_->value == 0; }
inline bool Term::isCondition() const { return node_->kind >= Kind::Truth; }

struct TermHash {
    std::size_t operator()(Term term) const { return term->id; }
};
struct TermOrder {
    bool operator()(Term a, Term b) const { return a->id < b->id; }
};
template <typename T>
using TermMap = std::unordered_map<Term, T, TermHash>;
using TermSet = std::unordered_set<Term, TermHash>;
using Terms = std::vector<Term>;

using Symbol = std::uint32_t;

/// Owns terms. They live as long as it does.
class Pool {
public:
    Pool() = default;
    Pool(const Pool&) = delete;
    Pool& operator=(const Pool&) = delete;

    Term constant(Integer value);
    Term truth(bool value);
    /// A new variable, or the constant if the range is one point.
    Term variable(std::string name, Range range, Tags tags = 0);
    Symbol function(std::string name, Range range);
    Term apply(Symbol function, Terms arguments);
    Term all(const Terms& conditions) { return junction(Kind::All, conditions); }
    Term any(const Terms& conditions) { return junction(Kind::Any, conditions); }
    const std::string& name(Symbol symbol) const { return symbols_[symbol].name; }

    /// The shared copy of a node that is already in normal form.
    Term intern(Node node);

private:
    Term junction(Kind kind, const Terms& conditions);

    struct SymbolInfo {
        std::string name;
        Range range;
    };
    struct NodeHash {
        std::size_t operator()(const Node* node) const { return node->hash; }
    };
    struct NodeEqual {
        bool operator()(const Node* a, const Node* b) const;
    };

    std::deque<Node> nodes_;
    std::unordered_set<const Node*, NodeHash, NodeEqual> shared_;
    std::vector<SymbolInfo> symbols_;
};

Term operator+(Term a, Term b);
Term operator-(Term a, Term b);
Term operator*(Term a, Term b);
Term operator+(Term a, Integer b);
Term operator*(Term a, Integer b);
inline Term operator-(Term a, Integer b) { return a + -b; }
inline Term operator-(Term a) { return a * -1; }

// Where a context is given, the result equals the exact one wherever the context holds.
Term quotient(Term value, Term divisor, const Context* context = nullptr);
/// `low` is 0 unless the divisor is a constant.
Term modulo(Term value, Term divisor, const Context* context = nullptr, Integer low = 0);
inline Term quotient(Term value, Integer divisor) { return quotient(value, value.constant(divisor)); }
inline Term modulo(Term value, Integer divisor) { return modulo(value, value.constant(divisor)); }
Term wrap(Term value, unsigned width, bool isSigned, const Context* context = nullptr);
/// The simplest term that is congruent to `value`.
Term congruent(Term value, Integer modulus);
/// For a Modulo (t, d), the q that makes it t - q * d.
Term periodsIn(Term remainder);
/// Rewrites t - d * quotient(t, d) as modulo(t, d), whose range is known.
Term recogniseRemainder(Term value, const Context* context = nullptr);
/// Division and remainder as in C. The divisor is not 0.
Term truncatedQuotient(Term value, Term divisor, const Context* context = nullptr);
Term truncatedRemainder(Term value, Term divisor, const Context* context = nullptr);

Term power(Term exponent);
Term bitAnd(Term a, Term b, const Context* context = nullptr);
Term bitOr(Term a, Term b, const Context* context = nullptr);
Term bitXor(Term a, Term b, const Context* context = nullptr);
Term popcount(Term value);

/// For numbers and for conditions.
Term choose(Term condition, Term then, Term otherwise);
/// 1 or 0.
Term indicator(Term condition);
Term minimum(Term a, Term b);
Term maximum(Term a, Term b);

Term nonNegative(Term value);
Term isZero(Term value);
/// `!condition` is a condition too. It cannot be tested, so that it is never mistaken for `isEmpty()`.
struct Negation : Term {
    explicit operator bool() const = delete;
};
Negation operator!(Term condition);
Term operator&(Term a, Term b);
Term operator|(Term a, Term b);
inline Term implies(Term a, Term b) { return (!a) | b; }
inline Term equal(Term a, Term b) { return isZero(a - b); }
inline Term equal(Term a, Integer b) { return isZero(a - b); }
inline Term operator>=(Term a, Term b) { return nonNegative(a - b); }
inline Term operator<=(Term a, Term b) { return b >= a; }
inline Term operator>(Term a, Term b) { return nonNegative(a - b - 1); }
inline Term operator<(Term a, Term b) { return b > a; }
inline Term operator>=(Term a, Integer b) { return nonNegative(a - b); }
inline Term operator<=(Term a, Integer b) { return nonNegative(-a + b); }
inline Term operator>(Term a, Integer b) { return a >= b + 1; }
inline Term operator<(Term a, Integer b) { return a <= b - 1; }
Term within(Term value, Range range);
/// The operands of an All, or else the condition alone.
Terms conjuncts(Term condition);

/// The range of an atom or a product, from those of its operands.
Range combineRanges(const Node& node, const std::function<Range(Term)>& rangeOf);
/// The term's own range, or the tighter one that a context gives it.
Range rangeOf(Term term, const Context* context);

std::string toString(Term term);

} // namespace gridproof::solver
