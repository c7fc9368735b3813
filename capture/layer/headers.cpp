#include "capture/layer/headers.h"

#include "capture/build_options.h"
#include "capture/directives.h"

#include <filesystem>
#include <fstream>
#include <set>
#include <sstream>

namespace gridproof::capture::layer {
namespace {

namespace fs = std::filesystem;

/// "a.h" from `"a.h"`, `<a.h>` or `a.h`.
std::string_view fileName(std::string_view text) {
    text = withoutLeadingSpace(text);
    if (text.starts_with('"') || text.starts_with('<'))
        return text.substr(1, text.find_first_of("\">", 1) - 1);
    return text.substr(0, text.find_first_of(" \t"));
}

class Collector {
public:
    explicit Collector(const Part& part) : folders{part.folder} {
        const specs::BuildOptions build = parseBuildOptions(part.options);
        for (const std::string& include : build.includes)
            folders.push_back(fs::path(part.folder) / include);
        for (const std::string& define : build.defines)
            macroValues.emplace_back(fileName(std::string_view(define).substr(define.find('=') + 1)));
        for (const File& header : part.embedded)
            scan(header.text, part.folder);
        scan(part.source, part.folder);
    }

    std::vector<File> headers;

private:
    void scan(std::string_view text, const fs::path& own) {
        for (const std::string_view define : directives(text, "define"))
            macroValues.emplace_back(fileName(define.substr(leadingName(define).size())));
        for (const std::string_view include : directives(text, "include")) {
            if (leadingName(include).empty())
                find(fileName(include), own);
            else
                for (const std::string& value : std::vector(macroValues))
                    find(value, own);
        }
    }

    /// Takes every match, and leaves the order of the search to the compiler.
    void find(std::string_view name, const fs::path& own) {
        read(own / name);
        for (const fs::path& folder : folders)
            read(folder / name);
    }

    void read(const fs::path& spelled) {
        const fs::path path = spelled.lexically_normal();
        std::error_code error;
        if (!fs::is_regular_file(spelled, error) || !seen.insert(path).second)
            return;
        const std::ifstream file(spelled, std::ios::binary);
        if (!file)
            return;
        const std::string text = (std::ostringstream() << file.rdbuf()).str();
        headers.push_back({path, text});
        scan(text, path.parent_path());
    }

    std::vector<fs::path> folders;
    std::vector<std::string> macroValues;
    std::set<fs::path> seen;
};

} // namespace

std::vector<File> readHeaders(const Part& part) { return Collector(part).headers; }

} // namespace gridproof::capture::layer
