#include "verify/pipeline/outcome.h"

#include <llvm/Support/JSON.h>

namespace gridproof::verify {

namespace json = llvm::json;

static bool fromJSON(const json::Value& value, Skip& skip, json::Path path) {
    json::ObjectMapper fields(value, path);
    return fields && fields.map("clause", skip.clause) && fields.map("name", skip.name) &&
           fields.map("cause", skip.cause);
}

static void replaceVerdict(report::Result& result, report::Result replacement) {
    replacement.launch = result.launch;
    replacement.language = result.language;
    replacement.position = result.position;
    result = std::move(replacement);
}

void Outcome::reject(const InputError& error) {
    replaceVerdict(result, report::errorResult(result.file, result.kernel, error));
    stage = Stage::Final;
}

void Outcome::abandon(const std::string& failure, const CheckOptions& checks) {
    if (stage == Stage::Planned)
        replaceVerdict(result, report::undecidedResult(result.file, result.kernel, checks, result.position, failure));
    stage = std::max(stage, Stage::Final);
}

std::string encode(const Outcome& outcome) {
    json::Array skips, files;
    for (const Skip& skip : outcome.skips)
        skips.push_back(json::Object{
            {"clause", skip.clause}, {"name", json::fixUTF8(skip.name)}, {"cause", json::fixUTF8(skip.cause)}});
    for (const std::string& file : outcome.files)
        files.push_back(json::fixUTF8(file));
    std::string line;
    llvm::raw_string_ostream(line) << json::Value(json::Object{{"job", outcome.job},
                                                               {"launch", outcome.launch},
                                                               {"stage", static_cast<int>(outcome.stage)},
                                                               {"skips", std::move(skips)},
                                                               {"files", std::move(files)}});
    // JSON escapes every tab of its own.
    line += '\t' + report::serialise(outcome.result);
    line.erase(line.find_last_not_of('\n') + 1);
    return line;
}

std::optional<Outcome> decode(std::string_view line) {
    const auto [head, body] = llvm::StringRef(line).split('\t');
    const std::optional<json::Value> value = llvm::expectedToOptional(json::parse(head));
    std::optional<report::Result> result = report::deserialise(body);
    if (!value || !result)
        return std::nullopt;
    Outcome outcome{.result = std::move(*result)};
    json::Path::Root root;
    json::ObjectMapper fields(*value, root);
    int stage = 0;
    if (!fields || !fields.map("job", outcome.job) || !fields.map("launch", outcome.launch) ||
        !fields.map("stage", stage) || !fields.map("skips", outcome.skips) || !fields.map("files", outcome.files))
        return std::nullopt;
    outcome.stage = static_cast<Outcome::Stage>(stage);
    return outcome;
}

} // namespace gridproof::verify
