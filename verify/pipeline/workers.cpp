#include "verify/pipeline/workers.h"

#include "support/files.h"

#include <fmt/format.h>
#include <llvm/Support/ErrorHandling.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <list>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <system_error>
#include <unistd.h>

namespace gridproof::verify {
namespace {

using Clock = std::chrono::steady_clock;

/// The first character of each line on a worker's pipe.
enum Tag : char { Message = 'm', Allowance = 'a', Failure = 'f', Done = 'd' };

/// Linux leaves at least 128 MiB free below the stack of a new process, so the stack can grow this far in place.
constexpr rlim_t stackBytes = rlim_t{120} << 20;
constexpr int outOfMemoryStatus = 75;

void sendLine(int descriptor, Tag tag, std::string_view text) {
    if (!writeAll(descriptor, fmt::format("{}{}\n", static_cast<char>(tag), text)))
        _exit(1);
}

int checked(int result, const char* call) {
    if (result < 0)
        throw std::system_error(errno, std::generic_category(), call);
    return result;
}

void setLimit(int resource, rlim_t value) {
    rlimit limit{};
    getrlimit(resource, &limit);
    limit.rlim_cur = std::min(value, limit.rlim_max);
    setrlimit(resource, &limit);
}

void limitResources(unsigned megabytes) {
    setLimit(RLIMIT_STACK, stackBytes);
    setLimit(RLIMIT_CORE, 0);
#ifndef GRIDPROOF_SANITIZED // The sanitizers' own tables are far larger than any such limit.
    if (megabytes != 0)
        setLimit(RLIMIT_DATA, rlim_t{megabytes} << 20);
#endif
    static_cast<void>(megabytes);
    std::set_new_handler([] { _exit(outOfMemoryStatus); });
    llvm::remove_bad_alloc_error_handler();
    llvm::install_bad_alloc_error_handler([](void*, const char*, bool) { _exit(outOfMemoryStatus); });
}

struct Running {
    const Task* task = nullptr;
    pid_t process = 0;
    int pipe = -1;
    std::string unread;
    Clock::time_point deadline = Clock::time_point::max();
    std::optional<std::string> failure;
    bool done = false;
};

/// One call of Workers::run. It always has a slot for one worker, and takes a free slot for each further one.
class Supervisor {
public:
    Supervisor(int slots, unsigned megabytes) : freeSlots(slots), memoryMegabytes(megabytes) {
        sigset_t ending;
        sigemptyset(&ending);
        for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
            struct sigaction action{};
            sigaction(number, nullptr, &action);
            if (action.sa_handler != SIG_IGN)
                sigaddset(&ending, number);
        }
        signals = checked(signalfd(-1, &ending, SFD_CLOEXEC), "signalfd");
        sigprocmask(SIG_BLOCK, &ending, &formerMask);
        std::signal(SIGCHLD, SIG_DFL);
    }

    Supervisor(const Supervisor&) = delete;
    Supervisor& operator=(const Supervisor&) = delete;

    /// Unblocking delivers a signal that `run` saw and left pending.
    ~Supervisor() {
        for (const Running& worker : running)
            kill(worker.process, SIGTERM);
        for (const Running& worker : running) {
            kill(worker.process, SIGCONT);
            close(worker.pipe);
            waitpid(worker.process, nullptr, 0);
        }
        close(signals);
        sigprocmask(SIG_SETMASK, &formerMask, nullptr);
    }

    void run(const std::vector<Task>& tasks) {
        for (auto next = tasks.begin(); next != tasks.end() || !running.empty();) {
            eventfd_t slot = 0;
            if (next != tasks.end() && (running.empty() || eventfd_read(freeSlots, &slot) == 0))
                start(*next++);
            else if (!awaitEvents(next != tasks.end()))
                return;
        }
    }

private:
    void start(const Task& task) {
        int ends[2];
        checked(pipe2(ends, O_CLOEXEC), "pipe");
        const pid_t parent = getpid();
        const pid_t process = checked(fork(), "fork");
        if (process == 0) {
            close(ends[0]);
            becomeWorker(task, ends[1], parent);
        }
        close(ends[1]);
        running.push_back({&task, process, ends[0]});
    }

