// Private objects become SSA values, one for each run of bytes (a slot) that the accesses tell apart.
//
// An access at a fixed offset inside its object cannot fail, and goes. One at a varying offset stays, to be checked,
// and its values are chosen among the slots: `int t[2] = {a, b}; t[i]` is `4 * i == 0 ? a : 4 * i == 4 ? b :
// undefined`.
#include "frontend/lower/passes/passes.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>

#include <bit>
#include <set>

namespace gridproof::frontend::lower {
namespace {

constexpr std::uint64_t largestObject = 4096;
/// How many offsets a varying access may have. Pointers would lose their objects in memory, so they are worth more.
constexpr std::uint64_t mostChoices = 16, mostPointerChoices = 256;

struct Variable {
    bool isPromoted = false;
    bool holdsPointers = false;
    bool hasVaryingStore = false;
    std::uint64_t choices = 0;
    std::set<std::uint64_t> cuts;
    std::vector<std::uint64_t> starts; ///< Of each slot, and then the end.
};

struct Slot {
    ir::ObjectId object = none;
    std::uint32_t index = 0;
};

/// A power of two that divides the value.
std::uint64_t knownFactor(Value value, unsigned depth = 8) {
    if (const auto number = value.constant())
        return std::uint64_t{1} << std::countr_zero(*number | largestObject);
    if (depth == 0 || (value->op != Op::Add && value->op != Op::Mul))
        return 1;
    const std::uint64_t a = knownFactor(value.operand(0), depth - 1);
    const std::uint64_t b = knownFactor(value.operand(1), depth - 1);
    return std::min(value->op == Op::Add ? std::min(a, b) : a * b, largestObject);
}

class Promotion {
public:
    explicit Promotion(Builder& builder)
        : builder(builder), kernel(builder.kernel), order(reversePostOrder(kernel)), variables(kernel.objects.size()) {}

    bool run() {
        for (ir::ObjectId id = ir::unknownObject + 1; id < variables.size(); ++id)
            variables[id].isPromoted = kernel.objects[id].space == ir::Space::Private &&
                                       kernel.objects[id].bytes.value_or(~0ULL) <= largestObject;
        forEachInstruction([&](Value instruction) { examine(instruction); });
        if (!chooseSlots())
            return false;
        for (const BlockId block : order)
            builder.rewrite(block, [&](Value instruction) { rewrite(instruction); });
        completePhis();
        return true;
    }

private:
    void forEachInstruction(llvm::function_ref<void(Value)> visit) {
        for (const BlockId block : order)
            for (const ValueId id : kernel.blocks[block].instructions)
                visit(builder.value(id));
    }

    Variable* candidate(Value object) {
        return object->op == Op::Object && variables[object->immediate].isPromoted ? &variables[object->immediate]
                                                                                   : nullptr;
    }
    Variable* accessed(Value access) { return candidate(access.operand(0)); }
    static ir::ObjectId objectOf(Value access) { return access.operand(0)->immediate; }
    static std::uint64_t bytesOf(Value access) { return *access.operand(2).constant(); }

    /// The offsets inside the object that the access may have.
    std::vector<std::uint64_t> offsetsOf(Value access) const {
        if (const auto offset = access.operand(1).constant())
            return {*offset};
        std::vector<std::uint64_t> offsets;
        const std::uint64_t step = knownFactor(access.operand(1));
        for (std::uint64_t at = 0; at + bytesOf(access) <= *kernel.objects[objectOf(access)].bytes; at += step)
            offsets.push_back(at);
        return offsets;
    }

    void examine(Value instruction) {
        const Op op = instruction->op;
        if (op == Op::Access) {
            examineAccess(instruction);
        } else if (op == Op::Load || op == Op::Store) {
            examineTransfer(instruction);
        } else if (op == Op::Copy || op == Op::Fill) {
            examineBulk(instruction.operand(0));
            if (op == Op::Copy) {
                examineBulk(instruction.operand(1));
                copies.push_back(instruction);
            }
        } else if (op == Op::Unknown && !instruction->operands.empty() && instruction.operand(0)->op == Op::Load) {
            if (Variable* variable = accessed(instruction.operand(0).operand(0)))
                variable->holdsPointers = true;
        } else if (op != Op::Forget) {
            for (const ValueId operand : instruction->operands)
                if (Variable* escaped = candidate(builder.value(operand)))
                    escaped->isPromoted = false;
        }
    }

    void examineAccess(Value access) {
        Variable* variable = accessed(access);
        if (!variable)
            return;
        const std::uint64_t size = *kernel.objects[objectOf(access)].bytes;
        const auto offset = access.operand(1).constant();
        const std::uint64_t bytes = access.operand(2).constant().value_or(~0ULL);
        if (bytes > size || offset.value_or(0) > size - bytes)
            variable->isPromoted = false;
        else if (offset)
            variable->cuts.insert(0);
        else
            variable->choices = std::max(variable->choices, (size - bytes) / knownFactor(access.operand(1)) + 1);
    }

