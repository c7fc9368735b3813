// The little that is done to a function in LLVM's IR: its scalar variables become SSA values.
//
// Nothing else of LLVM's runs, as its inliner and SROA fold away the very accesses and divisions that are to be
// checked.
#pragma once

#include <llvm/ADT/DenseMap.h>

#include <vector>

namespace llvm {
class BasicBlock;
class DILocation;
class Function;
class Instruction;
} // namespace llvm

namespace gridproof::frontend::lower {

/// What a load or store of a vector is for, as far as its source expression goes.
enum class VectorUse {
    Whole,
    Component, ///< It reads or writes some components.
    Blend,     ///< A load that only supplies the components that the next store leaves as they are.
};

VectorUse vectorUse(const llvm::Instruction& access);

/// The store or call that marks where a variable without an initialiser is declared.
bool isDeclaration(const llvm::Instruction& instruction);

/// A `for`, `while` or `do`. Unlike a loop of the flow graph, it includes the statements before a `break`.
struct SourceLoop {
    const llvm::BasicBlock* header = nullptr;
    const llvm::DILocation* start = nullptr;
    const llvm::DILocation* end = nullptr;
    const llvm::BasicBlock* lastLatch = nullptr;
};

class PreparedFunction {
public:
    /// Changes the function but not its meaning, and changes nothing the second time.
    explicit PreparedFunction(llvm::Function& function);

    bool isHeader(const llvm::BasicBlock& block) const;
    bool encloses(const SourceLoop& loop, const llvm::Instruction& instruction) const;

    std::vector<const llvm::BasicBlock*> order; ///< Reverse post-order.
    std::vector<SourceLoop> loops;
    bool isReducible = true;

private:
    void arrange(llvm::Function& function);
    void findSourceLoops(const llvm::Function& function);

    llvm::DenseMap<const llvm::BasicBlock*, unsigned> position;       ///< In `order`.
    llvm::DenseMap<const llvm::BasicBlock*, unsigned> sourcePosition; ///< Clang emits blocks in source order.
};

} // namespace gridproof::frontend::lower
