// gridproof.toml: a list of launches, and the defaults that they share.
#pragma once

#include "specs/facts.h"

namespace gridproof::specs {

inline constexpr int specFormatVersion = 1;

struct SpecEntry {
    std::string file;
    std::string name; ///< Tells apart the launches of one kernel. May be empty.
    Facts facts;      ///< The kernel's name and the build options too. See factsOf.
    Position position;
    std::string remark;               ///< For writing: a comment above the entry.
    std::optional<Language> language; ///< As read, for a file whose extension does not tell.
};

/// The entries of the spec file at `path`, each over the file's defaults. Their paths are made relative to the working
/// folder. Throws InputError.
std::vector<SpecEntry> parseSpecFile(std::string_view text, const std::string& path);

/// The text of a spec file that opens with `remark` as a comment. Paths are written as they are.
std::string formatSpecFile(const std::vector<SpecEntry>& entries, std::string_view remark = {});

} // namespace gridproof::specs
