// An address that one pointer flows into is a pointer into that pointer's object:
//
//     (char *)(((size_t)p + 15) & ~15)     is     (object of p, that address - the address of the object)
//
// The offset is exact whichever object is chosen, so an access that is proved to be inside it really is.
#include "frontend/lower/passes/passes.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

#include <set>

namespace gridproof::frontend::lower {
namespace {

constexpr std::size_t mostStoredObjects = 16;
constexpr std::uint64_t reach = ir::baseAddress(1) / 4;

bool isPointerHalf(Value value) { return value->op == Op::Unknown && !value->operands.empty(); }

class Tracer {
public:
    Tracer(Builder& builder, bool isLast)
        : builder(builder), kernel(builder.kernel), isLast(isLast), order(reversePostOrder(kernel)),
          isAddress(kernel.instructions.size()) {}

    bool run() {
        std::vector<Value> pending;
        // The second round carries what the first has found around the back edges.
        for (const bool isFirstRound : {true, false})
            for (const BlockId block : order)
                for (const ValueId id : kernel.blocks[block].instructions) {
                    isAddress[id] = derivesAddress(builder.value(id));
                    if (kernel[id].op == Op::Store)
                        noteStore(builder.value(id));
                    if (isFirstRound && isPointerHalf(builder.value(id)))
                        pending.push_back(builder.value(id).operand(0));
                }
        if (pending.empty())
            return false;
        while (!pending.empty()) {
            const Value address = pending.back();
            pending.pop_back();
            if (needed.insert(address.id).second)
                llvm::append_range(pending, sourcesOf(address));
        }
        for (const BlockId block : order)
            builder.rewrite(block, [&](Value instruction) { rewrite(instruction); });
        for (const auto& [phi, block] : phis)
            completePhi(phi, block);
        return true;
    }

private:
    bool carries(ValueId id) const { return id < isAddress.size() && isAddress[id]; }

    bool derivesAddress(Value value) const {
        switch (value->op) {
        case Op::AddressOf: return true;
        case Op::Sub: return carries(value->operands[0]) && !carries(value->operands[1]);
        case Op::And:
            // A mask that clears the high bits leaves a misalignment.
            if (static_cast<std::int64_t>(value.operand(1).constant().value_or(~0ULL)) >= 0)
                return false;
            [[fallthrough]];
        case Op::Add:
        case Op::Or:
        case Op::Xor:
        case Op::Mul:
        case Op::UDiv:
        case Op::Shl:
        case Op::LShr:
        case Op::Select:
        case Op::Phi: return llvm::any_of(value->operands, [&](ValueId operand) { return carries(operand); });
        default: return false;
        }
    }

    /// The addresses whose pointers give this one's.
    llvm::SmallVector<Value> sourcesOf(Value value) {
        llvm::SmallVector<Value> sources;
        if (value->op == Op::Select)
            return {value.operand(1), value.operand(2)};
        const bool isPhi = value->op == Op::Phi;
        if (!isPhi && (!carries(value.id) || asAddress(value).object))
            return {};
        for (const ValueId operand : value->operands)
            if (isPhi || carries(operand))
                sources.push_back(builder.value(operand));
        if (!isPhi && sources.size() != 1)
            sources.clear();
        return sources;
    }

    Lane within(Value object, Value address) { return {address - builder.add(Op::AddressOf, 64, {object}), object}; }

    /// Objects lie far apart, so an address that comes back from memory tells which of the stored ones it is near.
    Value objectAt(Value address) {
        Value object = builder.object(ir::unknownObject);
        if (address->op != Op::Load || stored.size() > mostStoredObjects)
            return object;
        for (const ValueId id : stored) {
            const Value candidate = builder.value(id);
            object = select((within(candidate, address).bits + reach).less(2 * reach), candidate, object);
        }
        return object;
    }

    void noteStore(Value store) {
        const Lane pointer = asAddress(store.operand(1));
        if (pointer.object && builder.objectOf(pointer))
            stored.insert(pointer.object.id);
    }

    Lane pointerOf(Value address) {
        if (const auto found = pointers.find(address.id); found != pointers.end())
            return found->second;
        if (const Lane pointer = asAddress(address); pointer.object)
            return pointer;
        if (address->op == Op::Undefined)
            return {address, builder.uninitialisedObject()};
        if (address.constant() == 0 || address.constant().value_or(0) / firstFunctionAddress == 1)
            return builder.start(ir::nullObject).advanced(address);
        return isLast ? within(objectAt(address), address) : builder.pointerAt(address);
    }

    Lane derive(Value address, llvm::ArrayRef<Value> sources) {
        const Op op = address->op;
        if (op == Op::Phi) {
            phis.emplace_back(address, builder.block);
            return {builder.add(Op::Phi, 64, {}), builder.add(Op::Phi, 32, {})};
        }
        const Lane first = pointerOf(sources[0]);
        if (op == Op::Select) {
            const Lane second = pointerOf(sources[1]);
            return {select(address.operand(0), first.bits, second.bits),
                    select(address.operand(0), first.object, second.object)};
        }
        if (op != Op::Add && op != Op::Sub)
            return within(first.object, address);
        return {first.bits.apply(op, address.operand(address.operand(0).id == sources[0].id ? 1 : 0)), first.object};
    }

    void rewrite(Value instruction) {
        if (isPointerHalf(instruction)) {
            const Lane pointer = pointerOf(instruction.operand(0));
            const bool isObject = static_cast<PointerHalf>(instruction->immediate) == PointerHalf::Object;
            builder.replace(instruction, isObject ? pointer.object : pointer.bits);
            return;
        }
        builder.keep(instruction);
        if (!needed.contains(instruction.id))
            return;
        if (const auto sources = sourcesOf(instruction); !sources.empty()) {
            const Lane pointer = derive(instruction, sources);
            pointers[instruction.id] = pointer;
        }
    }

    void completePhi(Value phi, BlockId block) {
        const Lane merged = pointers[phi.id];
        for (unsigned index = 0; index < phi->operands.size(); ++index) {
            builder.block = kernel.blocks[block].predecessors[index];
            const Lane input = pointerOf(phi.operand(index));
            kernel.instructions[merged.bits.id].operands.push_back(input.bits.id);
            kernel.instructions[merged.object.id].operands.push_back(input.object.id);
        }
    }

    Builder& builder;
    ir::Kernel& kernel;
    bool isLast;
    std::vector<BlockId> order;
    std::vector<bool> isAddress;
    llvm::DenseSet<ValueId> needed;
    std::set<ValueId> stored; ///< The objects whose addresses are written to memory.
    llvm::DenseMap<ValueId, Lane> pointers;
    std::vector<std::pair<Value, BlockId>> phis;
};

} // namespace

bool tracePointers(Builder& builder, bool isLast) { return Tracer(builder, isLast).run(); }

} // namespace gridproof::frontend::lower
