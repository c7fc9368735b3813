// The properties that a launch is checked for, and what can be known of each.
#pragma once

#include <array>
#include <cstddef>
#include <string_view>

namespace gridproof {

enum class Language { OpenCl, Cuda };

/// `Assertion` is GPUVerify's `__assert`; it is requested only by `gridproof gpuverify`.
enum class Property { Race, Bounds, Divergence, Assertion };
inline constexpr std::array allProperties{Property::Race, Property::Bounds, Property::Divergence, Property::Assertion};

/// `Conditional` holds once the other requested properties do.
enum class Status { Proved, Defect, Undecided, Skipped, Conditional };

template <typename T>
struct PerProperty {
    std::array<T, allProperties.size()> values{};

    T& operator[](Property property) { return values[static_cast<std::size_t>(property)]; }
    const T& operator[](Property property) const { return values[static_cast<std::size_t>(property)]; }
    bool operator==(const PerProperty&) const = default;
};

constexpr std::string_view name(Property property) {
    return PerProperty<std::string_view>{{"race", "bounds", "divergence", "assertion"}}
        .values[static_cast<std::size_t>(property)];
}

constexpr std::string_view name(Status status) {
    constexpr std::array names{"proved", "defect", "undecided", "skipped", "conditional"};
    return names[static_cast<std::size_t>(status)];
}

struct CheckOptions {
    PerProperty<bool> requested{{true, true, true, false}};
    bool allowSameValueWrites = false;
    bool strictBarriers = false;   ///< A CUDA thread that has exited does not count as arrived.
    bool onlyWithinGroups = false; ///< Races between groups are assumed away.
    unsigned lockStepWidth = 0;    ///< If not 0, each run of this many linear local IDs executes in lock-step.
    double timeoutSeconds = 30;
};

} // namespace gridproof
