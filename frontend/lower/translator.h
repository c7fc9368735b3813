// One walk over a kernel's LLVM IR that splits values into lanes, expands builtins, and inlines each other call by
// walking the callee. Constants fold on the way, so a branch that a template argument rules out is never walked.
//
// translate_flow.cpp has blocks and calls, translate_values.cpp instructions, translate_objects.cpp types and
// variables.
#pragma once

#include "frontend/lower/builtins/builtin.h"
#include "frontend/lower/lower.h"
#include "frontend/lower/prepare.h"
#include "frontend/lower/sites.h"

namespace llvm {
class AllocaInst;
class CallInst;
class Constant;
class DataLayout;
class GlobalVariable;
class Operator;
class SwitchInst;
class Type;
class Value;
} // namespace llvm

namespace gridproof::frontend::lower {

std::uint64_t addressOf(const llvm::Function& function);

class Translator {
public:
    Translator(Builder& builder, llvm::Function& kernel, UnknownCalls unknownCalls);

    void run();

    Sites sites;
    Shared shared;
    MemberArrays memberArrays;
    std::map<BlockId, ir::SiteId> loopSites; ///< By header.

private:
    /// Where the edges into a block, or the returns of a call, meet.
    struct Join {
        BlockId block = none;
        std::vector<Lanes> inputs; ///< For each edge so far, the lanes of all phis.
        Lanes phis;                ///< Once the block has been entered, after which only back edges come.
        bool isHeader = false;
    };

    /// One call of a function.
    struct Frame {
        const llvm::Function& function;
        const PreparedFunction& prepared;
        Frame* caller = nullptr;
        ir::SiteId callSite = none;
        const llvm::Instruction* current = nullptr;
        llvm::DenseMap<const llvm::Value*, Lanes> values{0};
        llvm::DenseMap<const llvm::BasicBlock*, Join> joins{0};
        Join returns;
    };

    // translate_flow.cpp. Functions that return an optional give nothing where control does not go on.
    std::optional<Lanes> inlineCall(llvm::Function& callee, llvm::ArrayRef<Lanes> arguments);
    std::optional<Lanes> call(const llvm::CallInst& call);
    std::optional<Lanes> callBuiltin(const llvm::CallInst& call, const Callee& callee);
    Lanes callUnknown(const llvm::CallInst& call, const std::string& name, bool isIntrinsic);
    std::vector<Argument> argumentsOf(const llvm::CallInst& call);
    std::optional<Lanes> step(const llvm::Instruction& instruction);
    Lanes unmodelled(const llvm::Instruction& instruction, const std::string& why);
    std::optional<Lanes> orUnmodelled(const llvm::Instruction& instruction,
                                      llvm::function_ref<std::optional<Lanes>()> translate);
    const Callee& calleeOf(const llvm::Function& function);
    std::optional<Lanes> callDirectly(const llvm::CallInst& call, llvm::Function& target);
    std::optional<Lanes> callIndirectly(const llvm::CallInst& call);
    void enter(const llvm::BasicBlock& block);
    void walk(const llvm::BasicBlock& block);
    void leave(const llvm::Instruction& terminator);
    void leaveBySwitch(const llvm::SwitchInst& choice);
    void jump(const llvm::BasicBlock& target);
    void addEdge(Join& join, Lanes inputs);
    Lanes merge(const Join& join);
    void moveTo(const llvm::Instruction& instruction);
    std::vector<BlockId> enclosingLoops() const;

    // translate_values.cpp
    Lanes lanesOf(const llvm::Value* value);
    Lanes evaluate(const llvm::Operator& operation);
    Lane evaluateLane(const llvm::Operator& operation, unsigned width, llvm::ArrayRef<Lane> operands);
    Lanes rearrange(const llvm::Instruction& instruction);
    Lanes accessMemory(const llvm::Instruction& instruction);
    Lanes accessAtomically(const llvm::Instruction& instruction);
    Lane elementPointer(const llvm::Operator& operation);

    // translate_objects.cpp
    const Layout& layoutOf(llvm::Type* type);
    Lanes constantLanes(const llvm::Constant& constant);
    Lane globalObject(const llvm::GlobalVariable& variable);
    Lane privateObject(llvm::StringRef name, llvm::Type* type, std::uint64_t alignment);
    Lane allocate(const llvm::AllocaInst& variable);
    void declare(const llvm::Instruction& marker);
    bool initialise(const llvm::CallInst& call);
    std::vector<Lanes> kernelArguments();

    Builder& builder;
    llvm::Function& kernel;
    const llvm::DataLayout& dataLayout;
    UnknownCalls unknownCalls;
    Frame* frame = nullptr;
    std::size_t steps = 0;
    unsigned openDispatches = 0;
    std::map<const llvm::Function*, PreparedFunction> prepared;
    std::map<const llvm::Function*, Callee> callees;
    std::map<llvm::Type*, Layout> layouts;
    llvm::DenseMap<const llvm::GlobalVariable*, Lane> globals;
};

} // namespace gridproof::frontend::lower