    /// Leaves by _exit: freeing a compiled file takes as long as verifying it.
    [[noreturn]] void becomeWorker(const Task& task, int pipe, pid_t parent) const {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        if (getppid() != parent)
            _exit(1);
        close(signals);
        for (const Running& sibling : running)
            close(sibling.pipe);
        std::signal(SIGTERM, SIG_DFL);
        sigset_t none;
        sigemptyset(&none);
        sigprocmask(SIG_SETMASK, &none, nullptr);
        limitResources(memoryMegabytes);
        try {
            task.work(Channel(pipe));
            sendLine(pipe, Done, "");
        } catch (const std::exception& error) {
            std::string cause = error.what();
            std::ranges::replace(cause, '\n', ' ');
            sendLine(pipe, Failure, cause);
        }
        _exit(0);
    }

    /// False if this process is to end.
    bool awaitEvents(bool wantsSlot) {
        std::vector<pollfd> watched{{signals, POLLIN, 0}, {wantsSlot ? freeSlots : -1, POLLIN, 0}};
        Clock::time_point wake = Clock::now() + std::chrono::hours(1);
        for (const Running& worker : running) {
            watched.push_back({worker.pipe, POLLIN, 0});
            wake = std::min(wake, worker.deadline);
        }
        const auto wait = std::chrono::ceil<std::chrono::milliseconds>(wake - Clock::now()).count();
        poll(watched.data(), watched.size(), static_cast<int>(std::max<decltype(+wait)>(wait, 0)));
        if (watched[0].revents != 0)
            return false;

        auto events = watched.begin() + 2;
        for (auto worker = running.begin(); worker != running.end(); ++events) {
            if (events->revents != 0 && !readFrom(*worker)) {
                finish(worker++);
                continue;
            }
            if (events->revents == 0 && Clock::now() >= worker->deadline) {
                kill(worker->process, SIGKILL);
                worker->deadline = Clock::time_point::max();
                worker->failure = "it ran out of time and was stopped; see --timeout";
            }
            ++worker;
        }
        return true;
    }

    /// False at the end of the pipe.
    static bool readFrom(Running& worker) {
        char buffer[1 << 16];
        const ssize_t count = read(worker.pipe, buffer, sizeof buffer);
        if (count <= 0)
            return count < 0 && errno == EINTR;
        std::size_t begin = 0, end = worker.unread.size();
        worker.unread.append(buffer, count);
        for (; (end = worker.unread.find('\n', end)) != std::string::npos; begin = ++end) {
            const std::string text = worker.unread.substr(begin + 1, end - begin - 1);
            switch (worker.unread[begin]) {
            case Allowance: worker.deadline = Clock::now() + std::chrono::milliseconds(std::stoll(text)); break;
            case Failure: worker.failure = "gridproof failed: " + text; break;
            case Done: worker.done = true; break;
            default: worker.task->receive(text);
            }
        }
        worker.unread.erase(0, begin);
        return true;
    }

    void finish(std::list<Running>::iterator position) {
        const Running worker = std::move(*position);
        running.erase(position);
        close(worker.pipe);
        int status = 0;
        waitpid(worker.process, &status, 0);
        if (!running.empty())
            eventfd_write(freeSlots, 1);
        worker.task->finish(worker.done ? std::nullopt : std::optional(worker.failure.value_or(describe(status))));
    }

    std::string describe(int status) const {
        if (WIFSIGNALED(status))
            return fmt::format("its worker died of signal {} ({})", WTERMSIG(status), strsignal(WTERMSIG(status)));
        if (WEXITSTATUS(status) == outOfMemoryStatus)
            return fmt::format("it ran out of memory at {} MB; see --memory", memoryMegabytes);
        return fmt::format("its worker exited with status {}", WEXITSTATUS(status));
    }

    int freeSlots;
    unsigned memoryMegabytes;
    int signals = -1;
    sigset_t formerMask{};
    std::list<Running> running;
};

} // namespace

void Channel::send(std::string_view message) const { sendLine(descriptor, Message, message); }

void Channel::allow(double seconds) const {
    sendLine(descriptor, Allowance, std::to_string(static_cast<long long>(seconds * 1000)));
}

Workers::Workers(unsigned count, unsigned megabytes)
    : freeSlots(checked(eventfd(std::max(count, 1U) - 1, EFD_SEMAPHORE | EFD_NONBLOCK | EFD_CLOEXEC), "eventfd")),
      memoryMegabytes(megabytes) {}

Workers::~Workers() { close(freeSlots); }

void Workers::run(const std::vector<Task>& tasks) const { Supervisor(freeSlots, memoryMegabytes).run(tasks); }

} // namespace gridproof::verify
