#include "encoder/summary.h"

#include <fmt/format.h>

namespace gridproof::encoder {

std::string toString(const ir::Kernel& kernel, const Summary& summary) {
    const auto line = [&kernel](ir::ValueId instruction) {
        const ir::SiteId site = kernel[instruction].site;
        return site == ir::none ? 0 : kernel.sites[site].position.line;
    };
    std::string text;
    for (const Access& access : summary.accesses) {
        const ir::Object& object = kernel.objects[access.object];
        text += fmt::format("line {}: {}{} {} at {}, {} bytes\n    interval {}\n    if {}\n", line(access.instruction),
                            access.isAtomic() ? "atomic " : "", access.writes() ? "write" : "read", object.name,
                            toString(access.offset), toString(access.bytes),
                            toString(access.clocks[groupClock(object.space)]), toString(access.guard));
    }
    for (const Agreement& agreement : summary.agreements)
        text += fmt::format("line {}: agree on {}\n", line(agreement.instruction), toString(agreement.condition));
    for (const Hazard& hazard : summary.unmodelled)
        text +=
            fmt::format("line {}: {}\n    if {}\n", line(hazard.instruction), hazard.reason, toString(hazard.guard));
    return text;
}

} // namespace gridproof::encoder
