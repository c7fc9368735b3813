// The one result type behind every report. It holds names and text only, so it outlives the kernel it describes.
#pragma once

#include "support/checks.h"
#include "support/error.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace gridproof::report {

enum class Verdict { Proved, Defect, Undecided, Error };

constexpr std::string_view name(Verdict verdict) {
    constexpr std::array names{"proved", "defect", "undecided", "error"};
    return names[static_cast<std::size_t>(verdict)];
}

using Triple = std::array<std::uint64_t, 3>;

/// A line of source, as valid UTF-8, with one range marked. The column of `position` counts characters.
struct Excerpt {
    Position position;
    std::string line;            ///< Empty if the file cannot be read.
    unsigned begin = 0, end = 0; ///< Bytes of `line`.
};

/// Consecutive lines of a file.
struct Listing {
    std::string file;
    unsigned firstLine = 1;
    std::vector<std::string> lines;
};

struct Call {
    std::string function; ///< The callee.
    Position position;
};

struct Iteration {
    unsigned loopLine = 0;
    std::uint64_t number = 0; ///< From 1.
};

struct PassedBarrier {
    std::string name;
    unsigned line = 0;
    std::vector<Iteration> iterations;
};

struct WorkItem {
    Triple global{}, local{}, group{};
};

/// What one work-item does at one place.
struct Site {
    Excerpt source;
    std::string access; ///< "read", "write", "atomic", "barrier", "exit" or "assertion"; empty if it is none of them.
    std::string action; ///< Completes a sentence whose subject is the work-item: "writes sums[3]".
    std::optional<WorkItem> workItem;
    std::vector<Call> callPath;          ///< From the kernel inwards.
    std::vector<Iteration> iterations;   ///< Outermost first.
    std::vector<PassedBarrier> barriers; ///< The last few of `barrierCount`, oldest first.
    std::uint64_t barrierCount = 0;
    std::int64_t byteOffset = 0;
    std::uint64_t bytes = 0;
};

struct NamedValue {
    std::string name;
    std::string value; ///< A number as JSON writes it, or a word such as "null" or "nan".
};

/// The one launch that shows a finding.
struct Launch {
    unsigned dimensions = 1;
    Triple global{1, 1, 1}, local{1, 1, 1}, offset{};
    std::optional<unsigned> subGroupSize; ///< If the kernel can tell.
    std::vector<NamedValue> arguments;
    std::vector<NamedValue> contents; ///< A few of the buffer elements that the run starts from.

    Triple groups() const;
};

struct Object {
    std::string name;
    std::string space; ///< In the language's own word: "global", "local", "shared".
    std::string elementType;
    std::uint64_t elementBytes = 1;
    std::optional<std::uint64_t> bytes;
};

/// One line of a file, and the lines that take its place.
struct Edit {
    unsigned line = 0;
    std::string before;
    std::vector<std::string> after;
};

/// A change that has been verified.
struct Advice {
    enum class Kind { Repair, Size, Precondition };

    Kind kind = Kind::Repair;
    std::string text;
    std::string outcome;     ///< What was proved with the change made.
    std::vector<Edit> edits; ///< Of Result::file.
    std::string facts;       ///< The change as clauses of a `// gridproof:` comment.
};

struct File {
    std::string name;
    std::string contents;
};

/// A defect if confirmed, and otherwise the reason why a property is undecided.
struct Finding {
    Property kind = Property::Race;
    bool confirmed = false;
    std::string message;
    /// The same for the same finding after lines have moved; what baselines and SARIF go by.
    std::string fingerprint;
    /// Why it does not fail the run: the reason given in the source, or "baseline".
    std::optional<std::string> suppressed;
    std::string pattern; ///< The kind of mistake, "lost update", or of obstacle, "no size".
    std::vector<Site> sites;
    std::optional<Launch> launch;
    std::optional<Object> object;
    std::optional<std::int64_t> byteOffset; ///< The first byte that is shared, or that is outside.
    bool sameValue = false;
    std::vector<std::string> notes;
    std::string wanted; ///< For an undecided property, the fact that would help.
    std::vector<Advice> advice;
    std::vector<Listing> listings; ///< The source around the sites.
    std::vector<File> reproducer;

    std::vector<Position> positions() const;
};

struct Error {
    Excerpt source;
    std::string message;
};

struct Seconds {
    double encode = 0, solve = 0, replay = 0, advice = 0;
    double compile = 0, lower = 0, resolve = 0; ///< `compile` is that of the whole file, which its launches share.
};

struct Result {
    std::string file;
    std::string kernel;
    std::string launch; ///< Tells apart the results of one kernel: a launch's name, a sweep's values. Often empty.
    Language language = Language::OpenCl;
    Verdict verdict = Verdict::Undecided;
    PerProperty<Status> properties;
    std::vector<std::string> assumptions;
    std::vector<Finding> findings;
    bool cached = false;
    Position position; ///< Of the kernel's name.
    std::optional<Error> error;
    std::vector<std::string> notes; ///< Shown under any verdict, as where the launch facts came from.
    Seconds seconds;
    std::uint64_t peakBytes = 0; ///< Resident, in the worker.
};

/// Sixteen hexadecimal digits that stand for `text`, on any machine.
std::string digest(std::string_view text);

/// A result for bad input, which is reported beside the others.
Result errorResult(std::string file, std::string kernel, const InputError& error);

/// A result for a launch that gave no decision, as when its worker was killed.
Result undecidedResult(std::string file, std::string kernel, const CheckOptions& checks, Position where,
                       std::string reason);

/// Lossless, for the pipe from a worker and for the cache. `deserialise` gives nothing for damaged text.
std::string serialise(const Result& result);
std::optional<Result> deserialise(std::string_view text);

enum class Format { Text, Json, Sarif, Junit, Html };

struct RenderOptions {
    bool colour = false;
    std::optional<std::string> programStatus; ///< Of the program that `gridproof run` ran.
    bool timings = false;                     ///< Adds Result::seconds to JSON, which then differs from run to run.
};

std::string render(const std::vector<Result>& results, Format format, const RenderOptions& options = {});

/// Writes the reproducer of each defect into a folder of its own under `folder`, and returns those folders.
/// Throws InputError if it cannot.
std::vector<std::string> writeReproducers(const std::vector<Result>& results, const std::string& folder);

} // namespace gridproof::report
