#include "specs/facts.h"

#include "specs/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace gridproof::specs {
namespace {

/// What a clause decides. Of two clauses with one subject, only one can hold.
std::pair<Key, std::string> subject(const Clause& clause) {
    const std::string first = clause.values.empty() ? "" : clause.values[0].text;
    switch (clause.key) {
    case Key::BufferBytes: return {Key::Buffer, first};
    case Key::Define:
    case Key::Sweep: return {Key::Define, std::string(leadingIdentifier(first))};
    case Key::Alias:
    case Key::MayAlias: {
        const auto [low, high] = std::minmax(first, clause.values[1].text);
        return {Key::Alias, low + " " + high};
    }
    default: break;
    }
    const Shape shape = term(clause.key).shape;
    return {clause.key, shape == Shape::Named || shape == Shape::Each || shape == Shape::Repeated ? first : ""};
}

/// As compilers and wrapper scripts have it.
bool lastOneWins(Key key) { return key == Key::Define || key == Key::Standard || key == Key::Timeout; }

void addChecked(Facts& facts, Clause clause, const Position& where) {
    const auto same = std::ranges::find(facts, subject(clause), subject);
    if (same == facts.end() || clause.key == Key::CompilerOption)
        facts.push_back(std::move(clause));
    else if (lastOneWins(clause.key) && same->key == clause.key)
        *same = std::move(clause);
    else if (withoutSpaces(toString(*same)) != withoutSpaces(toString(clause)))
        throw InputError(where, fmt::format("`{}` conflicts with the earlier `{}`", toString(clause), toString(*same)));
}

std::vector<Text> splitNamed(const Term& row, const Text& text) {
    const std::size_t separator = findOutsideBrackets(text.text, "=,");
    std::vector<Text> values{slice(text, 0, separator)};
    if (separator == std::string::npos)
        return values;
    const Text rest = slice(text, separator + 1);
    // A macro's value may hold commas. In an expression, one would be C's comma operator, and surely a mistake.
    for (Text& value : row.key == Key::Define ? std::vector{rest} : splitAtCommas(rest))
        values.push_back(std::move(value));
    return values;
}

std::vector<Text> split(const Term& row, const Text& text) {
    switch (row.shape) {
    case Shape::Named: return splitNamed(row, text);
    case Shape::Single:
    case Shape::Repeated:
        if (row.key != Key::Requires)
            return {unquoted(slice(text, 0))};
        [[fallthrough]];
    default: return splitAtCommas(text);
    }
}

} // namespace

void add(Facts& facts, Key key, std::vector<Text> values, const Position& where) {
    checkValues(key, values, where);
    if (term(key).shape == Shape::Each) {
        for (Text& value : values)
            addChecked(facts, {key, {std::move(value)}}, where);
    } else {
        addChecked(facts, {key, std::move(values)}, where);
    }
}

void addUnsplit(Facts& facts, Key key, const Text& values) {
    add(facts, key, split(term(key), values), values.position);
}

Facts overlay(const Facts& lower, const Facts& upper) {
    std::set<std::pair<Key, std::string>> decided;
    for (const Clause& clause : upper)
        decided.insert(subject(clause));
    // Any two of the three sizes fix the third, and `global` and `groups` are two ways to say how large the range is.
    const bool global = find(upper, Key::Global) != nullptr, groups = find(upper, Key::Groups) != nullptr;
    if (global || groups)
        decided.insert({{Key::Global, ""}, {Key::Groups, ""}});
    if (global && groups)
        decided.insert({Key::Local, ""});
    if (find(upper, Key::Local) != nullptr && find(lower, Key::Global) != nullptr)
        decided.insert({Key::Groups, ""});

    // Headers are searched for in order, so there the upper clauses come first.
    Facts merged;
    const auto out = std::back_inserter(merged);
    std::ranges::copy_if(upper, out, [](const Clause& clause) { return clause.key == Key::Include; });
    std::ranges::copy_if(lower, out, [&](const Clause& clause) { return !decided.contains(subject(clause)); });
    std::ranges::copy_if(upper, out, [](const Clause& clause) { return clause.key != Key::Include; });
    return merged;
}

const Clause* find(const Facts& facts, Key key) {
    const auto found = std::ranges::find(facts, key, &Clause::key);
    return found == facts.end() ? nullptr : &*found;
}

std::string selectedKernel(const Facts& facts) {
    const Clause* clause = find(facts, Key::Kernel);
    return clause != nullptr ? withoutSpaces(clause->values[0].text) : "";
}

std::string kernelFamily(const std::string& name) { return name.substr(0, name.find('<')); }

std::optional<Position> mention(const Clause& clause, std::string_view identifier) {
    if (!isLaunchFact(clause.key) || identifier.empty())
        return std::nullopt;
    for (const Text& value : clause.values) {
        const std::string_view text = value.text;
        for (std::size_t at = text.find(identifier); at != std::string_view::npos; at = text.find(identifier, at + 1)) {
            const std::size_t end = at + identifier.size();
            if ((at == 0 || (!isWordCharacter(text[at - 1]) && text[at - 1] != '.')) &&
                (end == text.size() || !isWordCharacter(text[end])))
                return positionAfter(value.position, text.substr(0, at));
        }
    }
    return std::nullopt;
}

std::string toString(const Clause& clause) {
    std::string values;
    for (const Text& value : clause.values)
        values += (values.empty() ? "" : ", ") + value.text;
    return fmt::format("{}({})", term(clause.key).name, values);
}

} // namespace gridproof::specs
