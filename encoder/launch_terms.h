// A launch as terms: its unknowns, what its facts say of them, and one work-item's place in it.
//
// Equalities among the facts are solved away, and each variable that remains has the tightest range that they give it.
// With `--local 64 --global n`, n becomes 64 * groups0, and no later stage sees a product.
#pragma once

#include "encoder/knowledge.h"
#include "ir/launch.h"

#include <array>

namespace gridproof::encoder {

using Triple = std::array<Term, 3>;

struct WorkItem {
    Triple group;
    Triple local;

    Terms ids() const { return {group[0], group[1], group[2], local[0], local[1], local[2]}; }
};

struct ObjectTerms {
    Term bytes; ///< Empty if no size is declared.
    Term bytesBefore;
    Term isNull;
    Term start;        ///< Within its storage.
    Term displacement; ///< Of its storage, from ir::baseAddress.
    Triple extents;
    ir::ObjectId storage = ir::none;
};

class LaunchTerms {
public:
    LaunchTerms(const ir::Kernel& kernel, const ir::Launch& launch, unsigned subGroupLanes, Knowledge& knowledge);
    LaunchTerms(const LaunchTerms&) = delete;

    /// Adds a condition on the launch. Terms read from this object before the call are outdated.
    void require(Term condition);

    /// The bytes of a storage object when the launch starts.
    Term initial(ir::ObjectId storage, Term offset, unsigned width, bool preferSigned);

    Term query(ir::Query what, unsigned dimension) const;
    /// Rewrites group ID * local size as groupStart.
    Term withGroupStart(Term value) const;
    /// The number of work-items in the group of `item`.
    Term groupSize() const;
    Term linearId() const;
    Term lane() const { return modulo(linearId(), subGroupSize); }
    Term subGroup() const { return quotient(linearId(), subGroupSize); }
    /// Rewrites a term to be about the work-item of the same group with this linear ID.
    Substitution asWorkItem(Term linear) const;

    unsigned subGroupSize;
    Triple global, local, groups, offset;
    Terms scalars, lets;
    std::vector<ObjectTerms> objects;
    Term facts;
    WorkItem item;
    /// The global ID, less the offset, of the first work-item of its group. Where the group size is unknown, this is a
    /// variable of its own, so that most queries need no product.
    Triple groupStart;
    Term itemIsValid;
    /// Also true, and needed for a witness, but seldom for a proof: groupStart is the group ID times the local size,
    /// that size divides the global one, and the facts about contents can be met.
    Term detail;
    bool sizeIsCapped = false; ///< The facts alone allow more than mostWorkItems.

    /// With more, offsets would wrap at 2^64 in every kernel, although no device can hold such buffers.
    static constexpr unsigned mostWorkItemsExponent = 48;

private:
    class Translator;

    void declareUnknowns();
    void addContentFact(const ir::Expr& condition);
    void addDistinctness(ir::ObjectId object);
    void capSize();
    void solve();
    void replace(Substitution& substitution);
    void placeWorkItem();
    solver::Symbol contents(ir::ObjectId storage, unsigned width, bool preferSigned);

    Term firstElements_;
    const ir::Kernel& kernel_;
    const ir::Launch& launch_;
    Knowledge& knowledge_;
    solver::Pool& pool_;
    std::map<std::pair<ir::ObjectId, unsigned>, solver::Symbol> contents_;
};

} // namespace gridproof::encoder
