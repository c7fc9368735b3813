#include "verify/job.h"

#include "specs/cases.h"
#include "verify/pipeline/batch.h"
#include "verify/pipeline/cache.h"

#include <algorithm>
#include <set>

namespace gridproof::verify {
namespace {

using Outcomes = std::map<std::pair<std::size_t, std::size_t>, Outcome>; ///< By job and launch.

std::vector<Job> withoutSweeps(const std::vector<Job>& jobs) {
    std::vector<Job> expanded;
    for (const Job& job : jobs) {
        std::vector<specs::Case> cases;
        try {
            cases = specs::sweepCases(job.facts);
        } catch (const InputError& error) {
            expanded.push_back(job);
            expanded.back().error = error;
        }
        for (specs::Case& swept : cases) {
            expanded.push_back(job);
            expanded.back().name = specs::joinLabels(job.name, swept.label);
            expanded.back().facts = std::move(swept.facts);
        }
    }
    return expanded;
}

std::vector<std::vector<std::size_t>> formBatches(const Run& run) {
    std::vector<std::vector<std::size_t>> batches;
    std::vector<specs::BuildOptions> builds;
    for (std::size_t index = 0; index < run.jobs.size(); ++index) {
        if (!run.splitsJobs() && !run.owns(index, 0))
            continue;
        const Job& job = run.jobs[index];
        const specs::BuildOptions build = buildOptions(job.facts);
        const auto fits = [&](std::size_t batch) {
            const Job& other = run.jobs[batches[batch][0]];
            return other.file == job.file && builds[batch] == build && other.language == job.language &&
                   other.gpuVerifyDialect == job.gpuVerifyDialect && other.text == job.text;
        };
        std::size_t batch = 0;
        while (batch < batches.size() && !fits(batch))
            ++batch;
        if (batch == batches.size()) {
            batches.emplace_back();
            builds.push_back(build);
        }
        batches[batch].push_back(index);
    }
    return batches;
}

/// Tells one clause that the user wrote from every other, whichever jobs it went to.
std::pair<Position, std::string> identity(const specs::Clause& clause) {
    return {clause.values.empty() ? Position{} : clause.values[0].position, toString(clause)};
}

/// A fact may skip the kernels that lack a name in it, but one that fits no kernel is a mistake.
void rejectUnusedFacts(const Run& run, Outcomes& outcomes) {
    const std::vector<Job>& jobs = run.jobs;
    std::set<std::pair<Position, std::string>> used;
    std::ranges::transform(run.options.factsOfOthers, std::inserter(used, used.end()), identity);
    for (std::size_t job = 0; job < jobs.size(); ++job)
        if (run.splitsJobs() || !run.owns(job, 0))
            std::ranges::transform(jobs[job].facts, std::inserter(used, used.end()), identity);
    for (const auto& [id, outcome] : outcomes)
        for (std::size_t clause = 0; clause < jobs[outcome.job].facts.size(); ++clause)
            if (std::ranges::find(outcome.skips, clause, &Skip::clause) == outcome.skips.end())
                used.insert(identity(jobs[outcome.job].facts[clause]));

    for (auto& [id, outcome] : outcomes) {
        const specs::Facts& facts = jobs[outcome.job].facts;
        const auto unused = std::ranges::find_if(
            outcome.skips, [&](const Skip& skip) { return !used.contains(identity(facts[skip.clause])); });
        if (unused != outcome.skips.end())
            outcome.reject({mention(facts[unused->clause], unused->name).value_or(Position{}), unused->cause});
    }
}

class Collector {
public:
    explicit Collector(const Run& whole) : run(whole), batches(formBatches(run)), heard(run.jobs.size()) {
        for (const std::vector<std::size_t>& batch : batches)
            unheard += batch.size();
    }

    Outcomes collect() {
        std::vector<Task> tasks;
        tasks.reserve(batches.size());
        for (const std::vector<std::size_t>& batch : batches)
            tasks.push_back({[&](const Channel& channel) { verifyBatch(run, batch, channel); },
                             [&](std::string_view line) { record(decode(line).value()); },
                             [&](const std::optional<std::string>& failure) {
                                 if (failure)
                                     abandon(batch, *failure);
                             }});
        run.workers.run(tasks);
        return std::move(outcomes);
    }

private:
    void record(Outcome outcome) {
        unheard -= heard[outcome.job] ? 0 : 1;
        heard[outcome.job] = true;
        done += outcome.isFinal() ? 1 : 0;
        Outcome& known = outcomes[{outcome.job, outcome.launch}];
        known = std::move(outcome);
        if (run.options.progress)
            run.options.progress(done, outcomes.size() + unheard);
    }

    void abandon(const std::vector<std::size_t>& batch, const std::string& failure) {
        for (const std::size_t job : batch) {
            if (!heard[job])
                record(wholeJobOutcome(run.jobs[job], job));
            for (auto entry = outcomes.lower_bound({job, 0}); entry != outcomes.end() && entry->first.first == job;
                 ++entry) {
                done += entry->second.isFinal() ? 0 : 1;
                entry->second.abandon(failure, checkOptions(run.jobs[job].facts, run.options.checks));
            }
        }
    }

    const Run& run;
    std::vector<std::vector<std::size_t>> batches;
    std::vector<bool> heard; ///< For each job.
    std::size_t unheard = 0, done = 0;
    Outcomes outcomes;
};

} // namespace

std::vector<report::Result> runJobs(const std::vector<Job>& given, const RunOptions& options) {
    const std::vector<Job> jobs = withoutSweeps(given);
    const Workers workers(options.workers, options.memoryMegabytes);
    const Run run{jobs, options, workers};
    Outcomes outcomes = Collector(run).collect();
    rejectUnusedFacts(run, outcomes);
    if (!options.cacheFolder.empty())
        Cache(options.cacheFolder).prune();

    std::vector<report::Result> results;
    results.reserve(outcomes.size());
    for (auto& [id, outcome] : outcomes)
        results.push_back(std::move(outcome.result));
    return results;
}

} // namespace gridproof::verify
