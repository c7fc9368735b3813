// Turns obligations into proofs, replayed defects or gaps.
#pragma once

#include "encoder/encoding.h"
#include "replay/replay.h"
#include "verify/decide.h"

#include <set>

namespace gridproof::verify {

class Candidates {
public:
    Candidates(const ir::Kernel& kernel, const ir::Launch& launch, const CheckOptions& checks, solver::Solver& solver,
               Decision& decision);

    /// Nothing if the obligation holds. Otherwise its gap, which is void if a defect came of it.
    std::optional<Gap> discharge(const encoder::Encoding& encoding, const encoder::Obligation& obligation,
                                 solver::Effort effort);
    /// Tries harder to bring about a gap's candidate.
    void search(Gap& gap);

    bool found(Property property) const;
    bool foundAny() const { return !decision_.defects.empty(); }

private:
    using Lines = std::pair<Property, std::set<std::pair<std::string, unsigned>>>;

    Lines linesOf(Property property, const std::vector<ir::SiteId>& sites) const;
    solver::Solution findModel(const encoder::Encoding& encoding, const encoder::Obligation& obligation,
                               solver::Effort effort, const solver::Terms& objectives);
    void replay(Gap& gap, replay::Effort effort);

    const ir::Kernel& kernel_;
    const ir::Launch& launch_;
    const CheckOptions& checks_;
    solver::Solver& solver_;
    Decision& decision_;
    std::set<Lines> reported_;
};

} // namespace gridproof::verify
