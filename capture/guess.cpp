#include "capture/guess.h"

#include "support/integer.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <functional>
#include <map>
#include <set>

namespace gridproof::capture {
namespace {

using specs::LaunchSpec;
using specs::Text;

/// One value for each launch.
using Column = std::vector<Integer>;

/// How far a guessed size ranges, unless a larger one was seen. Near 2^31 most kernels overflow, and few hosts go
/// there.
constexpr Integer sizeLimit = powerOfTwo(24);

/// In a single launch, a smaller number fits too much by chance.
constexpr Integer smallestLoneSize = 8;

/// Keeps the number of products small.
constexpr std::size_t mostVariables = 12;

struct Term {
    std::string text;
    Column values;
    std::vector<std::string> variables;
};

bool varies(const Column& column) { return std::ranges::count(column, column.front()) != std::ssize(column); }

/// Every place of a launch that holds a size.
std::vector<Text*> sizesOf(LaunchSpec& spec) {
    std::vector<Text*> sizes;
    const auto addAll = [&](std::vector<Text>& list) {
        for (Text& size : list)
            sizes.push_back(&size);
    };
    addAll(spec.global);
    addAll(spec.local);
    addAll(spec.offset);
    for (specs::Window& window : spec.windows)
        sizes.push_back(&window.byteOffset);
    for (specs::ImageSize& image : spec.images)
        addAll(image.extents);
    for (specs::BufferSize& buffer : spec.buffers)
        sizes.push_back(&buffer.size);
    return sizes;
}

/// Equal for launches that differ only in their numbers.
std::string shapeOf(const LaunchSpec& spec) {
    std::string shape = fmt::format("{} {} {}", spec.global.size(), spec.offset.size(), spec.local[0].text == "*");
    for (const specs::BufferSize& buffer : spec.buffers)
        shape += fmt::format(" b {} {}", buffer.name.text, buffer.inBytes);
    for (const specs::ImageSize& image : spec.images)
        shape += fmt::format(" i {} {}", image.name.text, image.extents.size());
    for (const specs::Window& window : spec.windows)
        shape += fmt::format(" w {} {}", window.name.text, window.storage.text);
    for (const specs::Binding& argument : spec.arguments)
        shape += " a " + argument.name.text;
    return shape;
}

class Guesser {
public:
    explicit Guesser(std::vector<LaunchSpec> alike) : launches(std::move(alike)), guess(launches.front()) {}

    std::optional<LaunchSpec> run() {
        findVariables();
        const std::vector<Text*> sizes = sizesOf(guess);
        const std::size_t dimensions = guess.global.size();
        for (std::size_t index = 0; index < sizes.size(); ++index) {
            const auto column = columnAt([&](LaunchSpec& launch) { return sizesOf(launch)[index]->text; });
            const bool isGlobal = index < dimensions;
            // From one launch, a formula for a local size, an offset or a size of 1 would be a coincidence.
            const bool mayBeSize = isGlobal || index >= 2 * dimensions + guess.offset.size() + guess.windows.size();
            if (!column || (!varies(*column) && (anyVaries || !mayBeSize || column->front() <= 1)))
                continue;
            if (const std::optional<std::string> formula = fit(*column, isGlobal ? index : 0, isGlobal))
                sizes[index]->text = *formula;
            else if (isGlobal && terms.size() == guess.lets.size())
                sizes[index]->text = addLet(index, *column);
            else if (varies(*column))
                return std::nullopt;
        }
        if (used.empty())
            return std::nullopt;
        settleArguments();
        return guess;
    }

private:
    /// Nothing unless all are whole numbers.
    std::optional<Column> columnAt(const std::function<std::string(LaunchSpec&)>& place) {
        Column column;
        for (LaunchSpec& launch : launches) {
            const std::string text = place(launch);
            std::int64_t value = 0;
            const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
            if (error != std::errc() || end != text.data() + text.size())
                return std::nullopt;
            column.push_back(value);
        }
        return column;
    }

    std::optional<Column> argumentColumn(std::size_t index) {
        return columnAt([&](LaunchSpec& launch) { return launch.arguments[index].value.text; });
    }

    /// The arguments that may be sizes, and their products. Where any size varies, only those that vary are tried.
    void findVariables() {
        for (std::size_t index = 0; index < sizesOf(guess).size(); ++index)
            if (const auto column = columnAt([&](LaunchSpec& launch) { return sizesOf(launch)[index]->text; }))
                anyVaries |= varies(*column);
        for (std::size_t index = 0; index < guess.arguments.size() && terms.size() < mostVariables; ++index) {
            const std::optional<Column> column = argumentColumn(index);
            const std::string& name = guess.arguments[index].name.text;
            if (column && std::ranges::min(*column) >= 1 && std::ranges::max(*column) < powerOfTwo(31) &&
                (anyVaries ? varies(*column) : column->front() >= smallestLoneSize) && !termFor(*column))
                terms.push_back({name, *column, {name}});
        }
        const std::size_t variables = terms.size();
        for (std::size_t left = 0; left < terms.size() && terms[left].variables.size() < 3; ++left)
            for (std::size_t right = 0; right < variables; ++right) {
                Term product = terms[left];
                product.text += " * " + terms[right].text;
                product.variables.push_back(terms[right].text);
                std::ranges::transform(product.values, terms[right].values, product.values.begin(), std::multiplies{});
                if (!termFor(product.values))
                    terms.push_back(std::move(product));
            }
    }

    const Term* termFor(const Column& column) const {
        const auto found = std::ranges::find(terms, column, &Term::values);
        return found == terms.end() ? nullptr : &*found;
    }

