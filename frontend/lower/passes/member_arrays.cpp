// A varying index into an array inside a private struct would keep the whole struct in memory, with its pointers and
// counters. So the other members get a second object, which can be promoted:
//
//     s.items[s.top++] = x;        s.items[twin.top] = x;  twin.top = s.top = twin.top + 1;
//
// The two differ only once a write runs from the array into another member. Such a write is made to touch
// unknownObject as well, so that nothing is proved unless it cannot happen.
#include "frontend/lower/passes/passes.h"

#include <llvm/ADT/STLExtras.h>

#include <set>

namespace gridproof::frontend::lower {
namespace {

using ir::AccessKind;

/// Up to this size, promotion itself can choose among all members for a varying read.
constexpr std::uint64_t largestSearchedStruct = 256;

std::uint64_t constantPart(Value offset, unsigned depth = 8) {
    if (offset->op == Op::Add && depth != 0)
        return constantPart(offset.operand(0), depth - 1) + constantPart(offset.operand(1), depth - 1);
    return offset.constant().value_or(0);
}

class Twinning {
public:
    Twinning(Builder& builder, MemberArrays& arrays) : builder(builder), kernel(builder.kernel), arrays(arrays) {}

    bool run() {
        const std::vector<BlockId> order = reversePostOrder(kernel);
        for (const BlockId block : order)
            for (const ValueId id : kernel.blocks[block].instructions)
                examine(builder.value(id));
        std::erase_if(structs, [](const auto& entry) { return !entry.second.needsTwin || entry.second.isOutOfSight; });
        if (structs.empty())
            return false;
        for (auto& [object, record] : structs)
            record.twin = builder.newObject(kernel.objects[object]);
        for (const BlockId block : order)
            builder.rewrite(block, [&](Value instruction) { rewrite(instruction); });
        for (const auto& entry : structs)
            arrays.erase(entry.first);
        return true;
    }

private:
    struct Struct {
        std::set<ByteRange> indexed;
        bool needsTwin = false;
        bool isOutOfSight = false;
        Lane twin;
    };

    const ByteRange* arrayOf(Value access) const {
        const std::vector<ByteRange>& ranges = arrays.at(access.operand(0)->immediate);
        const std::uint64_t start = constantPart(access.operand(1));
        const auto found =
            llvm::find_if(ranges, [&](ByteRange range) { return range.begin <= start && start < range.end; });
        return found == ranges.end() ? nullptr : &*found;
    }

    void examine(Value instruction) {
        for (const ValueId operand : instruction->operands) {
            const auto object = static_cast<ir::ObjectId>(kernel[operand].immediate);
            if (kernel[operand].op != Op::Object || !arrays.contains(object) || instruction->op == Op::Forget)
                continue;
            Struct& record = structs[object];
            const std::uint64_t size = *kernel.objects[object].bytes;
            const std::uint64_t bytes =
                instruction->op == Op::Access ? instruction.operand(2).constant().value_or(~0ULL) : ~0ULL;
            if (bytes > size || instruction.operand(1).constant().value_or(0) > size - bytes) {
                record.isOutOfSight = true;
            } else if (!instruction.operand(1).constant()) {
                const ByteRange* array = arrayOf(instruction);
                record.isOutOfSight |= !array || bytes > array->end - array->begin;
                record.needsTwin |=
                    std::get<AccessKind>(instruction->detail) == AccessKind::Write || size > largestSearchedStruct;
                if (array)
                    record.indexed.insert(*array);
            }
        }
    }

    Struct* structOf(Value object) {
        const auto found = object->op == Op::Object ? structs.find(object->immediate) : structs.end();
        return found == structs.end() ? nullptr : &found->second;
    }

    /// The twin's bytes for an access at a fixed offset; else no lane.
    Lane twinOf(Value access) {
        const Struct* record = structOf(access.operand(0));
        return record && access.operand(1).constant() ? record->twin.advanced(access.operand(1)) : Lane();
    }

