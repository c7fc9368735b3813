#include "encoder/possible_handshakes.h"

#include <algorithm>

namespace gridproof::encoder {
namespace {

using ir::Op;

class ProgramOrder {
public:
    ProgramOrder(const ir::Kernel& kernel, bool inOneGroup)
        : kernel_(kernel), position_(kernel.instructions.size()), block_(kernel.instructions.size()),
          used_(kernel.instructions.size()) {
        std::size_t next = 0;
        for (ir::BlockId block = 0; block < kernel.blocks.size(); ++block) {
            for (const ir::ValueId id : kernel.blocks[block].instructions) {
                position_[id] = next++;
                block_[id] = block;
                for (const ir::ValueId operand : kernel[id].operands)
                    used_[operand] = true;
                if ((kernel[id].op == Op::Atomic && (inOneGroup || !isLocal(id))) || kernel[id].op == Op::Fence)
                    (kernel[id].op == Op::Atomic ? atomics_ : fences_).push_back(id);
            }
        }
    }

    bool mayOrder(ir::ValueId before, ir::ValueId after) const {
        for (const ir::ValueId release : atomics_)
            for (const ir::ValueId acquire : atomics_)
                if ((before == release || mayPrecede(before, release)) && mayPrecede(acquire, after) &&
                    used_[acquire] && mayShareObject(release, acquire) &&
                    detail(release).combine != ir::Combine::Keep &&
                    (isFenced(before, release) ||
                     (isLock(acquire) && kernel_[before].op != Op::Atomic && kernel_[after].op != Op::Atomic)))
                    return true;
        return false;
    }

private:
    const ir::Atomic& detail(ir::ValueId atomic) const { return std::get<ir::Atomic>(kernel_[atomic].detail); }

    bool isLocal(ir::ValueId atomic) const {
        const ir::Instruction& pointer = kernel_[kernel_[atomic].operands[0]];
        return pointer.op == Op::Object && kernel_.objects[pointer.immediate].space == ir::Space::Local;
    }

    bool mayPrecede(ir::ValueId a, ir::ValueId b) const {
        return position_[a] < position_[b] ||
               std::ranges::any_of(
                   kernel_.loops,
                   [&](const ir::Loop& loop) { return loop.header <= block_[b] && block_[a] <= loop.last; });
    }

    bool mayShareObject(ir::ValueId a, ir::ValueId b) const {
        const ir::Instruction &first = kernel_[kernel_[a].operands[0]], &second = kernel_[kernel_[b].operands[0]];
        return first.op != Op::Object || second.op != Op::Object || first.immediate == second.immediate;
    }

    bool isFenced(ir::ValueId access, ir::ValueId release) const {
        return detail(release).releases || std::ranges::any_of(fences_, [&](ir::ValueId fence) {
                   return (access == release || mayPrecede(access, fence)) && mayPrecede(fence, release);
               });
    }

    /// An exchange that a loop retries.
    bool isLock(ir::ValueId acquire) const {
        const ir::Combine combine = detail(acquire).combine;
        return (combine == ir::Combine::CompareExchange || combine == ir::Combine::Replace) &&
               kernel_.blocks[block_[acquire]].loop != ir::none;
    }

    const ir::Kernel& kernel_;
    std::vector<std::size_t> position_;
    std::vector<ir::BlockId> block_;
    std::vector<bool> used_;
    std::vector<ir::ValueId> atomics_, fences_;
};

} // namespace

bool mayBeOrderedByHandshake(const ir::Kernel& kernel, ir::ValueId first, ir::ValueId second, bool inOneGroup) {
    if (kernel[first].op == Op::Atomic && kernel[second].op == Op::Atomic)
        return false;
    const ProgramOrder order(kernel, inOneGroup);
    return order.mayOrder(first, second) || order.mayOrder(second, first);
}

} // namespace gridproof::encoder
