// Just enough of C's syntax to underline an access and to propose an edit: tokens, brackets and statements.
//
// Debug information gives one column for an access: the `=` of a store, or the start of a load. From the `+=` in
//
//     if (i < n) sums[i / 2] += x;
//
// `expressionAt` finds `sums[i / 2]`, and `enclosing` the assignment, the `if` and the function's body. Macros are
// plain words here. A wrong guess costs no more than a short underline, or an edit that then fails its verification.
#pragma once

#include "frontend/frontend.h"
#include "report/source_file.h"

#include <map>

namespace gridproof::verify {

using TokenIndex = std::size_t;

/// Both ends belong to it.
struct TokenRange {
    TokenIndex first = 0, last = 0;

    bool contains(TokenIndex token) const { return first <= token && token <= last; }
    TokenRange inner() const { return {first + 1, last - 1}; }
    bool operator==(const TokenRange&) const = default;
};

struct Statement {
    enum class Kind { Simple, Block, If, Loop, Switch };

    Kind kind = Kind::Simple;
    TokenRange range;
    std::optional<TokenRange> header; ///< Between the parentheses after `if`, `for`, `while` or `switch`.
};

/// A read-modify-write of one place: `x++`, `x += y`, `x = max(x, y)`.
struct Update {
    TokenRange whole, target;
    std::string operation; ///< "+", "max"; empty if it has no such simple form.
    std::string operand;
};

class Syntax {
public:
    explicit Syntax(report::SourceFile file);

    const report::SourceFile& file() const { return source; }

    /// Empty before the first token and after the last.
    std::string_view operator[](TokenIndex token) const;
    std::size_t beginOf(TokenIndex token) const { return tokens[token].begin; }
    std::size_t endOf(TokenIndex token) const { return tokens[token].end; }
    std::string_view text(TokenRange range) const;
    /// The tokens alone, whatever the spacing and the comments.
    std::string spelling(TokenRange range) const;
    std::optional<TokenIndex> find(TokenRange range, std::string_view token) const;

    bool isName(TokenIndex token) const;
    bool isAssignment(TokenIndex token) const;
    /// The other bracket of a pair, and any other token itself.
    TokenIndex partner(TokenIndex token) const { return token < tokens.size() ? tokens[token].partner : token; }
    /// The tokens of `range` that are inside none of its brackets.
    std::vector<TokenIndex> topLevel(TokenRange range) const;

    std::optional<TokenIndex> tokenAt(const Position& position) const;
    std::optional<TokenRange> tokensOfLine(unsigned line) const;

    /// The place that is read or written, or the call that is made.
    TokenRange expressionAt(TokenIndex token) const;
    /// The subscript of `a[i]`.
    std::optional<TokenRange> subscriptOf(TokenRange expression) const;
    std::optional<Update> updateAt(TokenIndex token) const;

    /// From the body of the function inwards.
    std::vector<Statement> enclosing(TokenIndex token) const;
    std::vector<Statement> children(const Statement& parent) const;

    /// With the expression marked.
    report::Excerpt excerpt(const Position& position) const;

private:
    struct Token {
        std::size_t begin, end;
        TokenIndex partner;
    };

    bool endsOperand(TokenIndex token) const;
    TokenIndex startOfOperand(TokenIndex last) const;
    TokenIndex endOfOperand(TokenIndex first) const;
    Statement statementAt(TokenIndex first) const;
    Update assignmentOf(TokenRange statement, TokenIndex sign) const;

    report::SourceFile source;
    std::vector<Token> tokens;
};

/// The files of one source, each read when it is first needed.
class SourceTexts {
public:
    explicit SourceTexts(const frontend::Source& source) : source(source) {}

    const Syntax& operator[](const std::string& path);
    const Syntax& main() { return (*this)[source.path]; }

private:
    const frontend::Source& source;
    std::map<std::string, Syntax> files;
};

} // namespace gridproof::verify
