// `gridproof check`: verifies kernel files and spec files.
#pragma once

#include "verify/job.h"

namespace gridproof::cli {

/// `arguments` are those after the command's name. Gives the exit code. Throws InputError.
int checkCommand(const std::vector<std::string>& arguments);

/// By the file's extension. Throws InputError if that names no language.
Language languageOf(const std::string& file);

/// One job for each launch of a spec file. Throws InputError.
std::vector<verify::Job> specFileJobs(const std::string& path, std::optional<Language> language = std::nullopt);

} // namespace gridproof::cli
