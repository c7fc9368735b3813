// The names that a kernel sees, for text that is not in its file: macros, types, constants and template parameters.
// Each question runs the live preprocessor or parser over a few tokens.
#pragma once

#include "frontend/shape.h"
#include "specs/launch_spec.h"
#include "support/integer.h"

namespace clang {
class FunctionDecl;
}

namespace gridproof::frontend {

class Parse;

struct Token {
    enum class Kind : std::uint8_t { Identifier, Keyword, Literal, Punctuation, End };

    Kind kind = Kind::End;
    std::string text;
    Position position; ///< Of the macro, if it came from one.
};

using Number = std::variant<Integer, double>;

class Scope {
public:
    Scope(const Parse& file, clang::FunctionDecl& function) : parse(file), kernel(function) {}

    /// With macros as they stand at the kernel, other than those with a `reserved` name. The last token is End.
    std::vector<Token> expand(const specs::Text& text, const std::vector<std::string>& reserved) const;

    /// These take code with no macros, and give nothing if it is not what they ask for.
    std::optional<Number> constant(const std::string& code) const;
    std::optional<Shape> type(const std::string& code) const;
    std::optional<Shape> variable(const std::string& code) const;

    /// The user's own macros, constants and template parameters, to suggest from.
    std::vector<std::string> names() const;

    /// For the scope of a kernel template: the instantiation for `arguments`, "<float, 256>", which is made if need be.
    /// Null if they do not fit.
    clang::FunctionDecl* instantiate(const std::string& arguments) const;

private:
    const Parse& parse;
    clang::FunctionDecl& kernel;
};

} // namespace gridproof::frontend
