#include "cli/baseline.h"

#include "support/files.h"

#include <fmt/format.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>

#include <filesystem>
#include <map>

namespace gridproof::cli {
namespace {

namespace json = llvm::json;

constexpr int formatVersion = 1;

struct Entry {
    std::string file; ///< Relative to the baseline, so that it holds from any working folder.
    std::string kernel;
    std::string fingerprint;
    bool confirmed = false; ///< Accepting an undecided finding does not accept the defect that it may turn out to be.

    auto operator<=>(const Entry&) const = default;
};

bool fromJSON(const json::Value& value, Entry& entry, json::Path path) {
    json::ObjectMapper fields(value, path);
    return fields && fields.map("file", entry.file) && fields.map("kernel", entry.kernel) &&
           fields.map("fingerprint", entry.fingerprint) && fields.map("confirmed", entry.confirmed);
}

Entry entryFor(const report::Result& result, const report::Finding& finding, const std::string& baseline) {
    const std::string file = std::filesystem::proximate(result.file, std::filesystem::absolute(baseline).parent_path());
    return {json::fixUTF8(file), json::fixUTF8(result.kernel), finding.fingerprint, finding.confirmed};
}

std::vector<Entry> readBaseline(const std::string& path) {
    const std::string text = readFile(path);
    llvm::StringRef withoutMark = text;
    withoutMark.consume_front("\xEF\xBB\xBF");
    llvm::Expected<json::Value> value = json::parse(withoutMark);
    if (!value)
        throw InputError({path}, "this is not a baseline: " + llvm::toString(value.takeError()));
    json::Path::Root root("baseline");
    json::ObjectMapper fields(*value, root);
    int version = 0;
    std::vector<Entry> entries;
    if (fields && fields.map("version", version) && version != formatVersion)
        throw InputError({path}, fmt::format("this gridproof reads baselines of version {} only", formatVersion));
    if (version != formatVersion || !fields.map("findings", entries))
        throw InputError({path}, "this is not a baseline: " + llvm::toString(root.getError()));
    return entries;
}

} // namespace

void writeBaseline(const std::vector<report::Result>& results, const std::string& path) {
    std::map<Entry, const report::Finding*> accepted;
    for (const report::Result& result : results)
        for (const report::Finding& finding : result.findings)
            if (!finding.suppressed)
                accepted.emplace(entryFor(result, finding, path), &finding);
    json::Array findings;
    for (const auto& [entry, finding] : accepted)
        findings.push_back(json::Object{{"file", entry.file},
                                        {"kernel", entry.kernel},
                                        {"fingerprint", entry.fingerprint},
                                        {"confirmed", entry.confirmed},
                                        {"kind", std::string(name(finding->kind))},
                                        {"message", json::fixUTF8(finding->message)}});
    const json::Value baseline = json::Object{{"version", formatVersion}, {"findings", std::move(findings)}};
    writeFile(path, llvm::formatv("{0:2}\n", baseline).str());
}

void applyBaseline(std::vector<report::Result>& results, const std::string& path) {
    std::vector<Entry> accepted = readBaseline(path);
    std::ranges::sort(accepted);
    for (report::Result& result : results)
        for (report::Finding& finding : result.findings)
            if (!finding.suppressed && std::ranges::binary_search(accepted, entryFor(result, finding, path)))
                finding.suppressed = "baseline";
}

} // namespace gridproof::cli
