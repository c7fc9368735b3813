#include "support/spelling.h"

#include <algorithm>
#include <cctype>
#include <numeric>

namespace gridproof {

std::size_t editDistance(std::string_view first, std::string_view second) {
    const auto same = [&](std::size_t i, std::size_t j) {
        return std::tolower(static_cast<unsigned char>(first[i - 1])) ==
               std::tolower(static_cast<unsigned char>(second[j - 1]));
    };
    std::vector<std::size_t> row(second.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    std::vector<std::size_t> above = row, twoAbove = row;
    for (std::size_t i = 1; i <= first.size(); ++i) {
        twoAbove.swap(above);
        above.swap(row);
        row[0] = i;
        for (std::size_t j = 1; j <= second.size(); ++j) {
            row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (same(i, j) ? 0 : 1)});
            if (i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j))
                row[j] = std::min(row[j], twoAbove[j - 2] + 1);
        }
    }
    return row.back();
}

std::string didYouMean(std::string_view name, const std::vector<std::string>& candidates) {
    std::string suggestion;
    std::size_t best = (name.size() + 2) / 3 + 1;
    for (const std::string& candidate : candidates) {
        if (const std::size_t distance = editDistance(name, candidate); distance < best) {
            best = distance;
            suggestion = "; did you mean `" + candidate + "`?";
        }
    }
    return suggestion;
}

} // namespace gridproof
