// The vocabulary of launch facts. A flag, a comment clause and a spec file key are three spellings of one Clause:
//
//     --buffer out=n        // gridproof: buffer(out, n)        buffer = { out = "n" }
//
// Each source of facts is a list of clauses, and `overlay` stacks the lists by precedence.
#pragma once

#include "specs/launch_spec.h"
#include "support/checks.h"

#include <span>
#include <string_view>

namespace gridproof::specs {

enum class Key {
    Kernel,
    Global,
    Groups,
    Local,
    Offset,
    Buffer,
    BufferBytes,
    SharedBytes,
    Image,
    Arg,
    Requires,
    Distinct,
    Let,
    Alias,
    MayAlias,
    Window,
    Nullable,
    Aligned,
    SubGroupSize,
    Define,
    Include,
    Standard,
    CompilerOption,
    CompileCommands,
    Sweep,
    Checks,
    Allow,
    StrictBarriers,
    Timeout,
};

enum class Shape {
    Switch,   ///< No value, or "true" or "false".
    Single,   ///< One value, whose commas are its own.
    Repeated, ///< The same, and it may be given many times.
    List,     ///< Values that belong together, as the extents of an NDRange.
    Each,     ///< Any number of independent values, which become one clause each.
    Named,    ///< A name, then its values.
};

/// One row of the vocabulary.
struct Term {
    Key key;
    std::string_view name;    ///< The clause and the key; with "--" before it, the flag.
    std::string_view synonym; ///< Often empty.
    Shape shape;
    unsigned fewest, most; ///< How many values a clause has, its name included.
    std::string_view usage;
    std::string_view help;
};

std::span<const Term> vocabulary();
const Term& term(Key key);

/// By name or synonym, with '_' read as '-'. Null if there is none.
const Term* findTerm(std::string_view name);

/// Every name and synonym, for suggestions.
std::vector<std::string> termNames();

struct Clause {
    Key key = Key::Requires;
    std::vector<Text> values;
};

using Facts = std::vector<Clause>;

/// Throws InputError unless they are what the term takes.
void checkValues(Key key, const std::vector<Text>& values, const Position& where);

/// Checks the values and appends the clause. Throws InputError, also if `facts` already says otherwise.
void add(Facts& facts, Key key, std::vector<Text> values, const Position& where);

/// The same for values still in one text, as a flag or a comment has them: "out=n", "out, n", "16, 16".
void addUnsplit(Facts& facts, Key key, const Text& values);

/// Both lists together, without the clauses of `lower` that `upper` overrides.
Facts overlay(const Facts& lower, const Facts& upper);

/// The first clause with this key, or null.
const Clause* find(const Facts& facts, Key key);

/// The `kernel` clause's name without spaces, or nothing.
std::string selectedKernel(const Facts& facts);

/// "scan" for "scan<float, 256>".
std::string kernelFamily(const std::string& name);

/// Whether the clause changes how the source is compiled.
constexpr bool isBuildOption(Key key) { return key >= Key::Define && key <= Key::Sweep; }

/// Whether the clause says something of the launch, and not of how to compile or check it.
constexpr bool isLaunchFact(Key key) { return key > Key::Kernel && key < Key::Define; }

/// Where a launch fact first uses `identifier`, if it does.
std::optional<Position> mention(const Clause& clause, std::string_view identifier);

/// The index of `value` among `choices`. Throws InputError if it is none of them.
std::size_t choice(const Text& value, const std::vector<std::string>& choices);

/// Throws InputError if there is none of this name.
Property propertyNamed(const Text& name);

/// As a comment spells it: "buffer(out, n)".
std::string toString(const Clause& clause);

/// May-alias pairs and sweeps are left out: see cases.h.
LaunchSpec launchSpec(const Facts& facts);
BuildOptions buildOptions(const Facts& facts);
CheckOptions checkOptions(const Facts& facts, CheckOptions defaults);

/// The clauses that say the same as a launch and its build options. An empty `kernel` adds no clause.
Facts factsOf(const LaunchSpec& launch, const BuildOptions& build = {}, const std::string& kernel = {});

/// A path that `file` gives relative to itself, as seen from the working folder.
std::string pathBeside(const std::string& file, const std::string& path);

/// Applies pathBeside to the paths among facts that were read from `file`.
void rebasePaths(Facts& facts, const std::string& file);

} // namespace gridproof::specs
