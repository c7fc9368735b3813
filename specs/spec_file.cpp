#include "specs/spec_file.h"

#include "specs/text.h"
#include "specs/toml.h"
#include "support/spelling.h"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

namespace gridproof::specs {
namespace {

class Reader {
public:
    Reader(std::string_view text, const std::string& file) : source(text), path(file) {
        if (source.starts_with("\xEF\xBB\xBF"))
            source.remove_prefix(3);
        for (std::size_t at = 0; at < source.size(); ++at)
            if (source[at] == '\n')
                lineStarts.push_back(at + 1);
    }

    std::vector<SpecEntry> read() const {
        const toml::table root = parse();
        if (const toml::node* version = root.get("version"); version && version->value<int>() != specFormatVersion)
            fail(*version, fmt::format("this gridproof reads spec files of version {} only", specFormatVersion));
        for (const auto& [key, node] : inFileOrder(root)) {
            if (findTerm(key.text) != nullptr || key.text == "file")
                throw InputError(key.position, fmt::format("`{}` belongs under [[launch]] or [defaults]", key.text));
            if (key.text != "version" && key.text != "defaults" && key.text != "launch")
                unknownKey(key, {"version", "defaults", "launch"});
        }
        const toml::node* shared = root.get("defaults");
        const SpecEntry defaults = shared != nullptr ? entry(*shared, {}) : SpecEntry{};
        const toml::node* launches = root.get("launch");
        if (launches == nullptr)
            throw InputError({path}, "this spec file has no [[launch]]");
        if (!launches->is_array_of_tables())
            fail(*launches, "write each launch under [[launch]], with two brackets");

        std::vector<SpecEntry> entries;
        for (const toml::node& launch : *launches->as_array()) {
            entries.push_back(entry(launch, defaults));
            if (entries.back().file.empty())
                fail(launch, "this launch has no `file`");
        }
        return entries;
    }

private:
    toml::table parse() const {
        try {
            return toml::parse(source);
        } catch (const toml::parse_error& error) {
            throw InputError(position(error.source()), std::string(error.description()));
        }
    }

    /// toml++ counts columns in characters, and a Position in bytes.
    std::size_t offset(const toml::source_region& region) const {
        std::size_t at = lineStarts[std::clamp<std::size_t>(region.begin.line, 1, lineStarts.size()) - 1];
        for (unsigned column = 1; column < region.begin.column && at < source.size(); ++column)
            for (++at; at < source.size() && (source[at] & 0xC0) == 0x80;)
                ++at;
        return at;
    }

    Position position(const toml::source_region& region) const {
        const std::size_t at = offset(region);
        const auto next = std::ranges::upper_bound(lineStarts, at);
        return {path, static_cast<unsigned>(next - lineStarts.begin()), static_cast<unsigned>(at - next[-1] + 1)};
    }

    [[noreturn]] void fail(const toml::node& node, const std::string& cause) const {
        throw InputError(position(node.source()), cause);
    }

    [[noreturn]] static void unknownKey(const Text& key, const std::vector<std::string>& known) {
        throw InputError(key.position, fmt::format("unknown key `{}`{}", key.text, didYouMean(key.text, known)));
    }

    /// A string's text starts after its quotes, and after the line break that may follow three of them.
    Position textPosition(const toml::source_region& region) const {
        const std::string_view written = source.substr(offset(region));
        for (const std::string_view opening :
             {"\"\"\"\r\n", "'''\r\n", "\"\"\"\n", "'''\n", "\"\"\"", "'''", "\"", "'"})
            if (written.starts_with(opening))
                return positionAfter(position(region), opening);
        return position(region);
    }

    std::vector<std::pair<Text, const toml::node*>> inFileOrder(const toml::table& table) const {
        std::vector<std::pair<Text, const toml::node*>> items;
        for (const auto& [key, node] : table)
            items.push_back({{std::string(key.str()), textPosition(key.source())}, &node});
        std::ranges::sort(items, {}, [](const auto& item) -> const Position& { return item.first.position; });
        return items;
    }

    Text scalar(const toml::node& node) const {
        const Position where = textPosition(node.source());
        if (const auto* text = node.as_string())
            return slice({text->get(), where}, 0);
        if (const auto* number = node.as_integer())
            return {std::to_string(number->get()), where};
        if (const auto* number = node.as_floating_point())
            return {fmt::format("{:#}", number->get()), where};
        if (const auto* truth = node.as_boolean())
            return {truth->get() ? "true" : "false", where};
        fail(node, "expected a number or a string");
    }

    std::vector<Text> scalars(const toml::node& node) const {
        if (!node.is_array())
            return {scalar(node)};
        std::vector<Text> values;
        for (const toml::node& element : *node.as_array())
            values.push_back(scalar(element));
        return values;
    }

    /// TOML reads `p.cols = 4` as a table `p`, so nested tables are paths into a struct.
    void addNamed(Facts& facts, Key key, const toml::table& table, const std::optional<Text>& outer) const {
        for (auto [name, node] : inFileOrder(table)) {
            if (outer)
                name = {outer->text + "." + name.text, outer->position};
            if (node->is_table()) {
                addNamed(facts, key, *node->as_table(), name);
                continue;
            }
            std::vector<Text> values = scalars(*node);
            if (!node->is_array() && term(key).most > 2)
                values = splitAtCommas(values[0]);
            if (key == Key::Define && node->is_boolean())
                values[0].text = node->value_or(false) ? "1" : "0";
            values.insert(values.begin(), name);
            add(facts, key, std::move(values), name.position);
        }
    }

