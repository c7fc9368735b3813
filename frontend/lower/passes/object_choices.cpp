// Phis and selects between objects, where less is enough.
#include "frontend/lower/passes/passes.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

namespace gridproof::frontend::lower {
namespace {

/// The inputs of a phi or a select of an object's width; else none.
llvm::ArrayRef<ValueId> alternativesOf(const ir::Instruction& instruction) {
    const bool isChoice = instruction.width == 32 && (instruction.op == Op::Phi || instruction.op == Op::Select);
    return isChoice ? llvm::ArrayRef(instruction.operands).drop_front(instruction.op == Op::Select ? 1 : 0)
                    : std::nullopt;
}

class ReadSplitter {
public:
    explicit ReadSplitter(Builder& builder) : builder(builder), kernel(builder.kernel) {}

    bool run() {
        for (const BlockId block : reversePostOrder(kernel))
            builder.rewrite(block, [&](Value instruction) { rewrite(instruction); });
        return !choices.empty();
    }

private:
    /// A choice among private objects, and the same choice among their numbers.
    struct Choice {
        Value number;
        llvm::SmallVector<ir::ObjectId> objects;
    };

    std::optional<Choice> choiceOf(ValueId id) {
        if (const auto found = choices.find(id); found != choices.end())
            return found->second;
        const ir::Object* object = builder.objectOf({{}, builder.value(id)});
        if (!object || object->space != ir::Space::Private)
            return std::nullopt;
        const auto number = static_cast<ir::ObjectId>(kernel[id].immediate);
        return Choice{builder.constant(32, number), {number}};
    }

    void mirror(Value instruction) {
        Choice merged;
        llvm::SmallVector<Value> operands;
        if (instruction->op == Op::Select)
            operands.push_back(instruction.operand(0));
        for (const ValueId input : alternativesOf(kernel[instruction.id]).vec()) {
            const auto choice = choiceOf(input);
            if (!choice)
                return;
            operands.push_back(choice->number);
            for (const ir::ObjectId object : choice->objects)
                if (!llvm::is_contained(merged.objects, object))
                    merged.objects.push_back(object);
        }
        merged.number = builder.add(instruction->op, 32, operands);
        choices[instruction.id] = std::move(merged);
    }

    bool splits(Value access) const {
        const auto choice = choices.find(access->operands[0]);
        const auto offset = access.operand(1).constant();
        const auto bytes = access.operand(2).constant();
        return choice != choices.end() && offset && bytes &&
               std::get<ir::AccessKind>(access->detail) == ir::AccessKind::Read &&
               llvm::all_of(choice->second.objects, [&](ir::ObjectId object) {
                   const std::uint64_t size = *kernel.objects[object].bytes;
                   return *bytes <= size && *offset <= size - *bytes;
               });
    }

    void rewrite(Value instruction) {
        if (instruction->op == Op::Access && splits(instruction))
            return;
        if (instruction->op == Op::Load && splits(instruction.operand(0))) {
            const Value access = instruction.operand(0);
            const Choice& choice = choices[access->operands[0]];
            Value result;
            for (const ir::ObjectId object : choice.objects) {
                const Lane place = builder.start(object).advanced(access.operand(1) + instruction->immediate);
                const Value bits = builder.load(place, instruction.width());
                result = result ? select(choice.number.equals(object), bits, result) : bits;
            }
            builder.replace(instruction, result);
            return;
        }
        if (instruction->op == Op::Copy && splits(instruction.operand(1)) &&
            restored.insert(instruction->operands[1]).second)
            builder.keep(instruction.operand(1));
        builder.keep(instruction);
        if (!alternativesOf(kernel[instruction.id]).empty())
            mirror(instruction);
    }

    Builder& builder;
    ir::Kernel& kernel;
    llvm::DenseMap<ValueId, Choice> choices;
    llvm::DenseSet<ValueId> restored; ///< The reads that stay whole, for a copy.
};

} // namespace

bool splitChosenReads(Builder& builder) { return ReadSplitter(builder).run(); }

// An uninitialised pointer has an arbitrary offset, so it is just as arbitrary an address in any object.
bool settleObjects(Builder& builder) {
    const ir::Kernel& kernel = builder.kernel;
    std::vector<ValueId> choices;
    llvm::DenseMap<ValueId, ValueId> sole; // The only object so far, or none for several.
    const ValueId any = builder.uninitialisedObject().id;
    for (const BlockId block : reversePostOrder(kernel))
        for (const ValueId id : kernel.blocks[block].instructions)
            if (!alternativesOf(kernel[id]).empty()) {
                choices.push_back(id);
                sole[id] = any;
            }
    for (bool changed = true; std::exchange(changed, false);)
        for (const ValueId id : choices)
            for (const ValueId input : alternativesOf(kernel[id])) {
                const ValueId object = sole.contains(input)             ? sole[input]
                                       : kernel[input].op == Op::Object ? input
                                                                        : none;
                if (ValueId& known = sole[id]; object != any && object != known && known != none) {
                    known = known == any ? object : none;
                    changed = true;
                }
            }
    std::erase_if(choices, [&](ValueId id) { return sole[id] == none; });
    for (const ValueId id : choices)
        builder.replace(builder.value(id), builder.value(sole[id]));
    return !choices.empty();
}

} // namespace gridproof::frontend::lower
