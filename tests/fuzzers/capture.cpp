// The input is a journal. It goes through every step up to the spec files, with a signature that fits its arguments.
#include "capture/binaries.h"
#include "capture/project.h"
#include "capture/wire.h"

#include <cstdlib>

using namespace gridproof;
using namespace gridproof::capture;

namespace {

Signature signatureFitting(const Launch& launch) {
    Signature signature{launch.kernel};
    for (const Argument& argument : launch.arguments) {
        const std::uint64_t index = signature.parameters.size();
        Signature::Parameter parameter{"p" + std::to_string(index), Signature::Opaque, 4};
        if (const auto* memory = std::get_if<Memory>(&argument))
            parameter.kind = memory->extents.empty() ? Signature::Buffer : Signature::Image;
        else if (std::holds_alternative<SizeOnly>(argument))
            parameter.kind = Signature::Local;
        else
            parameter.scalars = {{parameter.name, index % 3, 0, 4, index % 4}};
        signature.parameters.push_back(parameter);
    }
    return signature;
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    constexpr std::uint64_t slots = 8;
    std::string tally = encode(TallyHeader{.slots = slots});
    for (std::uint64_t slot = 0; slot < slots; ++slot)
        tally += encode(std::uint64_t{1});
    Capture seen = parseCapture(tally, {{data, size}});
    if (seen.launches.size() + seen.unrecorded > slots)
        std::abort();
    // A mutation changes a program's digest, which would leave its launches with no program.
    for (SeenLaunch& one : seen.launches)
        if (!seen.programs.empty() && !seen.programs.contains(one.launch.program))
            one.launch.program = seen.programs.begin()->first;
    try {
        restoreSources(seen, "");
        std::vector<Unit> units = unitsOf(seen);
        for (Unit& unit : units)
            for (const std::size_t index : unit.launches)
                unit.signatures[seen.launches[index].launch.kernel] = signatureFitting(seen.launches[index].launch);
        const std::vector<DistinctLaunch> launches = distinctLaunches(seen, units, false);
        formatSpecFile(capturedEntries(launches));
        formatSpecFile(guessedEntries(launches));
    } catch (const InputError&) {
        return 0;
    }
    return 0;
}