    /// The parts of an access, from its start, that are in no indexed array.
    std::vector<ByteRange> plainParts(Value access) {
        const std::uint64_t start = *access.operand(1).constant();
        const std::uint64_t end = start + *access.operand(2).constant();
        std::vector<ByteRange> parts;
        std::uint64_t next = start;
        for (const ByteRange array : structOf(access.operand(0))->indexed) {
            if (next < std::min(array.begin, end))
                parts.push_back({next - start, std::min(array.begin, end) - start});
            next = std::max(next, array.end);
        }
        if (next < end)
            parts.push_back({next - start, end - start});
        return parts;
    }

    void guard(Value write) {
        const ByteRange array = *arrayOf(write);
        const Value offset = write.operand(1);
        const std::uint64_t bytes = *write.operand(2).constant();
        const Value isInArray = ~offset.less(array.begin, true) & offset.less(array.end - bytes + 1, true);
        const Value isInStruct = offset.less(*kernel.objects[write.operand(0)->immediate].bytes);
        builder.access(AccessKind::Write, builder.start(ir::unknownObject), isInStruct & ~isInArray);
    }

    void rewriteLoad(Value load, Lane twin) {
        const std::uint64_t begin = load->immediate;
        const auto holdsIt = [&](ByteRange part) {
            return part.begin <= begin && begin + load.width() / 8 <= part.end;
        };
        if (llvm::any_of(plainParts(load.operand(0)), holdsIt))
            builder.replace(load, builder.load(twin.advanced(begin), load.width()));
        else
            builder.keep(load);
    }

    void rewriteCopy(Value copy) {
        const Value to = copy.operand(0);
        const Value from = copy.operand(1);
        const Lane target = twinOf(to);
        if (target.object)
            builder.add(Op::Copy, 0, {builder.access(AccessKind::Write, target, to.operand(2)), from});
        builder.keep(copy);
        // A private copy takes the plain members from the twin, so that they stay in SSA.
        const Lane source = twinOf(from);
        const Lane place = target.object ? target : Lane(to.operand(1), to.operand(0));
        const ir::Object* receiver = builder.objectOf(place);
        if (source.object && receiver && receiver->space == ir::Space::Private && place.bits.constant() &&
            place.object.id != source.object.id)
            for (const ByteRange part : plainParts(from))
                builder.copy(place.advanced(part.begin), source.advanced(part.begin),
                             place.bits.like(part.end - part.begin));
    }

    void rewrite(Value instruction) {
        const Op op = instruction->op;
        const Lane twin = op == Op::Load || op == Op::Store || op == Op::Fill ? twinOf(instruction.operand(0)) : Lane();
        if (op == Op::Copy)
            return rewriteCopy(instruction);
        if (op == Op::Load && twin.object)
            return rewriteLoad(instruction, twin);
        if (op == Op::Access && structOf(instruction.operand(0)) && !instruction.operand(1).constant() &&
            std::get<AccessKind>(instruction->detail) == AccessKind::Write)
            guard(instruction);
        builder.keep(instruction);
        if (op == Op::Store && twin.object)
            builder.store(twin.advanced(instruction->immediate), instruction.operand(1));
        if (op == Op::Fill && twin.object)
            builder.add(
                Op::Fill, 0,
                {builder.access(AccessKind::Write, twin, instruction.operand(0).operand(2)), instruction.operand(1)});
        if (const Struct* record = op == Op::Forget ? structOf(instruction.operand(0)) : nullptr)
            builder.add(Op::Forget, 0, {record->twin.object}, {}, instruction->immediate);
    }

    Builder& builder;
    ir::Kernel& kernel;
    MemberArrays& arrays;
    std::map<ir::ObjectId, Struct> structs;
};

} // namespace

bool separateMemberArrays(Builder& builder, MemberArrays& arrays) {
    return !arrays.empty() && Twinning(builder, arrays).run();
}

} // namespace gridproof::frontend::lower
