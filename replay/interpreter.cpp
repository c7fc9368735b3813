// Takes the steps of one work-item.
#include "replay/library.h"
#include "replay/machine.h"

namespace gridproof::replay {
namespace {

using ir::Op;
using State = Item::State;

class Interpreter {
public:
    Interpreter(Machine& machine, Item& item)
        : machine(machine), item(item), kernel(machine.kernel), program(machine.program), taints(machine.taints),
          registers(machine.registers.data()) {}

    Pause run(std::int64_t limit, bool isStepwise) {
        const std::size_t frameSize = program.registerCount - program.frameStart;
        std::ranges::copy(item.frame, registers + program.frameStart);
        const Step* const steps = program.steps.data();
        std::int64_t taken = 0;
        for (; taken < limit && item.state == State::Runnable && !isSpinning && machine.budget > taken; ++taken) {
            const Step& step = steps[item.step];
            if (step.isVisible && (isStepwise || machine.isPreempted) && taken > 0)
                break;
            ++item.step;
            switch (step.kind) {
            case Step::Kind::Integer: computeInteger(step); break;
            case Step::Kind::Instruction: execute(step); break;
            case Step::Kind::Commit: commitWrite(machine, item, step); break;
            case Step::Kind::Branch: branch(step); break;
            }
        }
        machine.budget -= taken + static_cast<std::int64_t>(4 + frameSize / 8 + machine.ordering.takeWork() / 4);
        if (item.state == State::Exited || item.state == State::Stopped)
            item.frame = std::vector<Register>();
        else
            item.frame.assign(registers + program.frameStart, registers + program.registerCount);
        if (item.state != State::Runnable)
            return Pause::Blocked;
        return isSpinning ? Pause::Spinning : Pause::Yielded;
    }

private:
    void computeInteger(const Step& step) {
        const Register a = registers[step.operands[0]], b = registers[step.operands[1]],
                       c = registers[step.operands[2]];
        const std::optional<std::uint64_t> bits =
            ir::evaluateInteger(step.op, step.width, step.operandWidth, a.bits, b.bits, c.bits);
        if (bits && (a.taint | b.taint | c.taint) == 0) [[likely]]
            registers[step.result] = {*bits};
        else
            registers[step.result] = result(step, bits, taintOf(step, a, b, c));
    }

    /// An operand that cannot change the result passes nothing on.
    Taint taintOf(const Step& step, Register a, Register b, Register c) {
        if (step.op == Op::Select)
            return taints.join(a.taint, a.bits != 0 ? b.taint : c.taint);
        const auto decides = [&](Register operand) {
            return !isOpaque(operand.taint) && (((step.op == Op::And || step.op == Op::Mul) && operand.bits == 0) ||
                                                (step.op == Op::Or && operand.bits == ir::lowBits(~0ULL, step.width)));
        };
        if (decides(a) && (a.taint == 0 || !decides(b)))
            return a.taint;
        return decides(b) ? b.taint : taints.join(a.taint, b.taint);
    }

    Register result(const Step& step, std::optional<std::uint64_t> bits, Taint taint) {
        const Register value = bits ? Register{*bits} : machine.undefined(step.source, item);
        return {value.bits, taints.join(value.taint, taint)};
    }

    Register computeFloat(const Step& step, const ir::Instruction& instruction) {
        const auto& operation = std::get<ir::FloatOperation>(instruction.detail);
        std::array<ir::Bits, 8> bits;
        if (instruction.operands.size() > bits.size())
            return {0, opaque | step.source};
        Taint taint = 0;
        std::size_t count = 0;
        for (const ir::ValueId operand : instruction.operands) {
            bits[count++] = {machine[operand].bits, kernel[operand].width};
            taint = taints.join(taint, machine[operand].taint);
        }
        const std::span operands(bits.data(), count);
        if (operation.op != ir::FloatOp::Library)
            return result(step, ir::evaluateFloat(operation.op, step.width, operands), taint);
        machine.budget -= 4;
        const std::optional<std::uint64_t> value =
            callLibrary(operation.function, kernel.language, step.width, operands);
        return value ? Register{*value, taint} : Register{0, opaque | step.source};
    }

    std::uint64_t query(const ir::Instruction& instruction) const {
        const ir::Configuration& values = machine.start.configuration;
        const std::size_t axis = instruction.immediate;
        switch (std::get<ir::Query>(instruction.detail)) {
        case ir::Query::LocalId: return item.id.local[axis];
        case ir::Query::GroupId: return item.id.group[axis];
        case ir::Query::LocalSize: return item.group->size[axis];
        default: return values.offset[axis] + item.id.group[axis] * values.local[axis] + item.id.local[axis];
        }
    }

    Register describeObject(const Step& step, const ir::Instruction& instruction) const {
        const Register object = registers[step.operands[0]];
        if (object.bits == ir::unknownObject || object.bits >= kernel.objects.size())
            return {0, opaque | step.source};
        if (step.op == Op::ImageExtent)
            return {ir::lowBits(machine.start.imageExtent(object.bits, instruction.immediate), step.width),
                    object.taint};
        const Layout& layout = machine.start.layouts[object.bits];
        const auto& displacements = machine.start.configuration.displacements;
        const auto entry = displacements.find(layout.storage);
        return {ir::baseAddress(layout.storage) + (entry == displacements.end() ? 0 : entry->second) +
                    static_cast<std::uint64_t>(layout.start),
                object.taint};
    }

