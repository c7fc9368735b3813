// Terms as text, for `--dump`.
#include "solver/polynomial.h"

#include <map>

namespace gridproof::solver {
namespace {

constexpr int deepest = 9;

std::string print(Term term, int depth);

std::string join(Term term, const std::string& separator, int depth) {
    std::string text;
    for (const Term operand : term->operands)
        text += (text.empty() ? "" : separator) + print(operand, depth);
    return text;
}

std::string printSum(Term term, int depth) {
    std::string text;
    const auto append = [&text](Integer number, const std::string& factor) {
        text += number < 0 ? (text.empty() ? "-" : " - ") : (text.empty() ? "" : " + ");
        if (magnitude(number) != 1 || factor.empty())
            text += gridproof::toString(magnitude(number)) + (factor.empty() ? "" : "*");
        text += factor;
    };
    for (const auto& [monomial, coefficient] : Polynomial(term).parts)
        append(coefficient, print(monomial, depth));
    if (term->value != 0)
        append(term->value, "");
    return text;
}

std::string print(Term term, int depth) {
    static const std::map<Kind, std::string> functions{{Kind::Quotient, "div"},      {Kind::Modulo, "mod"},
                                                       {Kind::Power, "pow2"},        {Kind::BitAnd, "and"},
                                                       {Kind::Popcount, "popcount"}, {Kind::Choose, "if"}};
    if (depth > deepest && !term->operands.empty())
        return "#" + std::to_string(term->id);
    switch (term->kind) {
    case Kind::Constant: return gridproof::toString(term->value);
    case Kind::Truth: return term.isTrue() ? "true" : "false";
    case Kind::Variable: return term->pool->name(term->symbol);
    case Kind::Apply: return term->pool->name(term->symbol) + "(" + join(term, ", ", depth + 4) + ")";
    case Kind::Sum: return printSum(term, depth);
    case Kind::Product: return join(term, "*", depth);
    case Kind::NonNegative: return print(term[0], depth) + " >= 0";
    case Kind::Zero: return print(term[0], depth) + " == 0";
    case Kind::NonZero: return print(term[0], depth) + " != 0";
    case Kind::All: return "(" + join(term, " && ", depth + 1) + ")";
    case Kind::Any: return "(" + join(term, " || ", depth + 1) + ")";
    default:
        return (term->value != 0 ? "signed_" : "") + functions.at(term->kind) + "(" + join(term, ", ", depth + 1) + ")";
    }
}

} // namespace

std::string toString(Term term) { return print(term, 0); }

} // namespace gridproof::solver
