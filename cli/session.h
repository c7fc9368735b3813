// The steps that every command ends with: `return publish(verifyJobs(jobs, options), options);`
#pragma once

#include "cli/options.h"

namespace gridproof::cli {

enum ExitCode { ExitProved = 0, ExitDefect = 1, ExitBadInput = 2, ExitUndecided = 3 };

/// Runs the jobs with the flags' facts over their own, and shows progress on a terminal.
std::vector<report::Result> verifyJobs(std::vector<verify::Job> jobs, const Options& options);

/// Prints bad input to standard error.
int complain(const InputError& error);

/// Applies the baseline, writes every requested report, and gives the exit code. Throws InputError if a file cannot be
/// written.
int publish(std::vector<report::Result> results, const Options& options, report::RenderOptions rendering = {});

} // namespace gridproof::cli
