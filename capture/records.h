// What the layer writes into the capture folder, and the reader reads back.
//
//     tally           one counter for each distinct launch, mapped into every process of the program
//     1234.journal    the records of process 1234, each written before the call that it describes
//
// A launch is written once and then only counted, so repeats cost no memory and no system call. Nothing is buffered,
// so a crash loses nothing. Records hold no handle and no address: equal launches are equal bytes.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <variant>
#include <vector>

namespace gridproof::capture {

inline constexpr const char* folderVariable = "GRIDPROOF_CAPTURE";
inline constexpr std::string_view tallyName = "tally";
inline constexpr std::string_view journalExtension = ".journal";

inline constexpr std::uint64_t formatVersion = 1;

/// The start of the tally. `maximumLaunches` counters follow.
struct TallyHeader {
    std::uint64_t version = formatVersion;
    std::uint64_t slots = 0;      ///< Counters handed out, in the order in which launches were first seen.
    std::uint64_t unrecorded = 0; ///< Launches that found no free counter.
    std::uint64_t idle = 0;       ///< Calls that ran nothing: the device refused them, or the NDRange was empty.

    static auto fields(auto& self) { return std::tie(self.version, self.slots, self.unrecorded, self.idle); }
};

inline constexpr std::uint64_t maximumLaunches = 100'000;
inline constexpr std::size_t tallyBytes = sizeof(TallyHeader) + maximumLaunches * sizeof(std::uint64_t);

/// A hash of contents, by which records refer to each other.
using Digest = std::uint64_t;

inline Digest digestOf(std::string_view bytes) { return std::hash<std::string_view>{}(bytes); }

struct File {
    std::string path;
    std::string text;

    static auto fields(auto& self) { return std::tie(self.path, self.text); }
};

/// One translation unit, or something that has no source.
struct Part {
    std::string source;
    std::string options;
    std::string folder;         ///< The working folder, from which relative paths start.
    std::vector<File> headers;  ///< As they were on disk at the time, by absolute path.
    std::vector<File> embedded; ///< Given to clCompileProgram, by the name that includes them.
    Digest binary = 0;          ///< If not 0, the part was loaded from this binary.
    std::string origin;         ///< Set if there is no source: "a binary", "SPIR-V".

    static auto fields(auto& self) {
        return std::tie(self.source, self.options, self.folder, self.headers, self.embedded, self.binary, self.origin);
    }
};

/// It has several parts if it was linked.
struct Program {
    std::vector<Part> parts;

    static auto fields(auto& self) { return std::tie(self.parts); }
};

/// The host has read this binary of a program, and may load it in a later run.
struct Binary {
    Digest binary = 0;
    Digest program = 0;

    static auto fields(auto& self) { return std::tie(self.binary, self.program); }
};

struct Device {
    std::string version;    ///< "OpenCL 3.0 ..."
    std::string extensions; ///< Separated by spaces.

    static auto fields(auto& self) { return std::tie(self.version, self.extensions); }
};

/// Never set, or set through an extension that the layer does not see.
struct Unset {
    static auto fields(auto&) { return std::tie(); }
};

/// Passed by value. A null buffer is eight zero bytes.
struct Value {
    std::string bytes;

    static auto fields(auto& self) { return std::tie(self.bytes); }
};

/// Set with a size and no value: `__local` memory, or a null buffer.
struct SizeOnly {
    std::uint64_t bytes = 0;

    static auto fields(auto& self) { return std::tie(self.bytes); }
};

struct Sampler {
    static auto fields(auto&) { return std::tie(); }
};

/// It starts `bytes` into the argument that starts first among those that it overlaps, directly or through others.
struct Overlap {
    std::uint64_t argument = 0;
    std::uint64_t bytes = 0;

    static auto fields(auto& self) { return std::tie(self.argument, self.bytes); }
};

/// A buffer, an image or a pointer to shared virtual memory.
struct Memory {
    std::optional<std::uint64_t> bytes; ///< Unknown for a pointer that is not the start of an allocation.
    std::vector<std::uint64_t> extents; ///< Of an image, with an array's layer count last.
    std::optional<Overlap> overlap;

    static auto fields(auto& self) { return std::tie(self.bytes, self.extents, self.overlap); }
};

using Argument = std::variant<Unset, Value, SizeOnly, Sampler, Memory>;

struct Launch {
    Digest program = 0;
    Digest device = 0;
    std::string kernel;
    std::vector<std::uint64_t> global;
    std::vector<std::uint64_t> local;  ///< Empty if the host leaves it to the driver.
    std::vector<std::uint64_t> offset; ///< Empty if it is zero.
    std::vector<Argument> arguments;

    static auto fields(auto& self) {
        return std::tie(self.program, self.device, self.kernel, self.global, self.local, self.offset, self.arguments);
    }
};

/// What the device says of a launch. 0 means that it does not say.
struct DeviceChoices {
    std::uint64_t largestGroup = 0;
    std::uint64_t subGroupSize = 0;

    static auto fields(auto& self) { return std::tie(self.largestGroup, self.subGroupSize); }
};

struct FirstLaunch {
    std::uint64_t slot = 0; ///< Its counter in the tally.
    Launch launch;
    DeviceChoices choices;

    static auto fields(auto& self) { return std::tie(self.slot, self.launch, self.choices); }
};

using Record = std::variant<Program, Binary, Device, FirstLaunch>;

} // namespace gridproof::capture
