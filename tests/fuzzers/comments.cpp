#include "specs/comments.h"
#include "tests/fuzzers/use_facts.h"

using namespace gridproof;

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    try {
        const specs::Comments comments = specs::parseComments({data, size}, "k.cl");
        useFacts(fileBuildOptions(comments.annotations));
        for (const specs::Case& launch : launchesOf(comments.annotations))
            useFacts(launch.facts);
    } catch (const InputError&) {
        return 0;
    }
    return 0;
}
