// A defect as files that other tools run: an Oclgrind simulation, and a host program in C or CUDA.
#pragma once

#include "report/result.h"

namespace gridproof::report {

/// One launch with every byte decided.
struct Replica {
    struct Patch {
        std::uint64_t offset = 0;
        unsigned bytes = 0;
        std::uint64_t value = 0; ///< Little-endian.
    };

    /// One allocation: `fill`, repeated, under the patches, of which later ones win.
    struct Memory {
        std::string name;
        std::uint64_t bytes = 0;
        std::vector<std::uint8_t> fill{0};
        std::vector<Patch> patches;
        bool sizeIsGuessed = false;
        bool isVariable = false; ///< A CUDA variable with this name, and no allocation.
    };

    struct Pointer {
        std::uint64_t position = 0; ///< Within the argument, which may be a struct.
        std::size_t memory = 0;
        std::uint64_t start = 0, bytes = 0; ///< The window of that memory.
    };

    struct Argument {
        enum class Kind { Value, Buffer, Local, Image, Sampler };

        Kind kind = Kind::Value;
        std::string name, type;
        std::vector<std::uint8_t> value; ///< With 0 in place of each pointer.
        std::vector<Pointer> pointers;   ///< A null one is left out.
        Triple size{};                   ///< An image's extents, or first the bytes of local memory.
    };

    Language language = Language::OpenCl;
    std::string kernel;
    std::vector<File> sources;        ///< The main file first. Names are relative to a folder that holds them all.
    std::vector<std::string> defines; ///< NAME or NAME=VALUE
    std::vector<std::string> includeFolders; ///< Relative as the sources are.
    std::vector<std::string> options;
    std::vector<Memory> memories;
    std::vector<Argument> arguments;
    std::uint64_t sharedBytes = 0;
    bool isCooperative = false; ///< It synchronises the whole grid.
};

/// The sources, the programs, and a script `run.sh` that builds and runs them.
std::vector<File> makeReproducer(const Replica& replica, const Finding& finding);

} // namespace gridproof::report
