// From the expression of a fact to a term.
#pragma once

#include "encoder/launch_terms.h"

namespace gridproof::encoder {

class LaunchTerms::Translator {
public:
    /// `every` stands for `_`.
    explicit Translator(LaunchTerms& launch, Term every = {})
        : defined(launch.pool_.truth(true)), inside(defined), launch_(launch), every_(every), path_(defined) {}

    Term number(const ir::Expr& expr);
    Term condition(const ir::Expr& expr) { return !isZero(number(expr)); }

    Term defined;   ///< No division by zero and no bad shift.
    Term inside;    ///< Every element read is inside its buffer.
    Terms elements; ///< The calls that stand for them.

private:
    Term under(Term condition, const ir::Expr& expr);
    Term element(const ir::Expr& expr);
    Term binary(ir::Expr::Kind kind, Term a, Term b);

    LaunchTerms& launch_;
    Term every_;
    Term path_;
};

} // namespace gridproof::encoder
