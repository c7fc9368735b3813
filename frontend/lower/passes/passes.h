// What happens to a kernel between translation and the form that ir/kernel.h promises.
//
// LLVM's own passes would delete accesses that are out of range and give values to undefined results. These do not.
#pragma once

#include "frontend/lower/builder.h"

namespace gridproof::frontend::lower {

/// The blocks that can be reached. Of two successors, the first comes first.
std::vector<BlockId> reversePostOrder(const ir::Kernel& kernel);

/// Folds values and branches, joins chains of blocks, and drops the pure values that nothing uses.
void simplify(Builder& builder);

/// Where a pointer is into one object or else uninitialised, makes it a pointer into that object. Says whether any was.
bool settleObjects(Builder& builder);

/// Turns a read of one of several private objects, as `std::min` leads to, into reads of each, so that they can be
/// promoted. Says whether there was such a choice.
bool splitChosenReads(Builder& builder);

/// Lets the other members of a struct be promoted although an array in it has a varying index. Takes the structs that
/// it has dealt with out of `arrays`, and says whether there were any.
bool separateMemberArrays(Builder& builder, MemberArrays& arrays);

/// Moves into SSA values the private objects whose every access is in sight. Says whether there were any.
bool promote(Builder& builder);

/// Finds the pointers behind addresses that were stored or cast. On the last call, the rest point into unknownObject.
/// Says whether there were any.
bool tracePointers(Builder& builder, bool isLast);

/// Of these Syncs, drops those that only some members of a sub-group may reach, and makes their collectives unknown.
/// Says whether there were any.
bool dropDivergentSyncs(Builder& builder, llvm::ArrayRef<ValueId> optionalSyncs);

/// Finds the loops and gives each a preheader, one latch, exit blocks with one predecessor, and phis for the values
/// that leave it. Returns the blocks in their final order. Until then Sync::leftLoops holds the headers of all the
/// source loops around the Sync, and `loopSites` is indexed by header.
std::vector<BlockId> shapeLoops(Builder& builder, const std::map<BlockId, ir::SiteId>& loopSites);

/// Numbers blocks and instructions in order, and drops the unused objects after the first `keptObjects`.
void renumber(ir::Kernel& kernel, const std::vector<BlockId>& order, std::size_t keptObjects);

} // namespace gridproof::frontend::lower
