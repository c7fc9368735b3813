#include "cli/options.h"
#include "tests/fuzzers/use_facts.h"

#include <sstream>

using namespace gridproof;

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    try {
        std::istringstream lines(std::string(data, size).c_str());
        std::vector<std::string> arguments;
        for (std::string line; std::getline(lines, line);)
            arguments.push_back(line);
        if (const std::optional<cli::Options> options = cli::parseOptions({}, arguments))
            useFacts(options->facts);
    } catch (const InputError&) {
        return 0;
    }
    return 0;
}
