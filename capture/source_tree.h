// A captured program as files that compile anywhere:
//
//     captured/scan.cl            the source; for a linked program, a file that includes scan.part1.cl, scan.part2.cl
//     captured/scan.headers/      the headers from disk, placed as they were relative to each other
//     captured/scan.embedded/     the headers that were given to clCompileProgram
#pragma once

#include "capture/records.h"
#include "specs/launch_spec.h"

namespace gridproof::capture {

/// Paths are relative to the folder of the spec file.
struct SourceTree {
    std::vector<File> files; ///< The one to compile comes first.
    specs::BuildOptions build;
    bool commentsGiveOffset = false; ///< A launch must then say even that its offset is zero.
};

inline constexpr std::string_view sourceFolder = "captured/";

/// `name` is an identifier. Throws InputError if the program has no source, or its parts cannot be read as one.
SourceTree layOut(const Program& program, const Device& device, const std::string& name);

} // namespace gridproof::capture
