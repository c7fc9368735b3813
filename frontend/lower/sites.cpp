#include "frontend/lower/sites.h"

#include <llvm/IR/DebugInfoMetadata.h>

namespace gridproof::frontend::lower {

Position positionOf(const llvm::DILocation& location) {
    return {location.getFilename().str(), location.getLine(), location.getColumn()};
}

ir::SiteId Sites::intern(const Link& link) {
    const auto [entry, isNew] = known.try_emplace(link, links.size());
    if (isNew)
        links.push_back(link);
    return entry->second;
}

ir::SiteId Sites::flagged(ir::SiteId site, Flag flag) {
    const auto [location, caller, flags] = links[site];
    return intern({location, caller, flags | flag});
}

ir::SiteId Sites::at(const llvm::DILocation* location, ir::SiteId caller) { return intern({location, caller, 0}); }
ir::SiteId Sites::widened(ir::SiteId site) { return flagged(site, Widened); }
ir::SiteId Sites::unchecked(ir::SiteId site) { return flagged(site, Unchecked); }

ir::Site Sites::spellOut(ir::SiteId site, const Position& fallback) const {
    const auto [location, caller, flags] = links[site];
    ir::Site result{location ? positionOf(*location) : fallback, {}, (flags & Widened) != 0, (flags & Unchecked) != 0};
    if (caller != ir::none) {
        ir::Site outer = spellOut(caller, fallback);
        result.callPath = std::move(outer.callPath);
        result.callPath.push_back({location->getScope()->getSubprogram()->getName().str(), std::move(outer.position)});
    }
    return result;
}

void Sites::writeTo(ir::Kernel& kernel) const {
    std::vector<ir::SiteId> written(links.size(), ir::none);
    const auto write = [&](ir::SiteId& site) {
        if (site == ir::none)
            return;
        if (written[site] == ir::none) {
            written[site] = kernel.sites.size();
            kernel.sites.push_back(spellOut(site, kernel.position));
        }
        site = written[site];
    };
    for (ir::Instruction& instruction : kernel.instructions)
        write(instruction.site);
    for (ir::Block& block : kernel.blocks)
        write(block.site);
    for (ir::Loop& loop : kernel.loops)
        write(loop.site);
}

} // namespace gridproof::frontend::lower
