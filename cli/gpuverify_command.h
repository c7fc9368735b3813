// `gridproof gpuverify`: GPUVerify's flags, translated to launch facts and options.
#pragma once

#include "cli/options.h"

namespace gridproof::cli {

struct GpuVerifyRequest {
    Options options;
    std::vector<verify::Job> jobs;
};

/// Gives nothing once it has printed the help. Throws InputError.
std::optional<GpuVerifyRequest> parseGpuVerify(const std::vector<std::string>& arguments);

/// `arguments` are those after the command's name. Gives the exit code. Throws InputError.
int gpuVerifyCommand(const std::vector<std::string>& arguments);

} // namespace gridproof::cli
