#include "verify/pipeline/sources.h"

#include "support/files.h"
#include "support/stopwatch.h"

#include <algorithm>
#include <filesystem>

namespace gridproof::verify {

Sources::Sources(const Job& anyJob, std::string cacheFolder)
    : job(anyJob), mainText(job.text ? *job.text : readFile(job.file)), headerCache(std::move(cacheFolder)) {}

const specs::Comments& Sources::comments(const std::string& file) {
    auto known = commentsByFile.find(file);
    if (known == commentsByFile.end()) {
        // A built-in header, or a name that `#line` gives, is no file.
        std::error_code ignored;
        const bool onDisk = file != job.file && std::filesystem::is_regular_file(file, ignored);
        const std::string header = onDisk ? readFile(file) : "";
        known = commentsByFile.emplace(file, specs::parseComments(file == job.file ? mainText : header, file)).first;
    }
    return known->second;
}

frontend::Source Sources::source(const specs::Facts& facts) const {
    frontend::Source source{.path = job.file, .language = job.language, .build = specs::buildOptions(facts)};
    source.text = job.text;
    source.cacheFolder = headerCache;
    source.gpuVerifyDialect = job.gpuVerifyDialect;
    if (const specs::Clause* kernel = specs::find(facts, specs::Key::Kernel))
        source.kernel = kernel->values[0];
    return source;
}

frontend::Unit& Sources::unit(const frontend::Source& source) {
    auto known =
        std::ranges::find_if(compiled, [&](const Compiled& other) { return compilesAlike(other.source, source); });
    if (known == compiled.end()) {
        const Stopwatch stopwatch(compileSeconds);
        try {
            known = compiled.insert(compiled.end(), {source, frontend::compile(source)});
        } catch (const InputError& error) {
            known = compiled.insert(compiled.end(), {source, error});
        }
    }
    if (const auto* error = std::get_if<InputError>(&known->unit))
        throw InputError(*error);
    return *std::get<0>(known->unit);
}

bool compilesAlike(const frontend::Source& first, const frontend::Source& second) {
    return first.build == second.build &&
           first.kernel.value_or(specs::Text{}).text == second.kernel.value_or(specs::Text{}).text;
}

} // namespace gridproof::verify
