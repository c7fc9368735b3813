#include "specs/spec_file.h"
#include "tests/fuzzers/use_facts.h"

using namespace gridproof;

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    try {
        const std::vector<specs::SpecEntry> entries = specs::parseSpecFile({data, size}, "s.toml");
        formatSpecFile(entries);
        for (const specs::SpecEntry& entry : entries)
            useFacts(entry.facts);
    } catch (const InputError&) {
        return 0;
    }
    return 0;
}
