// Source positions with their call paths. While a kernel is translated a site is only a link to its caller's site;
// the paths are written out at the end, for the sites that are still in use.
#pragma once

#include "ir/kernel.h"

#include <llvm/ADT/DenseMap.h>

namespace llvm {
class DILocation;
}

namespace gridproof::frontend::lower {

Position positionOf(const llvm::DILocation& location);

class Sites {
public:
    /// No location stands for the kernel's name, and no caller for the kernel's own body.
    ir::SiteId at(const llvm::DILocation* location, ir::SiteId caller);
    ir::SiteId widened(ir::SiteId site);
    ir::SiteId unchecked(ir::SiteId site);

    void writeTo(ir::Kernel& kernel) const;

private:
    enum Flag : unsigned { Widened = 1, Unchecked = 2 };
    using Link = std::tuple<const llvm::DILocation*, ir::SiteId, unsigned>;

    ir::SiteId intern(const Link& link);
    ir::SiteId flagged(ir::SiteId site, Flag flag);
    ir::Site spellOut(ir::SiteId site, const Position& fallback) const;

    std::vector<Link> links;
    llvm::DenseMap<Link, ir::SiteId> known;
};

} // namespace gridproof::frontend::lower
