#include "report/source_file.h"

#include "support/files.h"

#include <llvm/Support/JSON.h>

#include <algorithm>

namespace gridproof::report {

std::string printable(std::string_view bytes) {
    std::string text = llvm::json::isUTF8(bytes) ? std::string(bytes) : llvm::json::fixUTF8(bytes);
    std::ranges::replace_if(
        text, [](unsigned char c) { return (c < ' ' && c != '\t' && c != '\n') || c == 0x7f; }, ' ');
    return text;
}

unsigned countCharacters(std::string_view text) {
    return std::ranges::count_if(text, [](unsigned char c) { return (c & 0xc0) != 0x80; });
}

SourceFile::SourceFile(std::string path, std::string contents) : filePath(std::move(path)), bytes(std::move(contents)) {
    constexpr std::string_view byteOrderMark = "\xef\xbb\xbf";
    if (bytes.starts_with(byteOrderMark))
        bytes.erase(0, byteOrderMark.size());
    for (std::size_t start = 0; start < bytes.size();) {
        lineStarts.push_back(start);
        const std::size_t end = std::min(bytes.find_first_of("\r\n", start), bytes.size());
        start = end + (bytes.compare(end, 2, "\r\n") == 0 ? 2 : 1);
    }
}

SourceFile SourceFile::read(const std::string& path) {
    try {
        return {path, readFile(path)};
    } catch (const InputError&) {
        return {path, ""};
    }
}

std::string_view SourceFile::line(unsigned number) const {
    if (number == 0 || number > lineCount())
        return {};
    const std::string_view rest = std::string_view(bytes).substr(lineStarts[number - 1]);
    return rest.substr(0, rest.find_first_of("\r\n"));
}

std::size_t SourceFile::offsetOf(const Position& position) const {
    if (position.line == 0 || position.line > lineCount())
        return bytes.size();
    const std::string_view whole = line(position.line);
    const std::size_t column = position.column != 0 ? position.column - 1 : whole.find_first_not_of(" \t");
    return lineStarts[position.line - 1] + std::min(column, whole.size());
}

unsigned SourceFile::lineOf(std::size_t offset) const {
    return std::ranges::upper_bound(lineStarts, offset) - lineStarts.begin();
}

Excerpt SourceFile::excerpt(std::size_t begin, std::size_t end) const {
    const unsigned number = lineOf(begin);
    const std::string_view whole = line(number);
    const std::size_t start = lineStarts[number - 1];
    const std::size_t from = std::min(begin - start, whole.size());
    std::size_t to = std::min(end - start, whole.size());
    while (to < whole.size() && (whole[to] & 0xc0) == 0x80)
        ++to;

    Excerpt excerpt;
    excerpt.line = printable(whole.substr(0, from));
    excerpt.position = {filePath, number, countCharacters(excerpt.line) + 1};
    excerpt.begin = excerpt.line.size();
    excerpt.line += printable(whole.substr(from, to - from));
    excerpt.end = excerpt.line.size();
    excerpt.line += printable(whole.substr(to));
    return excerpt;
}

Excerpt SourceFile::excerpt(const Position& position) const {
    if (line(position.line).empty())
        return {position};
    const std::size_t offset = offsetOf(position);
    return excerpt(offset, offset + 1);
}

Listing SourceFile::listing(unsigned firstLine, unsigned lastLine) const {
    Listing listing{filePath, firstLine};
    for (unsigned number = firstLine; number <= std::min(lastLine, lineCount()); ++number)
        listing.lines.push_back(printable(line(number)));
    return listing;
}

} // namespace gridproof::report
