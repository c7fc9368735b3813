// Work in forked processes, which alone can be held to a time and memory limit whatever the work does.
//
// A worker starts with everything its parent has, a compiled file included, and may run workers of its own. One count
// of free slots, shared by the whole tree, keeps the number that run at once within the limit.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace gridproof::verify {

/// A worker's line to its parent.
class Channel {
public:
    explicit Channel(int pipe) : descriptor(pipe) {}

    /// `message` has no line break.
    void send(std::string_view message) const;

    /// The worker is killed unless it ends, or calls this again, within that time from now.
    void allow(double seconds) const;

private:
    int descriptor;
};

struct Task {
    std::function<void(const Channel&)> work;      ///< Runs in the worker.
    std::function<void(std::string_view)> receive; ///< Runs in the parent, for each message.
    /// Runs in the parent. `failure` says why the work did not return: "it ran out of time".
    std::function<void(const std::optional<std::string>& failure)> finish;
};

class Workers {
public:
    /// `megabytes` limits each worker's heap; 0 does not.
    Workers(unsigned count, unsigned megabytes);
    ~Workers();
    Workers(const Workers&) = delete;
    Workers& operator=(const Workers&) = delete;

    /// Starts the tasks in order, and returns when all have finished. A signal that ends this process, such as Ctrl-C,
    /// first ends every worker.
    void run(const std::vector<Task>& tasks) const;

private:
    int freeSlots;
    unsigned memoryMegabytes;
};

} // namespace gridproof::verify
