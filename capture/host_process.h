// Runs the user's program with the layer in its environment.
#pragma once

#include <string>
#include <vector>

namespace gridproof::capture {

/// A private folder for one run. It is removed however this process ends.
class ScratchFolder {
public:
    ScratchFolder(); ///< Throws InputError.
    ~ScratchFolder();
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;

    const std::string& path() const { return folder; }

private:
    std::string folder;
    int lifeline = -1;
};

/// Runs `command`, which captures into `folder`, and waits for it and for the children of it that use OpenCL.
/// Ctrl-C meanwhile ends only the program. Gives its status in words: "exited with status 0". Throws InputError if it
/// cannot be started.
std::string runHost(const std::vector<std::string>& command, const std::string& folder, bool outputToStandardError);

} // namespace gridproof::capture