    /// The first value given for some coordinates stays theirs.
    Register readTexel(const Step& step, const ir::Instruction& instruction) {
        std::vector<std::uint64_t> key{instruction.immediate, step.width};
        Taint taint = 0;
        std::uint64_t salt = instruction.immediate;
        for (const ir::ValueId operand : instruction.operands) {
            key.push_back(machine[operand].bits);
            taint = taints.join(taint, machine[operand].taint);
            salt = salt * 31 + key.back();
        }
        machine.budget -= 20;
        return {machine.texels.try_emplace(std::move(key), machine.choose(step.source, item.id, salt)).first->second,
                taint};
    }

    Register inOtherWorkItem(const Step& step, ir::ValueId value) const {
        const bool isKnown = machine.subject.usage.values[value].isSameForAll && machine[value].taint == 0;
        return isKnown ? machine[value] : Register{0, opaque | step.source};
    }

    void test(const Step& step, const ir::Instruction& instruction) {
        const Register condition = registers[step.operands[0]];
        if (step.op == Op::Assert) {
            if (condition.bits == 0 && !isOpaque(condition.taint))
                machine.findings.addAssertion(item, step.source, taints.join(condition.taint, item.control));
        } else if (isOpaque(condition.taint)) {
            machine.stopAtOpaque(item, condition.taint);
        } else if (condition.bits == 0) {
            machine.breaksPrecondition = machine.breaksPrecondition || instruction.immediate == 1;
            machine.stop(item, "it breaks the assumption", instruction.site);
        }
    }

    void execute(const Step& step) {
        const ir::Instruction& instruction = kernel[step.source];
        Register& value = registers[step.result];
        switch (step.op) {
        case Op::Query: value = {ir::lowBits(query(instruction), step.width)}; break;
        case Op::Undefined: value = machine.undefined(step.source, item); break;
        case Op::Other: value = inOtherWorkItem(step, instruction.operands[0]); break;
        case Op::Unknown: value = {0, opaque | step.source}; break;
        case Op::Float: value = computeFloat(step, instruction); break;
        case Op::AddressOf:
        case Op::ImageExtent: value = describeObject(step, instruction); break;
        case Op::Texel: value = readTexel(step, instruction); break;
        case Op::Sync: arrive(machine, item, step.source); break;
        case Op::Collective: item.step -= exchange(machine, item, step.source) ? 0 : 1; break;
        case Op::Fence: machine.ordering.fence(item.agent); break;
        case Op::Assume:
        case Op::Assert: test(step, instruction); break;
        case Op::Unmodelled:
            machine.stop(item, "it comes after " + std::get<std::string>(instruction.detail) + ",", instruction.site);
            break;
        default: accessMemory(machine, item, step);
        }
    }

    void branch(const Step& step) {
        if (kernel.blocks[step.source].successors.empty())
            return leave(machine, item);
        const Register condition = registers[step.operands[0]];
        if (isOpaque(condition.taint))
            return skip(machine.subject.usage.region(step.source), condition.taint);
        if (condition.taint != 0) {
            if (item.control == 0)
                item.controlEnd = machine.subject.usage.region(step.source).join;
            item.control = taints.join(item.control, condition.taint);
            item.anyControl = taints.join(item.anyControl, condition.taint);
        }
        follow(program.edges[step.source][step.operands[0] != Program::zero && condition.bits == 0 ? 1 : 0]);
    }

    void follow(const Edge& edge) {
        moved.clear();
        for (const auto& move : edge.moves)
            moved.push_back(registers[move.second]);
        for (std::size_t index = 0; index < moved.size(); ++index)
            registers[edge.moves[index].first] = {moved[index].bits, taints.join(moved[index].taint, item.control)};
        item.isMarkCurrent = item.isMarkCurrent && !edge.changesIteration;
        enter(edge.target);
        if (edge.entered != ir::none)
            registers[program.counterOf(edge.entered)].bits = 0;
        if (edge.repeated == ir::none)
            return;
        const std::uint64_t iteration = ++registers[program.counterOf(edge.repeated)].bits;
        if (!machine.subject.usage.spins[edge.repeated])
            return;
        constexpr std::uint64_t longestSpin = 1 << 16;
        isSpinning = iteration > 1 && std::has_single_bit(iteration);
        if (iteration == longestSpin)
            machine.stop(item, "it keeps waiting in the loop", kernel.loops[edge.repeated].site);
    }

    void enter(ir::BlockId block) {
        if (block == item.controlEnd)
            item.control = 0;
        item.block = block;
        item.step = program.blockStarts[block];
    }

    /// Takes neither side of a branch on an opaque value. Leaving out accesses can only hide a defect.
    void skip(const Region& region, Taint cause) {
        if (!region.skippable)
            return machine.stopAtOpaque(item, cause);
        for (const ir::ObjectId storage : region.written)
            machine.memory.spoil(storage, cause);
        for (const ir::BlockId block : region.blocks) {
            machine.budget -= static_cast<std::int64_t>(kernel.blocks[block].instructions.size() / 4);
            for (const ir::ValueId value : kernel.blocks[block].instructions)
                if (program.isLive(value, program.blockStarts[region.join]))
                    machine[value] = {0, cause};
        }
        for (const ir::ValueId value : kernel.blocks[region.join].instructions)
            if (kernel[value].op == Op::Phi)
                machine[value] = {0, cause};
        machine.noteOpaque(cause);
        item.isMarkCurrent = false;
        enter(region.join);
    }

    Machine& machine;
    Item& item;
    const ir::Kernel& kernel;
    const Program& program;
    Taints& taints;
    Register* registers;
    std::vector<Register>& moved = machine.moved;
    bool isSpinning = false;
};

} // namespace

Pause runItem(Machine& machine, Item& item, std::int64_t steps, bool isStepwise) {
    return Interpreter(machine, item).run(steps, isStepwise);
}

} // namespace gridproof::replay
