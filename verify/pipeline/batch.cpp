#include "verify/pipeline/batch.h"

#include "verify/pipeline/cache.h"
#include "verify/pipeline/heap.h"
#include "verify/pipeline/launch.h"

#include <algorithm>
#include <utility>

namespace gridproof::verify {
namespace {

/// While this worker only waits, its own workers are the ones under a limit.
constexpr double unlimitedSeconds = 1e9;

struct OpenJob {
    std::vector<PlannedLaunch> plan;
    std::string key; ///< Empty if it is not to be cached.
    CacheEntry entry;
    std::size_t unfinished = 0;
};

class Batch {
public:
    Batch(const Run& whole, const std::vector<std::size_t>& indices, const Channel& parent)
        : run(whole), batch(indices), channel(parent), cache(run.options.cacheFolder) {}

    void verify() {
        for (const std::size_t job : batch) {
            try {
                open(job);
            } catch (const InputError& error) {
                reject(job, error);
            }
        }
        if (launches.size() == 1) {
            finish(verifyLaunch(launches[0], *sources, run.options, channel));
        } else if (!launches.empty()) {
            channel.allow(unlimitedSeconds);
            forkLaunches();
        }
    }

private:
    /// Sends what the cache has of the job, and lists its other launches.
    void open(std::size_t index) {
        const Job& job = run.jobs[index];
        if (job.error)
            throw InputError(*job.error);
        channel.allow(compileSeconds(checkOptions(job.facts, run.options.checks)));
        if (!sources)
            sources.emplace(job, run.options.cacheFolder);
        OpenJob& state = jobs[index];
        const bool isKnown = !run.options.cacheFolder.empty() && lookUp(job, state);

        const auto isMissing = [&](std::size_t launch) {
            return run.owns(index, launch) && !state.entry.outcomes.contains(launch);
        };
        bool isComplete = isKnown;
        for (std::size_t launch = 0; launch < state.entry.launches; ++launch)
            isComplete = isComplete && !isMissing(launch);
        if (!isComplete) {
            state.plan = plan(job, *sources, selectsSeveralKernels());
            state.entry.launches = state.plan.size();
        }
        for (std::size_t launch = 0; launch < state.entry.launches; ++launch) {
            if (isMissing(launch)) {
                announce(index, launch);
            } else if (run.owns(index, launch)) {
                Outcome outcome = state.entry.outcomes[launch];
                outcome.job = index;
                outcome.result.cached = true;
                outcome.result.seconds = {};
                outcome.result.peakBytes = 0;
                channel.send(encode(outcome));
            }
        }
    }

    bool lookUp(const Job& job, OpenJob& state) {
        if (fingerprint.empty()) {
            frontend::Source source = baseSource(job, *sources);
            source.kernel.reset();
            try {
                fingerprint = frontend::fingerprint(source);
            } catch (const InputError&) {
                return false; // Compiling tells whether the error concerns a kernel.
            }
        }
        state.key = Cache::key(job, run.options, fingerprint);
        std::optional<CacheEntry> entry = cache.load(state.key);
        if (entry)
            state.entry = std::move(*entry);
        return entry.has_value();
    }

    bool selectsSeveralKernels() const {
        const auto kernel = [&](std::size_t job) { return selectedKernel(run.jobs[job].facts); };
        return std::ranges::any_of(batch, [&](std::size_t job) { return kernel(job) != kernel(batch[0]); });
    }

    void announce(std::size_t index, std::size_t launch) {
        const Job& job = run.jobs[index];
        OpenJob& state = jobs[index];
        const PlannedLaunch& planned = state.plan[launch];
        Outcome outcome{
            index, launch, Outcome::Stage::Planned, {job.file, planned.kernel.name, planned.label, job.language}};
        outcome.result.position = planned.kernel.position;
        channel.send(encode(outcome));
        const bool isOnly = run.jobs.size() == 1 && state.entry.launches == 1 && run.options.factsOfOthers.empty();
        launches.push_back({job, planned, outcome, isOnly});
        ++state.unfinished;
    }

    void reject(std::size_t index, const InputError& error) const {
        if (!run.owns(index, 0))
            return;
        Outcome outcome = wholeJobOutcome(run.jobs[index], index);
        outcome.reject(error);
        channel.send(encode(outcome));
    }

    void forkLaunches() {
        std::vector<Task> tasks;
        tasks.reserve(launches.size());
        for (LaunchTask& launch : launches) {
            const auto work = [&](const Channel& own) {
                own.send(encode(verifyLaunch(launch, *sources, run.options, own)));
            };
            const auto receive = [&](std::string_view line) { launch.outcome = decode(line).value(); };
            const auto conclude = [&](const std::optional<std::string>& failure) {
                if (failure)
                    launch.outcome.abandon(
                        *failure, checkOptions(overlay(launch.planned.comments, launch.job.facts), run.options.checks));
                finish(std::move(launch.outcome));
            };
            tasks.push_back({work, receive, conclude});
        }
        run.workers.run(tasks);
    }

    void finish(Outcome outcome) {
        OpenJob& state = jobs[outcome.job];
        std::vector<std::string> files = std::exchange(outcome.files, {});
        std::erase(files, run.jobs[outcome.job].file);
        channel.send(encode(outcome));
        if (state.key.empty())
            return;
        if (outcome.stage == Outcome::Stage::Lasting) {
            cache.addFiles(state.entry, files);
            state.entry.outcomes[outcome.launch] = std::move(outcome);
        }
        if (--state.unfinished == 0 && !state.entry.outcomes.empty())
            cache.store(state.key, state.entry);
    }

    const Run& run;
    const std::vector<std::size_t>& batch;
    const Channel& channel;
    Cache cache;
    std::optional<Sources> sources;
    std::string fingerprint;
    std::map<std::size_t, OpenJob> jobs;
    std::vector<LaunchTask> launches;
};

} // namespace

Outcome wholeJobOutcome(const Job& job, std::size_t index) {
    const specs::Clause* kernel = specs::find(job.facts, specs::Key::Kernel);
    Outcome outcome{.job = index,
                    .result = {job.file, kernel != nullptr ? kernel->values[0].text : "", job.name, job.language}};
    outcome.result.position = {job.file};
    return outcome;
}

void verifyBatch(const Run& run, const std::vector<std::size_t>& batch, const Channel& channel) {
    useHugePages();
    // It lives as long as the worker, whose exit frees it at no cost.
    static Batch* current = nullptr;
    current = new Batch(run, batch, channel);
    current->verify();
}

} // namespace gridproof::verify
