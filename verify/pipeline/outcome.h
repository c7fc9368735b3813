// What a worker says of one launch, on its pipe and in the cache.
#pragma once

#include "report/result.h"

namespace gridproof::verify {

/// A clause of the job that this launch went without, because it names something that the kernel does not have.
struct Skip {
    std::size_t clause = 0; ///< Index into Job::facts.
    std::string name;
    std::string cause;
};

struct Outcome {
    enum class Stage {
        Planned,     ///< The result only says which launch it is.
        Provisional, ///< It stands if the worker dies.
        Final,
        Lasting, ///< Final, and the same on any machine, so it may be cached.
    };

    std::size_t job = 0;
    std::size_t launch = 0; ///< Among those of the job.
    Stage stage = Stage::Planned;
    report::Result result;
    std::vector<Skip> skips;
    std::vector<std::string> files; ///< Those that it read, if it was compiled apart from the rest of its job.

    bool isFinal() const { return stage >= Stage::Final; }

    /// Makes it the final report of bad input.
    void reject(const InputError& error);

    /// Makes it final after its worker has failed.
    void abandon(const std::string& failure, const CheckOptions& checks);
};

/// One line.
std::string encode(const Outcome& outcome);

/// Nothing for damaged text.
std::optional<Outcome> decode(std::string_view line);

} // namespace gridproof::verify