    void addTerm(Facts& facts, const Term& row, const toml::node& node) const {
        if (row.shape == Shape::Named && node.is_table()) {
            addNamed(facts, row.key, *node.as_table(), std::nullopt);
        } else if (node.is_array() && (row.shape == Shape::List || row.shape == Shape::Single)) {
            const std::vector<Text> values = scalars(node);
            const bool allowsNothing = values.empty() && row.key == Key::Allow;
            add(facts, row.key, allowsNothing ? std::vector<Text>{{"nothing", {}}} : values, position(node.source()));
        } else {
            for (const Text& values : scalars(node))
                addUnsplit(facts, row.key, values);
        }
    }

    SpecEntry entry(const toml::node& table, const SpecEntry& defaults) const {
        if (!table.is_table())
            fail(table, "expected a table");
        SpecEntry result{defaults.file, defaults.name, {}, position(table.source())};
        result.language = defaults.language;
        for (const auto& [key, node] : inFileOrder(*table.as_table())) {
            if (key.text == "file") {
                result.file = pathBeside(path, scalar(*node).text);
                result.position = scalar(*node).position;
            } else if (key.text == "name") {
                result.name = scalar(*node).text;
            } else if (key.text == "language") {
                result.language = static_cast<Language>(choice(scalar(*node), {"opencl", "cuda"}));
            } else if (const Term* row = findTerm(key.text)) {
                addTerm(result.facts, *row, *node);
            } else {
                std::vector<std::string> known = termNames();
                known.insert(known.end(), {"file", "name", "language"});
                unknownKey(key, known);
            }
        }
        rebasePaths(result.facts, path);
        result.facts = overlay(defaults.facts, result.facts);
        return result;
    }

    std::string_view source;
    const std::string& path;
    std::vector<std::size_t> lineStarts{0};
};

std::string quote(const std::string& text) {
    std::ostringstream out;
    out << toml::toml_formatter(toml::value(text), toml::format_flags::allow_unicode_strings);
    return out.str();
}

std::string formatValue(const Text& value) {
    const std::string& text = value.text;
    const bool plainNumber =
        !text.empty() && text.size() < 19 && std::ranges::all_of(text, isDigit) && (text[0] != '0' || text.size() == 1);
    return plainNumber ? text : quote(text);
}

std::string formatArray(std::span<const Text> values) {
    std::vector<std::string> items;
    std::ranges::transform(values, std::back_inserter(items), formatValue);
    return fmt::format("[{}]", fmt::join(items, ", "));
}

/// All the clauses of one term, as the value of its key.
std::string formatClauses(const Term& row, const Facts& clauses) {
    const std::vector<Text>& first = clauses[0].values;
    if (row.shape == Shape::Switch)
        return first.empty() ? "true" : first[0].text;
    if (row.shape == Shape::Single)
        return formatValue(first[0]);
    if (row.shape == Shape::List)
        return formatArray(first);
    // A table's keys must differ and must have values.
    const bool asTable =
        row.shape == Shape::Named && row.key != Key::Define && row.key != Key::Alias && row.key != Key::MayAlias;
    std::vector<std::string> items;
    for (const auto& [key, values] : clauses) {
        const std::string& name = values[0].text;
        const bool bare = std::ranges::all_of(name, [](char c) { return isWordCharacter(c) && (c & 0x80) == 0; });
        if (asTable)
            items.push_back((bare ? name : quote(name)) + " = " +
                            (row.most > 2 ? formatArray(std::span(values).subspan(1)) : formatValue(values[1])));
        else
            items.push_back(quote(values.size() > 1 ? name + "=" + values[1].text : name));
    }
    return fmt::format("{}{}{}", asTable ? "{ " : "[", fmt::join(items, ", "), asTable ? " }" : "]");
}

std::string asComment(std::string_view text) {
    std::string comment;
    std::istringstream lines{std::string(text)};
    for (std::string line; std::getline(lines, line);) {
        std::ranges::replace_if(line, [](unsigned char c) { return c < ' ' || c == 0x7F; }, ' ');
        comment += "# " + line + "\n";
    }
    return comment;
}

std::string formatEntry(const SpecEntry& entry) {
    std::string text = "[[launch]]\n";
    if (!entry.name.empty())
        text += "name = " + quote(entry.name) + "\n";
    text += "file = " + quote(entry.file) + "\n";
    for (const Term& row : vocabulary()) {
        Facts clauses = entry.facts;
        std::erase_if(clauses, [&](const Clause& clause) { return clause.key != row.key; });
        if (!clauses.empty())
            text += fmt::format("{} = {}\n", row.name, formatClauses(row, clauses));
    }
    return asComment(entry.remark) + text;
}

} // namespace

std::vector<SpecEntry> parseSpecFile(std::string_view text, const std::string& path) {
    return Reader(text, path).read();
}

std::string formatSpecFile(const std::vector<SpecEntry>& entries, std::string_view remark) {
    std::string text = fmt::format("{}version = {}\n", asComment(remark), specFormatVersion);
    for (const SpecEntry& entry : entries)
        text += "\n" + formatEntry(entry);
    return text;
}

} // namespace gridproof::specs