    void examineTransfer(Value transfer) {
        const Value access = transfer.operand(0);
        Variable* variable = accessed(access);
        if (!variable || variable->choices > mostPointerChoices)
            return;
        const bool isStore = transfer->op == Op::Store;
        const bool varies = !access.operand(1).constant();
        variable->hasVaryingStore |= isStore && varies;
        if (varies && !isStore)
            return;
        const unsigned bytes = (isStore ? transfer.operand(1) : transfer).width() / 8;
        for (const std::uint64_t offset : offsetsOf(access))
            variable->cuts.insert({offset + transfer->immediate, offset + transfer->immediate + bytes});
    }

    void examineBulk(Value access) {
        Variable* variable = accessed(access);
        if (!variable)
            return;
        if (const auto offset = access.operand(1).constant())
            variable->cuts.insert({*offset, *offset + bytesOf(access)});
        else
            variable->isPromoted = false;
    }

    /// A copy keeps fields whole if both of its sides are cut alike.
    bool shareCuts(Value from, Value to) {
        const Variable* source = accessed(from);
        Variable* target = accessed(to);
        if (!source || !target || source == target)
            return false;
        const std::uint64_t begin = *from.operand(1).constant();
        const std::size_t before = target->cuts.size();
        for (auto cut = source->cuts.find(begin); *cut < begin + bytesOf(from); ++cut)
            target->cuts.insert(*cut - begin + *to.operand(1).constant());
        return target->cuts.size() != before;
    }

    /// Says whether any slot is there to be moved.
    bool chooseSlots() {
        for (Variable& variable : variables)
            variable.isPromoted &= variable.holdsPointers
                                       ? variable.choices <= mostPointerChoices
                                       : variable.choices <= mostChoices && !variable.hasVaryingStore;
        for (bool changed = true; changed;) {
            changed = false;
            for (const Value copy : copies) {
                changed |= shareCuts(copy.operand(0), copy.operand(1));
                changed |= shareCuts(copy.operand(1), copy.operand(0));
            }
        }
        bool any = false;
        for (ir::ObjectId id = 0; id < variables.size(); ++id) {
            Variable& variable = variables[id];
            if (!variable.isPromoted)
                continue;
            any |= !variable.cuts.empty();
            variable.cuts.insert(*kernel.objects[id].bytes);
            variable.starts = {0};
            for (const std::uint64_t cut : variable.cuts)
                while (variable.starts.back() < cut)
                    variable.starts.push_back(std::min(cut, variable.starts.back() + 8));
        }
        return any;
    }

    std::uint64_t startOf(Slot slot) const { return variables[slot.object].starts[slot.index]; }
    unsigned widthOf(Slot slot) const { return 8 * (startOf({slot.object, slot.index + 1}) - startOf(slot)); }

    /// The slots that overlap the bytes.
    llvm::SmallVector<Slot> slotsOf(ir::ObjectId object, std::uint64_t offset, std::uint64_t bytes) const {
        const std::vector<std::uint64_t>& starts = variables[object].starts;
        llvm::SmallVector<Slot> slots;
        std::uint32_t index = llvm::upper_bound(starts, offset) - starts.begin() - 1;
        for (; starts[index] < offset + bytes; ++index)
            slots.push_back({object, index});
        return slots;
    }
    llvm::SmallVector<Slot> slotsOf(Value access) const {
        return slotsOf(objectOf(access), *access.operand(1).constant(), bytesOf(access));
    }

    std::string whyUndefined(ir::ObjectId object) const {
        return "the uninitialised variable `" + kernel.objects[object].name + "`";
    }

    ValueId& definition(Slot slot, BlockId block) {
        return definitions.try_emplace({block, slot.object, slot.index}, none).first->second;
    }

    /// The latest value in `block`. Blocks are rewritten in order, so one that is a sole predecessor is complete.
    Value current(Slot slot, BlockId block) {
        while (kernel.blocks[block].predecessors.size() == 1 && !definitions.contains({block, slot.object, slot.index}))
            block = kernel.blocks[block].predecessors[0];
        ValueId& value = definition(slot, block);
        if (value == none) {
            ir::Instruction entry{Op::Phi, static_cast<std::uint8_t>(widthOf(slot))};
            if (block == 0) {
                entry.op = Op::Undefined;
                entry.detail = whyUndefined(slot.object);
            }
            value = builder.create(std::move(entry)).id;
            entries.emplace_back(slot, block, value);
        }
        return builder.value(value);
    }

