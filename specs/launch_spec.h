// Launch facts as the user wrote them, from flags, comments or a spec file. Expressions stay text.
#pragma once

#include "support/error.h"

#include <optional>
#include <string>
#include <vector>

namespace gridproof::specs {

/// `position` is that of the first character.
struct Text {
    std::string text;
    Position position;
};

struct Binding {
    Text name; ///< An argument, or a path into one: "params.cols".
    Text value;
};

struct BufferSize {
    Text name;
    Text size;
    bool inBytes = false;
};

struct ImageSize {
    Text name;
    std::vector<Text> extents;
};

/// `name` starts `byteOffset` bytes into `storage`: another argument, or a name for a buffer that the kernel does not
/// receive. `--alias` is a window at 0.
struct Window {
    Text name;
    Text storage;
    Text byteOffset;
};

struct BuildOptions {
    std::vector<std::string> defines; ///< NAME or NAME=VALUE
    std::vector<std::string> includes;
    std::string standard;           ///< "CL1.2", "c++17"; empty for the default.
    std::vector<std::string> other; ///< Further compiler options, as a host passes them: "-cl-fast-relaxed-math".
    std::string compileCommands;    ///< The folder of `-p`.

    bool operator==(const BuildOptions&) const = default;
};

/// One launch, with sweeps and may-alias pairs already expanded.
struct LaunchSpec {
    /// Empty if left out. An entry "*" leaves that dimension open.
    std::vector<Text> global, groups, local, offset;
    std::vector<BufferSize> buffers;
    std::optional<Text> sharedBytes;
    std::vector<ImageSize> images;
    std::vector<Binding> arguments;
    std::vector<Text> requirements;
    std::vector<Text> distinct, lets, nullable;
    std::vector<Window> windows;
    std::vector<Binding> alignments;     ///< In bytes.
    std::vector<unsigned> subGroupSizes; ///< Empty for the default.

    /// For a launch that is derived from host code: where it is made, and what could not be derived.
    Position origin;
    std::vector<Text> underived; ///< "the size of `out`", at the host line that hides it.
};

} // namespace gridproof::specs
