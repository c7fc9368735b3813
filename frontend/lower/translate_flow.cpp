#include "frontend/lower/translator.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>
#include <llvm/Support/SaveAndRestore.h>

namespace gridproof::frontend::lower {
namespace {

using llvm::dyn_cast;
using llvm::isa;

constexpr std::size_t mostInstructions = 500'000;
constexpr unsigned deepestCall = 200;
constexpr unsigned deepestDispatch = 2;

bool holdsFloats(const llvm::Type* type) {
    const bool hasParts = (type->isAggregateType() || type->isVectorTy()) && type->getNumContainedTypes() != 0;
    return hasParts ? holdsFloats(type->getContainedType(0)) : type->isFloatingPointTy();
}

bool onlyReturns(const llvm::BasicBlock& block) { return isa<llvm::ReturnInst>(block.front()); }

} // namespace

Translator::Translator(Builder& builder, llvm::Function& kernel, UnknownCalls unknownCalls)
    : builder(builder), kernel(kernel), dataLayout(kernel.getParent()->getDataLayout()), unknownCalls(unknownCalls) {}

void Translator::run() {
    builder.site = sites.at(nullptr, none);
    const std::vector<Lanes> arguments = kernelArguments();
    // Block 0 stays open for what a builtin needs at the start.
    builder.block = builder.newBlock();
    builder.connect(0, builder.block);
    try {
        inlineCall(kernel, arguments);
    } catch (const NotModelled& obstacle) {
        builder.add(Op::Unmodelled, 0, {}, obstacle.what());
    }
}

std::optional<Lanes> Translator::inlineCall(llvm::Function& callee, llvm::ArrayRef<Lanes> arguments) {
    unsigned depth = 0;
    for (const Frame* outer = frame; outer; outer = outer->caller, ++depth)
        if (&outer->function == &callee)
            throw NotModelled("a recursive call to `" + calleeOf(callee).name + "`");
    if (depth > deepestCall)
        throw InputError(builder.kernel.position, "kernel `" + builder.kernel.name + "` nests calls more than " +
                                                      std::to_string(deepestCall) + " deep, which is the limit");
    Frame own{callee, prepared.try_emplace(&callee, callee).first->second, frame, frame ? builder.site : none};
    if (!own.prepared.isReducible)
        throw NotModelled("a loop with several entries in `" + calleeOf(callee).name + "`");
    for (const llvm::Argument& parameter : callee.args())
        own.values[&parameter] = arguments[parameter.getArgNo()];

    const llvm::SaveAndRestore scope(frame, &own);
    walk(callee.getEntryBlock());
    for (const llvm::BasicBlock* block : llvm::drop_begin(own.prepared.order))
        if (own.joins.contains(block)) {
            enter(*block);
            walk(*block);
        }
    if (own.returns.block == none)
        return std::nullopt;
    builder.block = own.returns.block;
    builder.site = own.callSite;
    return merge(own.returns);
}

void Translator::addEdge(Join& join, Lanes inputs) {
    if (join.block == none)
        join.block = builder.newBlock();
    builder.kernel.blocks[builder.block].site = builder.site;
    builder.connect(builder.block, join.block);
    for (const auto& [phi, input] : llvm::zip(join.phis, inputs)) {
        builder.kernel.instructions[phi.bits.id].operands.push_back(input.bits.id);
        if (phi.object)
            builder.kernel.instructions[phi.object.id].operands.push_back(input.object.id);
    }
    join.inputs.push_back(std::move(inputs));
}

/// Where the inputs agree no phi is made, unless back edges are still to come.
Lanes Translator::merge(const Join& join) {
    const auto column = [&](std::size_t lane, Value Lane::* half) {
        llvm::SmallVector<Value> inputs;
        for (const Lanes& edge : join.inputs)
            inputs.push_back(edge[lane].*half);
        const bool agree = llvm::all_of(inputs, [&](Value input) { return input.id == inputs[0].id; });
        return !inputs[0] || (agree && !join.isHeader) ? inputs[0] : builder.add(Op::Phi, inputs[0].width(), inputs);
    };
    Lanes merged;
    for (std::size_t lane = 0; lane < join.inputs[0].size(); ++lane)
        merged.push_back({column(lane, &Lane::bits), column(lane, &Lane::object)});
    return merged;
}

void Translator::enter(const llvm::BasicBlock& block) {
    Join& join = frame->joins[&block];
    builder.block = join.block;
    moveTo(*block.getFirstNonPHI());
    join.isHeader = frame->prepared.isHeader(block);
    join.phis = merge(join);
    llvm::ArrayRef<Lane> rest = join.phis;
    for (const llvm::PHINode& phi : block.phis()) {
        const std::size_t count = layoutOf(phi.getType()).fields.size();
        frame->values[&phi] = Lanes(rest.take_front(count));
        rest = rest.drop_front(count);
    }
    for (const SourceLoop& loop : frame->prepared.loops)
        if (loop.header == &block && loop.start)
            loopSites[join.block] = sites.at(loop.start, frame->callSite);
}

/// The preludes have no positions, so what they do is at the site of the call into them.
void Translator::moveTo(const llvm::Instruction& instruction) {
    frame->current = &instruction;
    if (const llvm::DILocation* location = instruction.getDebugLoc(); location && location->getLine() != 0)
        builder.site = sites.at(location, frame->callSite);
    if (shared.annotationDepth != 0)
        builder.site = sites.unchecked(builder.site);
}

void Translator::walk(const llvm::BasicBlock& block) {
    for (const llvm::Instruction& instruction : llvm::make_range(block.getFirstNonPHIIt(), block.end())) {
        if (std::max(++steps, builder.kernel.instructions.size()) > mostInstructions)
            throw InputError(builder.kernel.position,
                             "kernel `" + builder.kernel.name + "` has more than " + std::to_string(mostInstructions) +
                                 " instructions once its calls are inlined, which is the limit");
        moveTo(instruction);
        if (instruction.isTerminator()) {
            leave(instruction);
            return;
        }
        const ir::SiteId site = builder.site;
        std::optional<Lanes> result = orUnmodelled(instruction, [&] { return step(instruction); });
        builder.site = site;
        if (!result)
            return;
        if (!instruction.getType()->isVoidTy())
            frame->values[&instruction] = std::move(*result);
    }
}

std::optional<Lanes> Translator::step(const llvm::Instruction& instruction) {
    if (isDeclaration(instruction)) {
        declare(instruction);
        return Lanes();
    }
    if (const auto* invocation = dyn_cast<llvm::CallInst>(&instruction))
        return call(*invocation);
    if (const auto* variable = dyn_cast<llvm::AllocaInst>(&instruction))
        return Lanes{allocate(*variable)};
    return evaluate(llvm::cast<llvm::Operator>(instruction));
}

Lanes Translator::unmodelled(const llvm::Instruction& instruction, const std::string& why) {
    builder.add(Op::Unmodelled, 0, {}, why);
    return builder.arbitrary(Op::Unknown, layoutOf(instruction.getType()), why);
}

std::optional<Lanes> Translator::orUnmodelled(const llvm::Instruction& instruction,
                                              llvm::function_ref<std::optional<Lanes>()> translate) {
    try {
        return translate();
    } catch (const NotModelled& obstacle) {
        return unmodelled(instruction, obstacle.what());
    }
}

void Translator::jump(const llvm::BasicBlock& target) {
    Lanes inputs;
    for (const llvm::PHINode& phi : target.phis())
        inputs.append(lanesOf(phi.getIncomingValueForBlock(frame->current->getParent())));
    addEdge(frame->joins[&target], std::move(inputs));
}

void Translator::leave(const llvm::Instruction& terminator) {
    builder.kernel.blocks[builder.block].site = builder.site;
    if (const auto* branch = dyn_cast<llvm::BranchInst>(&terminator)) {
        if (branch->isUnconditional() || branch->getSuccessor(0) == branch->getSuccessor(1)) {
            // A kernel exits at each `return`, and not at its closing brace.
            if (frame->caller || !onlyReturns(*branch->getSuccessor(0)))
                jump(*branch->getSuccessor(0));
        } else if (const Value condition = lanesOf(branch->getCondition())[0].bits; condition.constant()) {
            jump(*branch->getSuccessor(1 - *condition.constant()));
        } else {
            builder.kernel.blocks[builder.block].condition = condition.id;
            jump(*branch->getSuccessor(0));
            jump(*branch->getSuccessor(1));
        }
    } else if (const auto* choice = dyn_cast<llvm::SwitchInst>(&terminator)) {
        leaveBySwitch(*choice);
    } else if (!isa<llvm::ReturnInst>(terminator)) {
        builder.add(Op::Unmodelled, 0, {},
                    isa<llvm::UnreachableInst>(terminator) ? "a point that the source declares unreachable"
                                                           : "a computed jump");
    } else if (frame->caller) {
        addEdge(frame->returns, terminator.getNumOperands() == 0 ? Lanes() : lanesOf(terminator.getOperand(0)));
    }
}

void Translator::leaveBySwitch(const llvm::SwitchInst& choice) {
    if (choice.getCondition()->getType()->getIntegerBitWidth() > 64) {
        builder.add(Op::Unmodelled, 0, {}, "a switch on an integer of more than 64 bits");
        return;
    }
    const Value selector = lanesOf(choice.getCondition())[0].bits;
    llvm::MapVector<const llvm::BasicBlock*, Value> conditions;
    for (const auto& label : choice.cases()) {
        const Value matches = selector.equals(label.getCaseValue()->getZExtValue());
        Value& condition = conditions[label.getCaseSuccessor()];
        condition = condition ? condition | matches : matches;
    }
    // Clang's own switch after a destructor lists every value that can occur.
    const llvm::BasicBlock* otherwise = choice.getDefaultDest();
    if (otherwise->getName() == "unreachable" && !conditions.empty()) {
        otherwise = conditions.back().first;
        conditions.pop_back();
    }
    for (const auto& [target, condition] : conditions) {
        if (condition.constant() == 0)
            continue;
        jump(*target);
        if (condition.constant())
            return;
        const BlockId next = builder.newBlock();
        builder.kernel.blocks[builder.block].condition = condition.id;
        builder.connect(builder.block, next);
        builder.block = next;
    }
    jump(*otherwise);
}

const Callee& Translator::calleeOf(const llvm::Function& function) {
    const auto [entry, isNew] = callees.try_emplace(&function);
    const llvm::Intrinsic::ID intrinsic = function.getIntrinsicID();
    if (isNew)
        entry->second = identify(intrinsic != 0 ? llvm::Intrinsic::getBaseName(intrinsic) : function.getName(),
                                 builder.kernel.language);
    return entry->second;
}

/// Tries each function whose address the kernel takes. Any other target is not modelled.
std::optional<Lanes> Translator::callIndirectly(const llvm::CallInst& call) {
    const Value address = builder.bitsOf(lanesOf(call.getCalledOperand())[0]);
    const ir::SiteId site = builder.site;
    const llvm::SaveAndRestore nesting(openDispatches, openDispatches + (address.constant() ? 0 : 1));
    Join results;
    for (llvm::Function& target : *kernel.getParent()) {
        if (target.getFunctionType() != call.getFunctionType() || !target.hasAddressTaken())
            continue;
        const Value matches = address.equals(addressOf(target));
        if (matches.constant() == 1)
            return callDirectly(call, target);
        if (matches.constant() || target.isDeclaration() || openDispatches > deepestDispatch)
            continue;
        const BlockId otherwise = builder.branch(matches);
        if (auto result = orUnmodelled(call, [&] { return callDirectly(call, target); }))
            addEdge(results, std::move(*result));
        builder.block = otherwise;
        builder.site = site;
    }
    addEdge(results, unmodelled(call, "a call through a function pointer"));
    builder.block = results.block;
    return merge(results);
}

std::optional<Lanes> Translator::call(const llvm::CallInst& call) {
    if (const auto* assembly = dyn_cast<llvm::InlineAsm>(call.getCalledOperand()))
        return callBuiltin(call, inlineAssembly(assembly->getAsmString(), assembly->getConstraintString()));
    auto* target = dyn_cast<llvm::Function>(call.getCalledOperand()->stripPointerCastsAndAliases());
    return target ? callDirectly(call, *target) : callIndirectly(call);
}

std::optional<Lanes> Translator::callDirectly(const llvm::CallInst& call, llvm::Function& target) {
    if (target.getFunctionType() != call.getFunctionType())
        throw NotModelled("a call to `" + calleeOf(target).name + "` that does not match its declaration");
    if (target.isDeclaration()) {
        const Callee& callee = calleeOf(target);
        if (initialise(call))
            return Lanes();
        if (callee.builtin)
            return callBuiltin(call, callee);
        return callUnknown(call, callee.name, target.isIntrinsic());
    }
    std::vector<Lanes> arguments;
    for (const llvm::Argument& parameter : target.args()) {
        Lanes& argument = arguments.emplace_back(lanesOf(call.getArgOperand(parameter.getArgNo())));
        if (llvm::Type* type = parameter.getParamByValType()) {
            const Lane copy = privateObject(parameter.getName(), type, parameter.getParamAlign().valueOrOne().value());
            builder.copy(copy, argument[0], builder.constant(64, *builder.objectOf(copy)->bytes));
            argument = {copy};
        }
    }
    return inlineCall(target, arguments);
}

/// A struct that is passed by value is read here.
std::vector<Argument> Translator::argumentsOf(const llvm::CallInst& call) {
    std::vector<Argument> arguments;
    for (const llvm::Use& argument : call.args()) {
        llvm::Type* passed = call.getParamByValType(argument.getOperandNo());
        llvm::Type* type = passed ? passed : argument->getType();
        arguments.push_back({passed ? builder.load(lanesOf(argument)[0], layoutOf(type)) : lanesOf(argument),
                             &layoutOf(type), holdsFloats(type)});
    }
    return arguments;
}

Lanes Translator::callUnknown(const llvm::CallInst& call, const std::string& name, bool isIntrinsic) {
    const std::string what = "a call to `" + name + "`, which " + (isIntrinsic ? "is not modelled" : "has no body");
    const std::vector<Argument> arguments = argumentsOf(call);
    if (call.doesNotAccessMemory() && !call.doesNotReturn())
        return builder.arbitrary(Op::Unknown, layoutOf(call.getType()), what);
    if (isIntrinsic || call.doesNotReturn() || unknownCalls == UnknownCalls::Unmodelled)
        throw NotModelled(what);

    for (const Argument& argument : arguments)
        for (const Lane& lane : argument.lanes) {
            const ir::Object* object = lane.object ? builder.objectOf(lane) : nullptr;
            if (object && object->space == ir::Space::Private)
                builder.add(Op::Forget, 0, {lane.object}, {}, forgetsAfterWrites);
            else if (lane.object && !object && lane.object.id != builder.object(ir::nullObject).id)
                throw NotModelled(what);
        }
    builder.add(Op::Assume, 0, {builder.constant(1, 1)},
                "`" + name + "`, which has no body, touches no shared memory and has no barrier");
    // Pointers in the result may point anywhere.
    const Layout& result = layoutOf(call.getType());
    const bool hasPointer = llvm::any_of(result.fields, std::mem_fn(&Field::isPointer));
    return builder.arbitrary(hasPointer ? Op::Unknown : Op::Undefined, result, what);
}

std::optional<Lanes> Translator::callBuiltin(const llvm::CallInst& call, const Callee& callee) {
    Call expansion{builder,
                   shared,
                   callee,
                   layoutOf(call.getType()),
                   holdsFloats(call.getType()),
                   frame->caller == nullptr,
                   argumentsOf(call)};
    const std::size_t first = builder.kernel.instructions.size();
    Lanes result = expand(expansion);
    for (ir::Instruction& instruction : llvm::drop_begin(builder.kernel.instructions, first))
        if (auto* sync = std::get_if<ir::Sync>(&instruction.detail))
            sync->leftLoops = enclosingLoops();
    if (!expansion.exits)
        return result;
    builder.kernel.blocks[builder.block].site = builder.site;
    return std::nullopt;
}

std::vector<BlockId> Translator::enclosingLoops() const {
    std::vector<BlockId> headers;
    for (const Frame* outer = frame; outer; outer = outer->caller)
        for (const SourceLoop& loop : outer->prepared.loops)
            if (const auto join = outer->joins.find(loop.header);
                join != outer->joins.end() && outer->prepared.encloses(loop, *outer->current))
                headers.push_back(join->second.block);
    // Outer loops were entered first.
    llvm::sort(headers);
    return headers;
}

} // namespace gridproof::frontend::lower
