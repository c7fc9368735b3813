#include "specs/comment_lines.h"

#include "specs/text.h"

#include <algorithm>

namespace gridproof::specs {
namespace {

class Scanner {
public:
    explicit Scanner(std::string_view text) : source(text) {}

    CommentLines run() {
        if (source.starts_with("\xEF\xBB\xBF"))
            lineStart = at = 3;
        while (at < source.size()) {
            if (isSpace(source[at]))
                moveTo(at + 1);
            else if (rest().starts_with("//"))
                comment(endOfLine(), 0);
            else if (rest().starts_with("/*"))
                blockComment();
            else
                token();
        }
        return std::move(found);
    }

private:
    std::string_view rest() const { return source.substr(at); }

    std::size_t endOfLine() const {
        return std::find_if(source.begin() + at, source.end(), [](char c) { return c == '\n' || c == '\r'; }) -
               source.begin();
    }

    std::size_t after(std::string_view closing, std::size_t from) const {
        const std::size_t start = source.find(closing, from);
        return start == std::string_view::npos ? source.size() : start + closing.size();
    }

    void moveTo(std::size_t end) {
        for (end = std::min(end, source.size()); at < end; ++at) {
            if (source[at] == '\n' || (source[at] == '\r' && !rest().starts_with("\r\n"))) {
                ++line;
                lineStart = at + 1;
            }
        }
    }

    void comment(std::size_t end, unsigned block) {
        const std::size_t skipped = source.substr(at, end - at).find_first_not_of("/*!< \t");
        if (skipped != std::string_view::npos)
            found.comments.push_back({source.substr(at + skipped, end - at - skipped), line,
                                      static_cast<unsigned>(at + skipped - lineStart + 1), block});
        moveTo(end);
    }

    void blockComment() {
        const std::size_t end = std::min(source.find("*/", at + 2), source.size());
        ++blocks;
        while (at < end) {
            comment(std::min(source.substr(0, end).find_first_of("\r\n", at), end), blocks);
            moveTo(std::min(at + 1, end));
        }
        moveTo(end + 2);
    }

    void token() {
        if (found.codeLines.empty() || found.codeLines.back() != line)
            found.codeLines.push_back(line);
        const char first = source[at];
        if (first == '"' || first == '\'')
            literal(first);
        else if (isWordCharacter(first))
            word();
        else
            ++at;
    }

    /// One that is not closed ends with its line, as an apostrophe in an `#error` does.
    void literal(char quote) {
        for (++at; at < source.size() && source[at] != '\n' && source[at] != '\r';) {
            const char c = source[at];
            moveTo(at + (c != '\\' ? 1 : rest().starts_with("\\\r\n") ? 3 : 2));
            if (c == quote)
                return;
        }
    }

    void word() {
        const std::size_t start = at;
        while (at < source.size() && (isWordCharacter(source[at]) || (source[at] == '\'' && isDigit(source[start]))))
            ++at;
        const std::string_view prefix = source.substr(start, at - start);
        const std::size_t open = rest().substr(0, 18).find('(');
        if (rest().starts_with('"') && open != std::string_view::npos &&
            (prefix == "R" || prefix == "u8R" || prefix == "uR" || prefix == "UR" || prefix == "LR"))
            moveTo(after(")" + std::string(rest().substr(1, open - 1)) + "\"", at + open));
    }

    std::string_view source;
    std::size_t at = 0, lineStart = 0;
    unsigned line = 1, blocks = 0;
    CommentLines found;
};

} // namespace

CommentLines findComments(std::string_view source) { return Scanner(source).run(); }

} // namespace gridproof::specs
