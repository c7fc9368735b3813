#include "specs/text.h"

#include <algorithm>

namespace gridproof::specs {

std::string_view leadingIdentifier(std::string_view text) {
    if (text.empty() || isDigit(text[0]))
        return {};
    return {text.begin(), std::ranges::find_if_not(text, isWordCharacter)};
}

Position positionAfter(Position from, std::string_view passed) {
    if (from.line == 0)
        return from;
    for (const char c : passed) {
        from.line += c == '\n' ? 1 : 0;
        from.column = c == '\n' ? 1 : from.column + 1;
    }
    return from;
}

Text slice(const Text& whole, std::size_t begin, std::size_t end) {
    const std::string_view text = whole.text;
    end = std::min(end, text.size());
    begin = std::min(begin, end);
    while (begin < end && isSpace(text[begin]))
        ++begin;
    while (begin < end && isSpace(text[end - 1]))
        --end;
    return {std::string(text.substr(begin, end - begin)), positionAfter(whole.position, text.substr(0, begin))};
}

std::size_t findOutsideBrackets(std::string_view text, std::string_view wanted, std::size_t from) {
    int depth = 0;
    char quote = 0;
    for (std::size_t at = from; at < text.size(); ++at) {
        const char c = text[at];
        if (quote != 0) {
            at += c == '\\' ? 1 : 0;
            quote = c == quote ? '\0' : quote;
        } else if (depth == 0 && wanted.find(c) != std::string_view::npos) {
            return at;
        } else if (c == '"' || (c == '\'' && (at == 0 || !isWordCharacter(text[at - 1])))) {
            quote = c;
        } else {
            depth += (c == '(' || c == '[' || c == '{') - (c == ')' || c == ']' || c == '}');
        }
    }
    return std::string_view::npos;
}

std::vector<Text> splitAtCommas(const Text& whole) {
    std::vector<Text> parts;
    if (std::ranges::all_of(whole.text, isSpace))
        return parts;
    Position position = whole.position;
    for (std::size_t begin = 0; begin <= whole.text.size();) {
        const std::size_t end = std::min(findOutsideBrackets(whole.text, ",", begin), whole.text.size());
        parts.push_back(slice({whole.text.substr(begin, end - begin), position}, 0));
        position = positionAfter(position, std::string_view(whole.text).substr(begin, end + 1 - begin));
        begin = end + 1;
    }
    return parts;
}

Text unquoted(const Text& text) {
    const bool quoted = text.text.size() >= 2 && text.text.front() == '"' && text.text.back() == '"';
    return quoted ? slice(text, 1, text.text.size() - 1) : text;
}

std::string withoutSpaces(std::string text) {
    std::erase_if(text, isSpace);
    return text;
}

} // namespace gridproof::specs
