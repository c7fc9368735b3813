#include "capture/build_options.h"

#include <algorithm>
#include <cctype>

namespace gridproof::capture {
namespace {

/// Quotes stay in the words, since a macro's value may be a string.
std::vector<std::string> splitWords(std::string_view text) {
    std::vector<std::string> words(1);
    bool quoted = false;
    for (const char character : text) {
        quoted ^= character == '"';
        if (quoted || std::isspace(static_cast<unsigned char>(character)) == 0)
            words.back() += character;
        else
            words.emplace_back();
    }
    std::erase(words, "");
    return words;
}

std::string unquoted(const std::string& word) {
    return word.size() >= 2 && word.front() == '"' && word.back() == '"' ? word.substr(1, word.size() - 2) : word;
}

} // namespace

specs::BuildOptions parseBuildOptions(std::string_view options) {
    constexpr std::string_view standard = "-cl-std=";
    const std::vector<std::string> words = splitWords(options);
    specs::BuildOptions build;
    for (std::size_t index = 0; index < words.size(); ++index) {
        const std::string word = unquoted(words[index]);
        const auto value = [&] {
            return unquoted(word.size() == 2 && index + 1 < words.size() ? words[++index] : word.substr(2));
        };
        if (word.starts_with("-D"))
            build.defines.push_back(value());
        else if (word.starts_with("-I"))
            build.includes.push_back(value());
        else if (word.starts_with("-U"))
            build.other.push_back("-U" + value());
        else if (word.starts_with(standard))
            build.standard = word.substr(standard.size());
        else
            build.other.push_back(word);
    }
    return build;
}

} // namespace gridproof::capture