    void completePhis() {
        std::map<BlockId, std::vector<ValueId>> added;
        while (!entries.empty()) {
            const auto [slot, block, phi] = entries.pop_back_val();
            for (const BlockId predecessor : kernel.blocks[block].predecessors) {
                const ValueId input = current(slot, predecessor).id;
                kernel.instructions[phi].operands.push_back(input);
            }
            added[block].push_back(phi);
        }
        for (const auto& [block, phis] : added) {
            std::vector<ValueId>& instructions = kernel.blocks[block].instructions;
            instructions.insert(instructions.begin(), phis.begin(), phis.end());
        }
    }

    Value read(ir::ObjectId object, std::uint64_t offset, unsigned width) {
        llvm::SmallVector<Value> parts;
        for (const Slot slot : slotsOf(object, offset, width / 8)) {
            const std::uint64_t begin = std::max(offset, startOf(slot));
            const std::uint64_t end = std::min(offset + width / 8, startOf(slot) + widthOf(slot) / 8);
            parts.push_back((current(slot, builder.block) >> 8 * (begin - startOf(slot))).resize(8 * (end - begin)));
        }
        return concatenate(parts);
    }

    Value load(Value access, std::uint64_t position, unsigned width) {
        if (!accessed(access))
            return builder.add(Op::Load, width, {access}, {}, position);
        const Value offset = access.operand(1);
        if (offset.constant())
            return read(objectOf(access), *offset.constant() + position, width);
        // Another offset is an overrun. Bytes of the object stand in for a pointer there, so that it keeps its object.
        Value result = accessed(access)->holdsPointers ? read(objectOf(access), position, width)
                                                       : builder.undefined(width, "a read outside a private array");
        for (const std::uint64_t choice : offsetsOf(access))
            result = select(offset.equals(choice), read(objectOf(access), choice + position, width), result);
        return result;
    }

    void store(Value access, std::uint64_t position, Value value) {
        if (!accessed(access)) {
            builder.add(Op::Store, 0, {access, value}, {}, position);
            return;
        }
        for (const std::uint64_t choice : offsetsOf(access)) {
            const Value isChosen = access.operand(1).equals(choice);
            for (const Slot slot : slotsOf(objectOf(access), choice + position, value.width() / 8)) {
                Value part = (value >> 8 * (startOf(slot) - choice - position)).resize(widthOf(slot));
                if (!isChosen.constant())
                    part = select(isChosen, part, current(slot, builder.block));
                definition(slot, builder.block) = part.id;
            }
        }
    }

    void copy(Value to, Value from) {
        const Value side = accessed(to) ? to : from;
        llvm::SmallVector<std::pair<std::uint64_t, Value>> parts;
        for (const Slot slot : slotsOf(side)) {
            const std::uint64_t position = startOf(slot) - *side.operand(1).constant();
            parts.emplace_back(position, load(from, position, widthOf(slot)));
        }
        for (const auto& [position, value] : parts)
            store(to, position, value);
    }

    void rewrite(Value instruction) {
        const Op op = instruction->op;
        const Value first = op >= Op::Access && op <= Op::Forget ? instruction.operand(0) : Value();
        if (op == Op::Forget && candidate(first)) {
            const ir::ObjectId object = first->immediate;
            for (const Slot slot : slotsOf(object, 0, *kernel.objects[object].bytes))
                definition(slot, builder.block) = builder.undefined(widthOf(slot), whyUndefined(object)).id;
        } else if (op == Op::Access && accessed(instruction) && instruction.operand(1).constant()) {
            return;
        } else if (op == Op::Load && accessed(first)) {
            builder.replace(instruction, load(first, instruction->immediate, instruction->width));
        } else if (op == Op::Store && accessed(first)) {
            store(first, instruction->immediate, instruction.operand(1));
        } else if (op == Op::Copy && (accessed(first) || accessed(instruction.operand(1)))) {
            copy(first, instruction.operand(1));
        } else if (op == Op::Fill && accessed(first)) {
            for (const Slot slot : slotsOf(first))
                definition(slot, builder.block) = (instruction.operand(1).resize(widthOf(slot)) * (~0ULL / 0xff)).id;
        } else {
            builder.keep(instruction);
        }
    }

    Builder& builder;
    ir::Kernel& kernel;
    std::vector<BlockId> order;
    std::vector<Variable> variables;
    std::vector<Value> copies;
    llvm::DenseMap<std::tuple<BlockId, ir::ObjectId, std::uint32_t>, ValueId> definitions;
    llvm::SmallVector<std::tuple<Slot, BlockId, ValueId>> entries; ///< Values on entry to a block, not yet in it.
};

} // namespace

bool promote(Builder& builder) { return Promotion(builder).run(); }

} // namespace gridproof::frontend::lower
