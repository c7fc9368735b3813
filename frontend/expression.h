// Reads the expressions of launch facts. Clang expands the macros and evaluates whatever is a constant of the source.
// The operators are read here, because they are exact and C's are not:
//
//     idx[_] < TILE * n      Lt(Element(idx, Every * 4), Mul(16, Scalar n))
#pragma once

#include "frontend/scope.h"
#include "ir/launch.h"

#include <string_view>

namespace gridproof::frontend {

/// What the facts of one launch can name.
struct Names {
    const Scope& scope;
    const std::vector<Shape>& parameters;
    const ir::Kernel& kernel;
    const std::vector<std::string>& lets;
};

/// Every function throws InputError at the offending token, and UnknownName with the near name.
ir::Expr readInteger(const Names& names, const specs::Text& text);
ir::Expr readCondition(const Names& names, const specs::Text& text);

/// That the argument, field or element in `binding.name` has the value. A float has exactly the constant's bits.
ir::Expr readBinding(const Names& names, const specs::Binding& binding);

/// The pointer argument, if the binding sets one to null.
std::optional<ir::ObjectId> readNullBinding(const Names& names, const specs::Binding& binding);

/// A pointer or image argument, one inside an argument, or a variable of the program.
ir::ObjectId readObject(const Names& names, const specs::Text& text);

} // namespace gridproof::frontend
