#include "frontend/lower/prepare.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/ValueSymbolTable.h>
#include <llvm/Transforms/Utils.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

namespace gridproof::frontend::lower {
namespace {

using llvm::dyn_cast;
using llvm::isa;

constexpr llvm::StringLiteral preparedMark = "gridproof.prepared", componentMark = "gridproof.component",
                              blendMark = "gridproof.blend";

void mark(llvm::Instruction& instruction, llvm::StringRef kind) {
    instruction.setMetadata(kind, llvm::MDNode::get(instruction.getContext(), {}));
}

/// The other lanes of the first operand stay where they are.
bool replacesFixedLanes(const llvm::Instruction& update) {
    const auto* shuffle = dyn_cast<llvm::ShuffleVectorInst>(&update);
    if (!shuffle)
        return isa<llvm::ConstantInt>(update.getOperand(2));
    const llvm::ArrayRef<int> mask = shuffle->getShuffleMask();
    for (int lane = 0; lane < std::ssize(mask); ++lane)
        if (mask[lane] != lane && mask[lane] < std::ssize(mask))
            return false;
    return !shuffle->changesLength();
}

/// Clang writes `v.x = 1` as a load of `v`, an insertion and a store, and `v.x` as a load and an extraction.
void markComponentAccess(llvm::LoadInst& load) {
    if (!load.getType()->isVectorTy() || !load.hasOneUse() || load.getName().starts_with("loadVec4"))
        return;
    auto* user = llvm::cast<llvm::Instruction>(load.user_back());
    if (!isa<llvm::ExtractElementInst, llvm::InsertElementInst, llvm::ShuffleVectorInst>(user) ||
        user->getOperand(0) != &load || user->getDebugLoc() != load.getDebugLoc())
        return;
    auto* store = user->hasOneUse() ? dyn_cast<llvm::StoreInst>(user->user_back()) : nullptr;
    const bool updates = store && store == user->getNextNode() &&
                         store->getPointerOperand() == load.getPointerOperand() &&
                         !isa<llvm::ExtractElementInst>(user) && !isa<llvm::UndefValue>(user->getOperand(1));
    if (updates)
        mark(*store, componentMark);
    mark(load, updates && replacesFixedLanes(*user) ? blendMark : componentMark);
}

/// One arbitrary value. LLVM would instead pick whichever value suits each use.
llvm::Instruction* opaqueValue(llvm::Type* type, const llvm::Twine& variable, llvm::Instruction* before) {
    auto* value = new llvm::FreezeInst(llvm::PoisonValue::get(type), variable, before);
    value->setDebugLoc(before->getDebugLoc());
    return value;
}

void hideUndefinedValues(llvm::AllocaInst& variable) {
    llvm::Type* type = variable.getAllocatedType();
    for (llvm::User* user : variable.users()) {
        auto* store = dyn_cast<llvm::StoreInst>(user);
        if (store && isDeclaration(*store))
            store->setOperand(0, opaqueValue(type, variable.getName() + ".declared", store));
        else if (store && isa<llvm::UndefValue>(store->getValueOperand()))
            store->setOperand(0, opaqueValue(type, "", store));
    }
    if (variable.getName().ends_with(".addr"))
        return; // A parameter is stored at once.
    llvm::Instruction* next = variable.getNextNode();
    new llvm::StoreInst(opaqueValue(type, variable.getName() + ".declared", next), &variable, next);
}

/// A second `tile` in a function is called `tile7` or the like, with a number from one counter for all its values. So
/// the number is LLVM's if no other name has it, and its neighbour is in use.
void restoreRepeatedNames(llvm::Function& function) {
    const auto split = [](llvm::StringRef name) {
        const llvm::StringRef stem = name.rtrim("0123456789");
        std::uint16_t number = 0;
        name.drop_front(stem.size()).getAsInteger(10, number);
        return std::pair<llvm::StringRef, unsigned>(stem, number);
    };
    const llvm::ValueSymbolTable& names = *function.getValueSymbolTable();
    llvm::DenseMap<unsigned, unsigned> uses;
    for (const auto& entry : names)
        ++uses[split(entry.getKey()).second];
    for (llvm::Instruction& instruction : function.getEntryBlock()) {
        const auto [stem, number] = split(instruction.getName());
        const auto* variable = dyn_cast<llvm::AllocaInst>(&instruction);
        if (variable && number != 0 && names.lookup(stem) && uses[number] == 1 && uses[number - 1] != 0)
            instruction.setName(stem.str() + ".again");
    }
}

void promoteScalars(llvm::Function& function, llvm::DominatorTree& dominators) {
    llvm::SmallVector<llvm::AllocaInst*> scalars;
    for (llvm::Instruction& instruction : function.getEntryBlock())
        if (auto* variable = dyn_cast<llvm::AllocaInst>(&instruction))
            if (!variable->isArrayAllocation() && !variable->getAllocatedType()->isAggregateType() &&
                llvm::isAllocaPromotable(variable))
                scalars.push_back(variable);
    for (llvm::BasicBlock& block : function)
        for (llvm::Instruction& instruction : block)
            if (auto* load = dyn_cast<llvm::LoadInst>(&instruction))
                markComponentAccess(*load);
    for (llvm::AllocaInst* variable : scalars)
        hideUndefinedValues(*variable);
    llvm::PromoteMemToReg(scalars, dominators);
}

/// Gives each cycle one entry, which then branches on a flag. While variables are in memory this changes no value.
void makeReducible(llvm::Function& function) {
    llvm::legacy::FunctionPassManager passes(function.getParent());
    passes.add(llvm::createLowerSwitchPass());
    passes.add(llvm::createFixIrreduciblePass());
    passes.doInitialization();
    passes.run(function);
}

bool hasOnlyPlainBranches(const llvm::Function& function) {
    return llvm::all_of(function, [](const llvm::BasicBlock& block) {
        return isa<llvm::BranchInst, llvm::SwitchInst, llvm::ReturnInst, llvm::UnreachableInst>(block.getTerminator());
    });
}

std::pair<unsigned, unsigned> placeOf(const llvm::DILocation* location) {
    return {location->getLine(), location->getColumn()};
}

} // namespace

VectorUse vectorUse(const llvm::Instruction& access) {
    if (!access.hasMetadataOtherThanDebugLoc())
        return VectorUse::Whole;
    if (access.hasMetadata(blendMark))
        return VectorUse::Blend;
    return access.hasMetadata(componentMark) ? VectorUse::Component : VectorUse::Whole;
}

bool isDeclaration(const llvm::Instruction& instruction) {
    return instruction.hasMetadata(llvm::LLVMContext::MD_annotation);
}

PreparedFunction::PreparedFunction(llvm::Function& function) {
    llvm::DominatorTree dominators(function);
    const auto hasSideEntry = [&](const llvm::BasicBlock* block) {
        return llvm::any_of(llvm::successors(block), [&](const llvm::BasicBlock* next) {
            return position[next] <= position[block] && !dominators.dominates(next, block);
        });
    };
    arrange(function);
    if (llvm::any_of(order, hasSideEntry) && hasOnlyPlainBranches(function)) {
        makeReducible(function);
        dominators.recalculate(function);
        arrange(function);
    }
    isReducible = llvm::none_of(order, hasSideEntry);
    if (!function.hasFnAttribute(preparedMark)) {
        function.addFnAttr(preparedMark);
        restoreRepeatedNames(function);
        promoteScalars(function, dominators);
    }
    findSourceLoops(function);
}

void PreparedFunction::arrange(llvm::Function& function) {
    const llvm::ReversePostOrderTraversal<llvm::Function*> traversal(&function);
    order.assign(traversal.begin(), traversal.end());
    position.clear();
    for (unsigned index = 0; index < order.size(); ++index)
        position[order[index]] = index;
}

void PreparedFunction::findSourceLoops(const llvm::Function& function) {
    llvm::DenseMap<const llvm::MDNode*, std::size_t> known;
    unsigned count = 0;
    for (const llvm::BasicBlock& block : function) {
        sourcePosition[&block] = count++;
        const llvm::MDNode* identity = block.getTerminator()->getMetadata(llvm::LLVMContext::MD_loop);
        if (!identity)
            continue;
        const auto [entry, isNew] = known.try_emplace(identity, loops.size());
        SourceLoop& loop = isNew ? loops.emplace_back() : loops[entry->second];
        loop.lastLatch = &block;
        for (const llvm::BasicBlock* next : llvm::successors(&block))
            if (sourcePosition.contains(next))
                loop.header = next;
        if (identity->getNumOperands() > 2) {
            loop.start = dyn_cast<llvm::DILocation>(identity->getOperand(1));
            loop.end = dyn_cast<llvm::DILocation>(identity->getOperand(2));
        }
    }
    std::erase_if(loops, [](const SourceLoop& loop) { return loop.header == nullptr; });
}

bool PreparedFunction::isHeader(const llvm::BasicBlock& block) const {
    return llvm::any_of(llvm::predecessors(&block), [&](const llvm::BasicBlock* from) {
        return position.contains(from) && position.lookup(from) >= position.lookup(&block);
    });
}

bool PreparedFunction::encloses(const SourceLoop& loop, const llvm::Instruction& instruction) const {
    const llvm::BasicBlock* block = instruction.getParent();
    if (sourcePosition.lookup(block) < sourcePosition.lookup(loop.header))
        return false;
    if (sourcePosition.lookup(block) <= sourcePosition.lookup(loop.lastLatch))
        return true;
    // Statements follow the last latch only in a loop whose body does not end in a jump back.
    const llvm::DILocation* place = instruction.getDebugLoc();
    if (place && loop.start && loop.end && placeOf(loop.start) != placeOf(loop.end))
        return placeOf(loop.start) <= placeOf(place) && placeOf(place) <= placeOf(loop.end);
    // All of a macro has one position, but Clang names the block after each loop.
    unsigned depth = 1;
    for (const llvm::BasicBlock* next = loop.lastLatch; depth != 0 && next != block;) {
        next = next->getNextNode();
        const llvm::StringRef name = next->getName().rtrim("0123456789");
        depth += name == "for.cond" || name == "while.body" || name == "do.body";
        depth -= name == "for.end" || name == "while.end" || name == "do.end";
    }
    return depth != 0;
}

} // namespace gridproof::frontend::lower
