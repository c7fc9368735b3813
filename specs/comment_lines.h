// Finds the comments of C or C++ source, without preprocessing it.
#pragma once

#include <string_view>
#include <vector>

namespace gridproof::specs {

/// One line of one comment, without the marks and spaces that open it.
struct CommentLine {
    std::string_view text;
    unsigned line = 0, column = 0;
    unsigned block = 0; ///< Numbers the block comments from 1, and is 0 in a line comment.
};

struct CommentLines {
    std::vector<CommentLine> comments; ///< None is blank.
    std::vector<unsigned> codeLines;   ///< Ascending.
};

CommentLines findComments(std::string_view source);

} // namespace gridproof::specs
