// `gridproof run`: runs a program under the capture layer, writes its launches as a project, and checks that project.
#pragma once

#include <string>
#include <vector>

namespace gridproof::cli {

/// `arguments` are those after the command's name. Gives the exit code. Throws InputError.
int runCommand(const std::vector<std::string>& arguments);

} // namespace gridproof::cli
