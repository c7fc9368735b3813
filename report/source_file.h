// A user's file as reports show it.
//
// Compilers count columns in bytes of whatever encoding the file has. Reports count characters and hold only valid
// UTF-8, so that a file gives the same positions with CRLF, a byte-order mark or Latin-1 comments as without.
#pragma once

#include "report/result.h"

namespace gridproof::report {

/// Valid UTF-8 with no control character but tab and newline: safe on a terminal and in XML.
std::string printable(std::string_view bytes);

/// The number of characters in valid UTF-8.
unsigned countCharacters(std::string_view text);

class SourceFile {
public:
    SourceFile(std::string path, std::string bytes);

    /// Has no text if `path` is no readable file.
    static SourceFile read(const std::string& path);

    const std::string& path() const { return filePath; }
    const std::string& text() const { return bytes; } ///< Without a byte-order mark.
    unsigned lineCount() const { return lineStarts.size(); }

    /// Without its line ending. Empty if there is no such line.
    std::string_view line(unsigned number) const;

    /// The offset into `text` of a line and a byte column, or of the line's first word if the column is 0.
    std::size_t offsetOf(const Position& position) const;
    unsigned lineOf(std::size_t offset) const;

    /// The line that holds offset `begin`, marked from there up to `end`.
    Excerpt excerpt(std::size_t begin, std::size_t end) const;

    /// With one character marked.
    Excerpt excerpt(const Position& position) const;

    Listing listing(unsigned firstLine, unsigned lastLine) const;

private:
    std::string filePath;
    std::string bytes;
    std::vector<std::size_t> lineStarts;
};

} // namespace gridproof::report
