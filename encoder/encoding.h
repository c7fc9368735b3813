// One kernel and launch as terms, and the obligations that follow: formulas that must have no model.
#pragma once

#include "encoder/summary.h"
#include "ir/witness.h"
#include "solver/solver.h"

namespace gridproof::encoder {

/// A model of the formula is a candidate for a defect.
struct Obligation {
    struct Suspect {
        WorkItem workItem;
        ir::ValueId instruction = ir::none;
    };
    Property property = Property::Race;
    Term formula;
    std::vector<Suspect> suspects;
    ir::ObjectId object = ir::none;
    Term detail; ///< See LaunchTerms::detail.
};

/// Takes obligations one at a time, and returns false to get no more.
using Discharge = std::function<bool(const Obligation&)>;

class Encoding {
public:
    Encoding(const ir::Kernel& source, const ir::Launch& given, unsigned subGroupSize, const Settings& chosen);

    /// A condition on the one work-item, with the facts about it and about the other terms.
    Term withFacts(Term condition, Terms others = {}) const;
    /// Adds the launch's facts and the lemmas that the formula calls for.
    Term complete(Term formula) const;
    /// The obligation that the one work-item does not get to an instruction under a condition.
    Obligation unreachable(Property property, ir::ValueId instruction, Term condition,
                           ir::ObjectId object = ir::none) const;

    /// What to make small in a model, most important first.
    Terms objectives(const Obligation& obligation) const;
    ir::Witness witness(const Obligation& obligation, const solver::Model& model) const;

    const ir::Kernel& kernel;
    const ir::Launch& launch;
    const Settings settings;
    solver::Pool pool;
    Knowledge knowledge;
    LaunchTerms terms;
    Summary summary;
};

/// Two work-items. The first is the one of the summary, and the second is that one with its variables renamed.
class Pair {
public:
    enum class Groups { Same, Different };
    /// With `sameIterations`, loop iteration variables are shared.
    Pair(Encoding& encoding, Groups groups, bool sameIterations = false);

    Term first(Term term) { return first_(term); }
    Term second(Term term) { return second_(term); }

    WorkItem other;
    Term valid;    ///< Both are in the launch.
    Term distinct; ///< And in different groups, if that was asked for.
    Term sameSubGroup;
    Term detail;

private:
    Substitution first_, second_;
};

} // namespace gridproof::encoder
