#include "report/result.h"

#include "support/files.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <filesystem>
#include <map>

namespace gridproof::report {
namespace {

/// "block_scan-bounds-31"
std::string folderName(const Result& result, const Finding& finding) {
    constexpr std::size_t longestName = 80;
    std::string kernel = result.kernel.substr(0, longestName);
    std::ranges::replace_if(kernel, [](char c) { return !llvm::isAlnum(c); }, '_');
    return fmt::format("{}-{}-{}", kernel, name(finding.kind), finding.sites.front().source.position.line);
}

} // namespace

std::vector<std::string> writeReproducers(const std::vector<Result>& results, const std::string& folder) {
    std::vector<std::string> written;
    std::map<std::string, unsigned> uses;
    for (const Result& result : results)
        for (const Finding& finding : result.findings) {
            if (finding.reproducer.empty())
                continue;
            const std::string name = folderName(result, finding);
            const unsigned use = ++uses[name];
            const auto own = std::filesystem::path(folder) / (use == 1 ? name : fmt::format("{}-{}", name, use));
            for (const File& file : finding.reproducer)
                writeFile(own / file.name, file.contents);
            written.push_back(own.string());
        }
    return written;
}

} // namespace gridproof::report
