// The one table behind flags, comment clauses and spec file keys, and the checks of their values.
#include "specs/facts.h"
#include "specs/text.h"
#include "support/spelling.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

namespace gridproof::specs {
namespace {

constexpr unsigned many = ~0U;

/// In the order of Key.
constexpr Term terms[]{
    {Key::Kernel, "kernel", "", Shape::Single, 1, 1, "NAME", "One kernel or instantiation (default: all in the file)"},
    {Key::Global, "global", "", Shape::List, 1, 3, "X[,Y[,Z]]", "Work-items in each dimension"},
    {Key::Groups, "groups", "grid", Shape::List, 1, 3, "X[,Y[,Z]]", "Groups (blocks) in each dimension"},
    {Key::Local, "local", "block", Shape::List, 1, 3, "X[,Y[,Z]]", "Work-items (threads) in a group"},
    {Key::Offset, "offset", "", Shape::List, 1, 3, "X[,Y[,Z]]", "The global offset (default: 0)"},
    {Key::Buffer, "buffer", "", Shape::Named, 2, 2, "NAME=EXPR", "A buffer's size in elements"},
    {Key::BufferBytes, "buffer-bytes", "", Shape::Named, 2, 2, "NAME=EXPR", "A buffer's size in bytes"},
    {Key::SharedBytes, "shared-bytes", "", Shape::Single, 1, 1, "EXPR", "CUDA's dynamic shared memory"},
    {Key::Image, "image", "", Shape::Named, 2, 4, "NAME=W[,H[,D]]", "An image's size"},
    {Key::Arg, "arg", "", Shape::Named, 2, 2, "NAME=EXPR", "The value of an argument or of its field"},
    {Key::Requires, "requires", "", Shape::Repeated, 1, 1, "EXPR", "A fact about arguments or contents: 'idx[_] < n'"},
    {Key::Distinct, "distinct", "", Shape::Each, 1, many, "NAME", "No two elements of this buffer are equal"},
    {Key::Let, "let", "", Shape::Each, 1, many, "NAME", "An integer that only the host knows"},
    {Key::Alias, "alias", "", Shape::Named, 2, 2, "A=B", "Two arguments are one buffer"},
    {Key::MayAlias, "may-alias", "", Shape::Named, 2, 2, "A=B", "Two arguments are one buffer, or are disjoint"},
    {Key::Window, "window", "", Shape::Named, 3, 3, "NAME=WHOLE,BYTES", "A buffer starts so far into a larger one"},
    {Key::Nullable, "nullable", "", Shape::Each, 1, many, "NAME", "This pointer may be null"},
    {Key::Aligned, "aligned", "", Shape::Named, 2, 2, "NAME=BYTES", "The buffer's address is a multiple of this"},
    {Key::SubGroupSize, "sub-group-size", "", Shape::List, 1, many, "N[,N...]", "Default: 8,16,32,64,128"},
    {Key::Define, "define", "D", Shape::Named, 1, 2, "MACRO[=VALUE]", "Define a macro"},
    {Key::Include, "include", "I", Shape::Repeated, 1, 1, "FOLDER", "Search this folder for headers"},
    {Key::Standard, "cl-std", "std", Shape::Single, 1, 1, "VERSION", "Also as -cl-std=CL2.0 (default: CL1.2)"},
    {Key::CompilerOption, "compiler-option", "options", Shape::Repeated, 1, 1, "OPTION", "A further build option"},
    {Key::CompileCommands, "compile-commands", "p", Shape::Single, 1, 1, "FOLDER",
     "Take build options from its compile_commands.json"},
    {Key::Sweep, "sweep", "", Shape::Named, 2, many, "MACRO=V1,V2", "Verify with each value of a macro"},
    {Key::Checks, "checks", "", Shape::List, 1, many, "race,bounds,divergence", "What to check (default: all)"},
    {Key::Allow, "allow", "", Shape::List, 1, 1, "same-value-writes", "Let two writes of one value pass"},
    {Key::StrictBarriers, "strict-barriers", "", Shape::Switch, 0, 1, "", "An exited CUDA thread misses a barrier"},
    {Key::Timeout, "timeout", "", Shape::Single, 1, 1, "SECONDS", "For each launch (default: 30; 0: none)"},
};

template <typename Number>
bool isNumberWithin(const std::string& text, Number least, Number most) {
    Number value{};
    const char* end = text.data() + text.size();
    const auto parsed = std::from_chars(text.data(), end, value);
    return parsed.ec == std::errc() && parsed.ptr == end && value >= least && value <= most;
}

void expect(bool holds, const Text& value, std::string_view what) {
    if (!holds)
        throw InputError(value.position, fmt::format("`{}` is not {}", value.text, what));
}

void checkValue(Key key, const Text& value) {
    switch (key) {
    case Key::Let: expect(leadingIdentifier(value.text) == value.text, value, "a name; `requires` limits it"); break;
    case Key::SubGroupSize: expect(isNumberWithin(value.text, 1, 1024), value, "a number from 1 to 1024"); break;
    case Key::Timeout: expect(isNumberWithin(value.text, 0.0, 1e9), value, "a number of seconds"); break;
    case Key::Checks: propertyNamed(value); break;
    case Key::Allow: choice(value, {"same-value-writes", "nothing"}); break;
    case Key::StrictBarriers: choice(value, {"true", "false"}); break;
    default: break;
    }
}

} // namespace

std::span<const Term> vocabulary() { return terms; }

const Term& term(Key key) { return terms[static_cast<std::size_t>(key)]; }

const Term* findTerm(std::string_view name) {
    std::string spelling(name);
    std::ranges::replace(spelling, '_', '-');
    const auto* found = std::ranges::find_if(terms, [&](const Term& candidate) {
        return candidate.name == spelling || (!spelling.empty() && candidate.synonym == spelling);
    });
    return found == std::end(terms) ? nullptr : found;
}

std::vector<std::string> termNames() {
    std::vector<std::string> names;
    for (const Term& row : terms) {
        names.emplace_back(row.name);
        if (row.synonym.size() > 1)
            names.emplace_back(row.synonym);
    }
    return names;
}

std::size_t choice(const Text& value, const std::vector<std::string>& choices) {
    const auto found = std::ranges::find(choices, value.text);
    expect(found != choices.end(), value,
           fmt::format("one of {}{}", fmt::join(choices, ", "), didYouMean(value.text, choices)));
    return found - choices.begin();
}

Property propertyNamed(const Text& text) {
    std::vector<std::string> names;
    names.reserve(allProperties.size());
    for (const Property property : allProperties)
        names.emplace_back(name(property));
    return allProperties[choice(text, names)];
}

void checkValues(Key key, const std::vector<Text>& values, const Position& where) {
    const Term& row = term(key);
    if (values.size() < row.fewest || values.size() > row.most) {
        const bool tooMany = values.size() > row.most;
        throw InputError(tooMany ? values[row.most].position : where,
                         fmt::format("too {} values: `{}` takes {}", tooMany ? "many" : "few", row.name, row.usage));
    }
    for (const Text& value : values) {
        if (value.text.empty() && key != Key::Define)
            throw InputError(value.position, fmt::format("a value is missing: `{}` takes {}", row.name, row.usage));
        checkValue(key, value);
    }
    if (row.shape == Shape::Named)
        expect(!leadingIdentifier(values[0].text).empty(), values[0], "a name");
}

} // namespace gridproof::specs
