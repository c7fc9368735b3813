// Results on disk, one file for each job.
//
// The file's name is a hash of the source's fingerprint, the facts, the options and the program's build. A launch that
// has build options of its own may read other headers, so an entry lists those, and holds only while they are
// unchanged. An entry is replaced whole and carries a checksum, so a concurrent run or damage costs only a miss.
#pragma once

#include "verify/job.h"
#include "verify/pipeline/outcome.h"

#include <map>

namespace gridproof::verify {

struct CacheEntry {
    std::size_t launches = 0;
    std::map<std::size_t, Outcome> outcomes;  ///< Of some of the launches.
    std::map<std::string, std::string> files; ///< Paths, and the hashes of their contents.
};

class Cache {
public:
    explicit Cache(const std::string& root) : folder(root + "/results") {}

    static std::string key(const Job& job, const RunOptions& options, std::string_view fingerprint);

    std::optional<CacheEntry> load(const std::string& key);

    /// Notes what the files hold now.
    void addFiles(CacheEntry& entry, const std::vector<std::string>& paths);

    /// A cache that cannot be written only makes the next run slower, so this does not fail.
    void store(const std::string& key, const CacheEntry& entry) const;

    /// Once a day, removes the entries that have gone unused for a month.
    void prune() const;

private:
    const std::string& contentHash(const std::string& path);
    std::string pathOf(const std::string& key) const;

    std::string folder;
    std::map<std::string, std::string> contentHashes;
};

} // namespace gridproof::verify
