#include "verify/explain/syntax.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>

namespace gridproof::verify {
namespace {

using Words = std::initializer_list<std::string_view>;

bool isOneOf(std::string_view token, Words words) { return llvm::is_contained(words, token); }

bool isWordCharacter(char c) { return llvm::isAlnum(c) || c == '_' || !llvm::isASCII(c); }

/// The length of the line that starts `text`, with those that backslashes join to it.
std::size_t logicalLine(std::string_view text) {
    std::size_t end = text.find_first_of("\r\n");
    while (end != std::string_view::npos && text[end - 1] == '\\')
        end = text.find_first_of("\r\n", end + (text.substr(end, 2) == "\r\n" ? 2 : 1));
    return std::min(end, text.size());
}

/// The length of the space, comment or directive that starts `text`; 0 if a token does.
std::size_t gapLength(std::string_view text) {
    if (text.starts_with("//") || text.starts_with('#'))
        return logicalLine(text);
    if (text.starts_with("/*"))
        return std::min(text.find("*/", 2), text.size() - 2) + 2;
    return llvm::isSpace(text.front()) ? 1 : 0;
}

std::size_t tokenLength(std::string_view text) {
    if (llvm::isDigit(text.front()))
        return std::ranges::find_if(text, [](char c) { return !isWordCharacter(c) && c != '.' && c != '\''; }) -
               text.begin();
    if (isWordCharacter(text.front()))
        return std::ranges::find_if_not(text, isWordCharacter) - text.begin();
    if (text.front() == '"' || text.front() == '\'') {
        std::size_t end = 1;
        while (end < text.size() && text[end] != text.front() && text[end] != '\n')
            end += text[end] == '\\' ? 2 : 1;
        return std::min(end + 1, text.size());
    }
    for (const std::string_view sign : {"<<=", ">>=", "++", "--", "->", "::", "<<", ">>", "&&", "||"})
        if (text.starts_with(sign))
            return sign.size();
    return text.substr(1, 1) == "=" && llvm::StringRef("+-*/%&|^<>=!").contains(text.front()) ? 2 : 1;
}

bool isStep(std::string_view token) { return token == "++" || token == "--"; }
bool joinsNames(std::string_view token) { return isOneOf(token, {".", "->", "::"}); }
bool hasHeader(std::string_view keyword) { return isOneOf(keyword, {"if", "for", "while", "switch", "constexpr"}); }

} // namespace

Syntax::Syntax(report::SourceFile file) : source(std::move(file)) {
    const std::string_view whole = source.text();
    std::vector<TokenIndex> open;
    for (std::size_t at = 0; at < whole.size();) {
        if (const std::size_t gap = gapLength(whole.substr(at)); gap != 0) {
            at += gap;
            continue;
        }
        const TokenIndex index = tokens.size();
        tokens.push_back({at, at + tokenLength(whole.substr(at)), index});
        at = tokens.back().end;
        if (isOneOf((*this)[index], {"(", "[", "{"})) {
            open.push_back(index);
        } else if (isOneOf((*this)[index], {")", "]", "}"}) && !open.empty()) {
            std::swap(tokens[open.back()].partner, tokens[index].partner);
            open.pop_back();
        }
    }
}

std::string_view Syntax::operator[](TokenIndex token) const { return text({token, token}); }

std::string_view Syntax::text(TokenRange range) const {
    if (range.first > range.last || range.last >= tokens.size())
        return {};
    return std::string_view(source.text()).substr(beginOf(range.first), endOf(range.last) - beginOf(range.first));
}

std::string Syntax::spelling(TokenRange range) const {
    std::string joined = " ";
    for (TokenIndex token = range.first; token <= range.last && token < tokens.size(); ++token)
        (joined += (*this)[token]) += ' ';
    return joined;
}

std::optional<TokenIndex> Syntax::find(TokenRange range, std::string_view wanted) const {
    for (TokenIndex token = range.first; token <= range.last && token < tokens.size(); ++token)
        if ((*this)[token] == wanted)
            return token;
    return std::nullopt;
}

bool Syntax::isName(TokenIndex token) const {
    const std::string_view word = (*this)[token];
    return !word.empty() && isWordCharacter(word.front()) && !llvm::isDigit(word.front()) && !hasHeader(word) &&
           !isOneOf(word, {"else", "do", "return"});
}

bool Syntax::isAssignment(TokenIndex token) const {
    return (*this)[token].ends_with('=') && !isOneOf((*this)[token], {"==", "!=", "<=", ">="});
}

std::vector<TokenIndex> Syntax::topLevel(TokenRange range) const {
    std::vector<TokenIndex> found;
    for (TokenIndex token = range.first; token <= range.last && token < tokens.size();
         token = std::max(token, partner(token)) + 1)
        found.push_back(token);
    return found;
}

std::optional<TokenIndex> Syntax::tokenAt(const Position& position) const {
    const std::size_t offset = source.offsetOf(position);
    const auto token = std::ranges::upper_bound(tokens, offset, {}, &Token::end);
    return token != tokens.end() && token->begin <= offset ? std::optional(token - tokens.begin()) : std::nullopt;
}

std::optional<TokenRange> Syntax::tokensOfLine(unsigned line) const {
    const auto found =
        std::ranges::equal_range(tokens, line, {}, [&](const Token& token) { return source.lineOf(token.begin); });
    if (found.empty())
        return std::nullopt;
    const TokenIndex first = found.begin() - tokens.begin();
    return TokenRange{first, first + found.size() - 1};
}

bool Syntax::endsOperand(TokenIndex token) const {
    return isName(token) || (*this)[token] == "]" || ((*this)[token] == ")" && !hasHeader((*this)[partner(token) - 1]));
}

TokenIndex Syntax::startOfOperand(TokenIndex last) const {
    TokenIndex first = std::min(last, partner(last));
    while (true) {
        if (joinsNames((*this)[first - 1]) && endsOperand(first - 2))
            first = partner(first - 2);
        else if (isOneOf((*this)[first], {"(", "["}) && endsOperand(first - 1))
            first = partner(first - 1);
        else
            return first;
    }
}

TokenIndex Syntax::endOfOperand(TokenIndex first) const {
    while (isOneOf((*this)[first], {"*", "&"}) && first + 1 < tokens.size())
        ++first;
    TokenIndex last = std::max(first, partner(first));
    const bool isCast = (*this)[last] == ")" && (*this)[last - 1] == "*";
    if (isCast && last + 1 < tokens.size())
        return endOfOperand(last + 1);
    while (true) {
        if (joinsNames((*this)[last + 1]) && isName(last + 2))
            last += 2;
        else if (isOneOf((*this)[last + 1], {"(", "["}) && endsOperand(last))
            last = partner(last + 1);
        else
            return last;
    }
}

TokenRange Syntax::expressionAt(TokenIndex token) const {
    const bool isPrefix = isStep((*this)[token]) && !endsOperand(token - 1);
    if (isPrefix && token + 1 < tokens.size())
        return {token + 1, endOfOperand(token + 1)};
    if (!isPrefix && isStep((*this)[token]))
        return {startOfOperand(token - 1), token - 1};
    if (isAssignment(token) && endsOperand(token - 1)) {
        TokenIndex first = startOfOperand(token - 1);
        if ((*this)[first - 1] == "&" && (*this)[first - 2] == ")")
            --first;
        if ((*this)[first - 1] == ")" && (*this)[partner(first - 1) - 1] == "*")
            first = partner(first - 1);
        while ((*this)[first - 1] == "*")
            --first;
        return {first, token - 1};
    }
    if ((*this)[token] == "{")
        return {token, token};
    return {isName(token) ? startOfOperand(token) : token, endOfOperand(token)};
}

std::optional<TokenRange> Syntax::subscriptOf(TokenRange expression) const {
    const std::optional<TokenIndex> open = find(expression, "[");
    return open ? std::optional(TokenRange{*open, partner(*open)}.inner()) : std::nullopt;
}

Update Syntax::assignmentOf(TokenRange statement, TokenIndex sign) const {
    Update update{statement, {statement.first, sign - 1}};
    const TokenRange value{sign + 1, statement.last};
    const std::size_t length = sign - statement.first;
    const auto repeatsTargetAt = [&](TokenIndex at) {
        return spelling({at, at + length - 1}) == spelling(update.target);
    };
    const auto with = [&](std::string_view operation, TokenRange operand) {
        return Update{update.whole, update.target, std::string(operation), std::string(text(operand))};
    };
    if (const std::string_view compound = (*this)[sign]; compound != "=")
        return with(compound.substr(0, compound.size() - 1), value);
    if (isOneOf((*this)[value.first], {"min", "max"}) && partner(value.first + 1) == value.last &&
        repeatsTargetAt(value.first + 2) && (*this)[value.first + 2 + length] == ",")
        return with((*this)[value.first], {value.first + 3 + length, value.last - 1});
    const TokenRange rest{value.first + length + 1, value.last};
    const bool bindsTighter = std::ranges::all_of(topLevel(rest), [&](TokenIndex token) {
        return isWordCharacter((*this)[token].front()) || isOneOf((*this)[token], {"(", "[", ".", "->", "*", "/"});
    });
    return repeatsTargetAt(value.first) && bindsTighter ? with((*this)[rest.first - 1], rest) : update;
}

std::optional<Update> Syntax::updateAt(TokenIndex token) const {
    const TokenRange target = expressionAt(token);
    for (const TokenIndex step : {target.last + 1, target.first - 1})
        if (isStep((*this)[step]))
            return Update{{std::min(step, target.first), std::max(step, target.last)},
                          target,
                          std::string((*this)[step].substr(1)),
                          "1"};
    const std::vector<Statement> around = enclosing(token);
    if (around.empty() || around.back().kind != Statement::Kind::Simple)
        return std::nullopt;
    const TokenRange statement{around.back().range.first, around.back().range.last - 1};
    const TokenIndex sign = statement.first + (target.last - target.first) + 1;
    if (!isAssignment(sign) || spelling({statement.first, sign - 1}) != spelling(target))
        return std::nullopt;
    if ((*this)[sign] == "=" && spelling({sign + 1, statement.last}).find(spelling(target)) == std::string::npos)
        return std::nullopt;
    return assignmentOf(statement, sign);
}

Statement Syntax::statementAt(TokenIndex first) const {
    using Kind = Statement::Kind;
    const std::string_view word = (*this)[first];
    const TokenIndex final = tokens.size() - 1;
    if (first >= final)
        return {Kind::Simple, {final, final}};
    if (word == "{")
        return {Kind::Block, {first, partner(first)}};
    if (word == "do") {
        const TokenIndex open = std::min(statementAt(first + 1).range.last + 2, final);
        return {Kind::Loop, {first, std::min(partner(open) + 1, final)}, TokenRange{open, partner(open)}.inner()};
    }
    if (const TokenIndex open = first + ((*this)[first + 1] == "constexpr" ? 2 : 1);
        hasHeader(word) && (*this)[open] == "(") {
        TokenIndex last = statementAt(partner(open) + 1).range.last;
        if (word == "if" && (*this)[last + 1] == "else")
            last = statementAt(last + 2).range.last;
        const Kind kind = word == "if" ? Kind::If : word == "switch" ? Kind::Switch : Kind::Loop;
        return {kind, {first, last}, TokenRange{open, partner(open)}.inner()};
    }
    const bool isLabel = word == "case" || (*this)[first + 1] == ":";
    TokenIndex last = first;
    while (last < final && (*this)[last] != (isLabel ? ":" : ";") && (*this)[last + 1] != "}")
        last = std::max(last + 1, partner(last));
    return {Kind::Simple, {first, last}};
}

std::vector<Statement> Syntax::children(const Statement& parent) const {
    std::vector<Statement> found;
    if (parent.kind == Statement::Kind::Simple)
        return found;
    if ((*this)[parent.range.first] == "do")
        return {statementAt(parent.range.first + 1)};
    const TokenIndex end = parent.range.last + (parent.kind == Statement::Kind::Block ? 0 : 1);
    for (TokenIndex next = parent.header ? parent.header->last + 2 : parent.range.first + 1; next < end;) {
        found.push_back(statementAt((*this)[next] == "else" ? next + 1 : next));
        next = std::max(next, found.back().range.last) + 1;
    }
    return found;
}

std::vector<Statement> Syntax::enclosing(TokenIndex token) const {
    std::vector<Statement> path;
    for (TokenIndex open = 0; open < token && path.empty(); ++open)
        if ((*this)[open] == "{" && partner(open) >= token && isOneOf((*this)[open - 1], {")", "const", "noexcept"}))
            path.push_back(statementAt(open));
    while (!path.empty()) {
        const std::vector<Statement> inside = children(path.back());
        const auto next = std::ranges::find_if(inside, [&](const Statement& child) {
            return child.range.contains(token) && child.range != path.back().range;
        });
        if (next == inside.end())
            break;
        path.push_back(*next);
    }
    return path;
}

report::Excerpt Syntax::excerpt(const Position& position) const {
    const std::optional<TokenIndex> token = tokenAt(position);
    if (!token)
        return source.excerpt(position);
    TokenRange range = expressionAt(*token);
    if (source.lineOf(beginOf(range.first)) != position.line)
        range = {*token, *token};
    return source.excerpt(beginOf(range.first), endOf(range.last));
}

const Syntax& SourceTexts::operator[](const std::string& path) {
    if (const auto known = files.find(path); known != files.end())
        return known->second;
    const bool standsIn = source.text && path == source.path;
    return files.emplace(path, standsIn ? report::SourceFile(path, *source.text) : report::SourceFile::read(path))
        .first->second;
}

} // namespace gridproof::verify
