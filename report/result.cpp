#include "report/result.h"

#include "report/formats.h"
#include "report/source_file.h"

#include <fmt/format.h>
#include <llvm/Support/xxhash.h>

namespace gridproof::report {

Triple Launch::groups() const {
    Triple count{};
    for (std::size_t dimension = 0; dimension < count.size(); ++dimension)
        count[dimension] = (global[dimension] - 1) / local[dimension] + 1;
    return count;
}

std::vector<Position> Finding::positions() const {
    std::vector<Position> all;
    all.reserve(sites.size());
    for (const Site& site : sites)
        all.push_back(site.source.position);
    return all;
}

std::string digest(std::string_view text) { return fmt::format("{:016x}", llvm::xxh3_64bits(text)); }

Result errorResult(std::string file, std::string kernel, const InputError& error) {
    Result result{.file = std::move(file), .kernel = std::move(kernel), .verdict = Verdict::Error};
    result.properties.values.fill(Status::Skipped);
    result.error = Error{SourceFile::read(error.position.file).excerpt(error.position), error.what()};
    return result;
}

Result undecidedResult(std::string file, std::string kernel, const CheckOptions& checks, Position where,
                       std::string reason) {
    Result result{.file = std::move(file), .kernel = std::move(kernel), .position = std::move(where)};
    Finding finding{.message = std::move(reason), .pattern = "no answer"};
    finding.sites.push_back({SourceFile::read(result.position.file).excerpt(result.position)});
    for (const Property property : allProperties) {
        result.properties[property] = checks.requested[property] ? Status::Undecided : Status::Skipped;
        finding.kind = property;
        finding.fingerprint = digest(fmt::format("{} {} {}", name(property), result.kernel, finding.pattern));
        if (checks.requested[property])
            result.findings.push_back(finding);
    }
    return result;
}

std::string render(const std::vector<Result>& results, Format format, const RenderOptions& options) {
    constexpr std::array renderers{renderText, renderJson, renderSarif, renderJunit, renderHtml};
    return renderers[static_cast<std::size_t>(format)](results, options);
}

} // namespace gridproof::report