    /// For a kernel that is told no size, and so goes by its NDRange.
    std::string addLet(std::size_t dimension, const Column& column) {
        const std::string name = fmt::format("items_{}", "xyz"[dimension]);
        guess.lets.push_back({name});
        terms.push_back({name, column, {name}});
        if (dimension + 1 == guess.global.size() && terms.size() > 1) {
            Term all = terms.front();
            for (std::size_t index = 1; index < terms.size(); ++index) {
                all.text += " * " + terms[index].text;
                std::ranges::transform(all.values, terms[index].values, all.values.begin(), std::multiplies{});
            }
            terms.push_back(std::move(all));
        }
        use(*termFor(column));
        return name;
    }

    void use(const Term& term) {
        for (const std::string& variable : term.variables)
            used.insert(variable);
        const std::string limit = toString(std::max(sizeLimit, std::ranges::max(term.values)));
        const std::string range = fmt::format("{0} >= 1 && {0} <= {1}", term.text, limit);
        if (std::ranges::find(guess.requirements, range, &Text::text) != guess.requirements.end())
            return;
        guess.requirements.push_back({range});
        for (const std::string& variable : term.variables)
            use(*std::ranges::find(terms, variable, &Term::text));
    }

    std::optional<std::string> fit(const Column& column, std::size_t dimension, bool isGlobal) {
        std::optional<std::string> formula;
        const auto attempt = [&](const Term& term, const auto& value, std::string_view pattern, Integer a = 0,
                                 Integer b = 0, Integer c = 0) {
            if (formula || !std::ranges::equal(term.values, column, {}, value))
                return;
            formula = fmt::format(fmt::runtime(pattern), term.text, a, b, c);
            use(term);
        };
        const auto locals = columnAt([&](LaunchSpec& launch) { return launch.local[dimension].text; });
        const Integer local = locals && !varies(*locals) ? std::max<Integer>(locals->front(), 1) : 1;
        std::vector<Integer> steps{local};
        for (unsigned exponent = 1; exponent <= 16; ++exponent)
            steps.push_back(powerOfTwo(exponent));

        for (const Term& term : terms)
            attempt(term, std::identity{}, "{0}");
        // Scratch memory as large as the group is no fraction of the problem, unless it grows with it.
        if (!anyVaries && !isGlobal && column.front() == local)
            return formula;
        for (const Integer step : steps)
            for (const Term& term : terms) {
                // One launch is no evidence for a division that gives one group.
                if (step == 1 || (!anyVaries && term.values.front() <= step))
                    continue;
                const auto groups = [&](Integer value) { return ceilDivide(value, step); };
                if (anyVaries || isGlobal || step == local)
                    attempt(
                        term, [&](Integer v) { return groups(v) * step; }, "({0} + {1}) / {2} * {2}", step - 1, step);
                if (isGlobal && local > 1)
                    attempt(
                        term, [&](Integer v) { return groups(v) * local; }, "({0} + {1}) / {2} * {3}", step - 1, step,
                        local);
                attempt(term, groups, "({0} + {1}) / {2}", step - 1, step);
                attempt(term, [&](Integer v) { return v / step; }, "{0} / {2}", 0, step);
                if (anyVaries)
                    attempt(term, [&](Integer v) { return v / step * step; }, "{0} / {2} * {2}", 0, step);
            }
        for (const Term& term : terms) {
            const Integer factor = column.front() / term.values.front();
            const Integer extra = column.front() - term.values.front();
            if (anyVaries || factor <= 16 || factor == local)
                attempt(term, [&](Integer v) { return v * factor; }, "{0} * {1}", factor);
            if (anyVaries || magnitude(extra) == 1)
                attempt(
                    term, [&](Integer v) { return v + extra; }, extra < 0 ? "{0} - {1}" : "{0} + {1}",
                    magnitude(extra));
        }
        return formula;
    }

    /// An argument that no formula uses follows one that equals it, or else keeps to the values that were seen.
    void settleArguments() {
        std::vector<specs::Binding> settled;
        for (std::size_t index = 0; index < guess.arguments.size(); ++index) {
            const specs::Binding& argument = guess.arguments[index];
            const std::optional<Column> column = argumentColumn(index);
            const Term* twin = column ? termFor(*column) : nullptr;
            const auto isSame = [&](const LaunchSpec& launch) {
                return launch.arguments[index].value.text == argument.value.text;
            };
            if (used.contains(argument.name.text))
                continue;
            if (twin && std::ranges::all_of(twin->variables, [&](const auto& name) { return used.contains(name); }))
                settled.push_back({argument.name, {twin->text}});
            else if (std::ranges::all_of(launches, isSame))
                settled.push_back(argument);
            else if (column)
                guess.requirements.push_back({fmt::format("{0} >= {1} && {0} <= {2}", argument.name.text,
                                                          std::ranges::min(*column), std::ranges::max(*column))});
        }
        guess.arguments = std::move(settled);
    }

    std::vector<LaunchSpec> launches;
    LaunchSpec guess;
    bool anyVaries = false;
    std::vector<Term> terms; ///< Simplest first.
    std::set<std::string> used;
};

} // namespace

std::vector<LaunchSpec> guessLaunches(const std::vector<LaunchSpec>& launches) {
    std::map<std::string, std::vector<LaunchSpec>> byShape;
    for (const LaunchSpec& launch : launches)
        byShape[shapeOf(launch)].push_back(launch);
    std::vector<LaunchSpec> guesses;
    for (auto& [shape, alike] : byShape)
        if (std::optional<LaunchSpec> guess = Guesser(std::move(alike)).run())
            guesses.push_back(std::move(*guess));
    return guesses;
}

} // namespace gridproof::capture
