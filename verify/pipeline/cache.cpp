#include "verify/pipeline/cache.h"

#include "support/files.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/BLAKE3.h>
#include <llvm/Support/CachePruning.h>
#include <llvm/Support/MemoryBuffer.h>

#include <link.h>

namespace gridproof::verify {
namespace {

constexpr llvm::StringLiteral header = "gridproof-cache 1 ";

std::string hash(llvm::StringRef bytes) {
    return llvm::toHex(llvm::BLAKE3::hash<20>(llvm::arrayRefFromStringRef(bytes)), /*LowerCase=*/true);
}

/// The ELF notes of the program and of its libraries, Z3 among them. They hold each one's build ID.
std::string buildIdentity() {
    std::string notes;
    dl_iterate_phdr(
        [](dl_phdr_info* object, std::size_t, void* into) {
            // The kernel's own library says nothing of the build.
            if (llvm::StringRef(object->dlpi_name).starts_with("linux-"))
                return 0;
            for (const auto& segment : std::span(object->dlpi_phdr, object->dlpi_phnum)) {
                // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as numbers.
                const auto* bytes = reinterpret_cast<const char*>(object->dlpi_addr + segment.p_vaddr);
                if (segment.p_type == PT_NOTE)
                    static_cast<std::string*>(into)->append(bytes, segment.p_memsz);
            }
            return 0;
        },
        &notes);
    return notes;
}

} // namespace

std::string Cache::key(const Job& job, const RunOptions& options, std::string_view fingerprint) {
    std::string all;
    const auto add = [&](std::string_view part) { all += fmt::format("{}:{}", part.size(), part); };
    const auto addList = [&](int kind, const std::vector<specs::Text>& values) {
        add(fmt::format("{} {}", kind, values.size()));
        for (const specs::Text& value : values)
            add(value.text);
    };
    // Naming every member makes a new one a compile error here.
    const auto& [requested, sameValue, strict, withinGroups, lockStep, timeout] = options.checks;
    const auto& [file, language, name, facts, text, dialect, positional, error] = job;
    add(fmt::format("{} {} {} {} {} {} {} {} {} {}", fmt::join(requested.values, ","), sameValue, strict, withinGroups,
                    lockStep, timeout, options.advice, options.reproducers, static_cast<int>(language), dialect));
    add(buildIdentity());
    add(fingerprint);
    add(file);
    add(name);
    for (const specs::Clause& clause : facts)
        addList(static_cast<int>(clause.key), clause.values);
    for (const Positional& values : positional) {
        add(values.kernel.text);
        addList(static_cast<int>(values.kind), values.values);
    }
    return hash(all);
}

std::optional<CacheEntry> Cache::load(const std::string& key) {
    const auto file = llvm::MemoryBuffer::getFile(pathOf(key), false, false, /*IsVolatile=*/true);
    if (!file)
        return std::nullopt;
    const auto [first, body] = (*file)->getBuffer().split('\n');
    if (first != (header + hash(key + body.str())).str())
        return std::nullopt;

    CacheEntry entry;
    for (const llvm::StringRef line : llvm::split(body, '\n')) {
        const auto [kind, rest] = line.split(' ');
        if (kind == "launches") {
            rest.getAsInteger(10, entry.launches);
        } else if (kind == "file") {
            const auto [contents, path] = rest.split(' ');
            if (contentHash(path.str()) != contents)
                return std::nullopt;
            entry.files[path.str()] = contents;
        } else if (std::optional<Outcome> outcome = decode(rest)) {
            entry.outcomes[outcome->launch] = std::move(*outcome);
        }
    }
    return entry;
}

void Cache::addFiles(CacheEntry& entry, const std::vector<std::string>& paths) {
    for (const std::string& path : paths)
        entry.files[path] = contentHash(path);
}

void Cache::store(const std::string& key, const CacheEntry& entry) const {
    std::string body = fmt::format("launches {}\n", entry.launches);
    for (const auto& [path, contents] : entry.files) {
        if (contents.empty())
            return;
        body += fmt::format("file {} {}\n", contents, path);
    }
    for (const auto& [launch, outcome] : entry.outcomes)
        body += fmt::format("outcome {}\n", encode(outcome));
    try {
        writeFile(pathOf(key), header.str() + hash(key + body) + "\n" + body);
    } catch (const InputError&) {
        return;
    }
}

void Cache::prune() const {
    llvm::CachePruningPolicy policy;
    policy.Interval = std::chrono::hours(24);
    policy.Expiration = std::chrono::hours(24 * 30);
    policy.MaxSizePercentageOfAvailableSpace = 0;
    policy.MaxSizeBytes = std::uint64_t{1} << 30;
    llvm::pruneCache(folder, policy);
}

/// Empty for a file that cannot be read.
const std::string& Cache::contentHash(const std::string& path) {
    const auto [known, isNew] = contentHashes.try_emplace(path);
    if (isNew)
        if (const auto file = llvm::MemoryBuffer::getFile(path))
            known->second = hash((*file)->getBuffer());
    return known->second;
}

/// LLVM prunes only files with this prefix.
std::string Cache::pathOf(const std::string& key) const { return folder + "/llvmcache-" + key; }

} // namespace gridproof::verify
