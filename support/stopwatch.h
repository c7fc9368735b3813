// Adds the time that a scope takes to a total.
#pragma once

#include <chrono>

namespace gridproof {

class Stopwatch {
public:
    explicit Stopwatch(double& seconds) : total(seconds) {}
    ~Stopwatch() { total += std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count(); }
    Stopwatch(const Stopwatch&) = delete;
    Stopwatch& operator=(const Stopwatch&) = delete;

private:
    double& total;
    std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();
};

} // namespace gridproof
