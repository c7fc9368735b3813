#include "capture/linking.h"

#include "capture/build_options.h"
#include "capture/directives.h"

#include <fmt/format.h>

#include <set>

namespace gridproof::capture {
namespace {

using Names = std::set<std::string>;

void addMacros(Names& names, std::string_view text) {
    for (const std::string_view define : directives(text, "define"))
        if (!leadingName(define).empty())
            names.emplace(leadingName(define));
}

bool mentions(std::string_view text, const Names& names) {
    while (!text.empty()) {
        const std::string_view name = leadingName(text);
        if (names.contains(std::string(name)))
            return true;
        text.remove_prefix(std::max<std::size_t>(name.size(), 1));
    }
    return false;
}

std::vector<File> headersOf(const Part& part) {
    std::vector<File> headers = part.embedded;
    headers.insert(headers.end(), part.headers.begin(), part.headers.end());
    return headers;
}

/// Hosts give every part all their embedded headers, so only its #include lines tell which ones a part reads.
bool includes(const Part& part, const File& header) {
    const std::string_view name = std::string_view(header.path).substr(header.path.rfind('/') + 1);
    std::vector<File> texts = headersOf(part);
    texts.push_back({"", part.source});
    return std::ranges::any_of(texts, [&](const File& file) {
        return std::ranges::any_of(directives(file.text, "include"),
                                   [&](std::string_view line) { return line.find(name) != std::string_view::npos; });
    });
}

/// The macros that may differ from one part to the next.
Names ownMacros(const std::vector<Part>& parts) {
    Names names;
    for (const Part& part : parts) {
        addMacros(names, part.source);
        for (const std::string& define : parseBuildOptions(part.options).defines)
            for (const Part& other : parts)
                if (std::ranges::count(parseBuildOptions(other.options).defines, define) == 0)
                    names.emplace(leadingName(define));
    }
    return names;
}

} // namespace

std::string joinParts(const std::vector<Part>& parts, const std::vector<std::string>& names) {
    const Names own = ownMacros(parts);
    const specs::BuildOptions first = parseBuildOptions(parts.front().options);
    std::string text = "// The program was linked from these parts.\n";
    for (std::size_t index = 0; index < parts.size(); ++index) {
        const Part& part = parts[index];
        const specs::BuildOptions build = parseBuildOptions(part.options);
        if (build.standard != first.standard)
            throw InputError({}, "its linked parts are written in different versions of OpenCL C");
        Names ended;
        for (const std::string& define : build.defines) {
            const std::size_t sign = define.find('=');
            text += fmt::format("#define {} {}\n", define.substr(0, sign),
                                sign == std::string::npos ? "1" : define.substr(sign + 1));
            ended.emplace(leadingName(define));
        }
        text += fmt::format("#include \"{}\"\n", names[index]);
        if (index + 1 == parts.size())
            break;

        // A header that the next part reads with the same meaning keeps its macros, and so its guard, which keeps its
        // types from being defined twice. Any other is forgotten, and is read afresh.
        addMacros(ended, part.source);
        const auto isReadAgain = [&](const File& header) {
            return std::any_of(parts.begin() + static_cast<std::ptrdiff_t>(index) + 1, parts.end(),
                               [&](const Part& later) { return includes(later, header); });
        };
        const auto isOnce = [](std::string_view pragma) { return pragma.starts_with("once"); };
        for (const File& header : headersOf(part)) {
            if (includes(parts[index + 1], header) && !mentions(header.text, own))
                continue;
            if (includes(part, header) && isReadAgain(header) &&
                std::ranges::any_of(directives(header.text, "pragma"), isOnce))
                throw InputError({}, fmt::format("its linked parts may read `{}` differently", header.path));
            addMacros(ended, header.text);
        }
        for (const std::string& macro : ended)
            text += fmt::format("#undef {}\n", macro);
    }
    return text;
}

} // namespace gridproof::capture
