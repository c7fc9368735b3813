// The findings that a project has accepted, so that only new ones fail it. They go by fingerprint, not by line.
#pragma once

#include "report/result.h"

namespace gridproof::cli {

/// Writes every finding that the source does not already suppress. Throws InputError.
void writeBaseline(const std::vector<report::Result>& results, const std::string& path);

/// Marks the findings that the file lists as suppressed. Verdicts stay as they are. Throws InputError.
void applyBaseline(std::vector<report::Result>& results, const std::string& path);

} // namespace gridproof::cli
