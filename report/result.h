// The one result type behind every report. It holds names and text only, so it outlives the kernel it describes.
#pragma once

#include "support/checks.h"
#include "support/error.h"

#include <optional>
#include <string>
#include <vector>

namespace gridproof::report {

enum class Verdict { Proved, Defect, Undecided, Error };

struct Finding {
    Property kind = Property::Race;
    bool confirmed = false;
    std::string message;
    /// The same for the same finding after lines have moved; what baselines and SARIF go by.
    std::string fingerprint;
    /// Why it does not fail the run: the reason given in the source, or "baseline".
    std::optional<std::string> suppressed;
    std::vector<Position> positions() const;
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
};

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
};

std::string render(const std::vector<Result>& results, Format format, const RenderOptions& options = {});

} // namespace gridproof::report
