// The instructions that touch memory, and the check of their bounds.
#include "replay/machine.h"

namespace gridproof::replay {
namespace {

using ir::AccessKind;
using ir::Op;

constexpr std::int64_t stepsForAccess = 3, stepsForLine = 24;

class Accessor {
public:
    Accessor(Machine& machine, Item& item, const Step& step)
        : machine(machine), item(item), value(step.source), instruction(machine.kernel[value]),
          result(machine.registers[step.result]), linesBefore(machine.memory.lineCount()) {}

    Accessor(const Accessor&) = delete;
    Accessor& operator=(const Accessor&) = delete;

    ~Accessor() {
        machine.budget -=
            stepsForAccess + stepsForLine * static_cast<std::int64_t>(machine.memory.lineCount() - linesBefore);
    }

    void execute() {
        switch (instruction.op) {
        case Op::Access: return open();
        case Op::Load: result = read(operand(0), instruction.immediate, instruction.width / 8); return;
        case Op::Store:
            return write(operand(0), instruction.immediate, machine.kernel[instruction.operands[1]].width / 8,
                         operand(1));
        case Op::Copy:
        case Op::Fill: return transfer();
        case Op::Forget: return forget();
        case Op::Atomic: return atomic();
        case Op::ImageAccess: return image();
        case Op::AsyncCopy: return copyForGroup();
        default: return waitForCopies();
        }
    }

    void commit() {
        if (result.storage != ir::none && machine.subject.usage.storage[result.storage].written)
            record(describe(operand(0), operand(1), operand(2), AccessKind::Write));
    }

private:
    Register operand(std::size_t index) const { return machine[instruction.operands[index]]; }
    Taint join(Taint a, Taint b) const { return machine.taints.join(a, b); }
    ir::Space spaceOf(ir::ObjectId object) const { return machine.kernel.objects[object].space; }
    bool isChecked() const { return instruction.site == ir::none || !machine.kernel.sites[instruction.site].unchecked; }

    Place placeOf(ir::ObjectId storage, std::uint64_t offset) const {
        const ir::Space space = spaceOf(storage);
        const std::uint32_t owner = space == ir::Space::Private ? item.number
                                    : space == ir::Space::Local ? item.group->agent
                                                                : 0;
        return {storage, owner, static_cast<std::int64_t>(offset)};
    }

    Place placeOf(const Access& access) const {
        const Layout& layout = machine.start.layouts[access.object];
        return placeOf(layout.storage, static_cast<std::uint64_t>(layout.start)) +
               static_cast<std::uint64_t>(access.offset);
    }

    Access describe(Register object, Register offset, Register bytes, AccessKind kind) const {
        return {.item = &item,
                .instruction = value,
                .object = static_cast<ir::ObjectId>(object.bits),
                .offset = static_cast<std::int64_t>(offset.bits),
                .bytes = bytes.bits,
                .kind = kind,
                .taint = join(join(object.taint, offset.taint), join(bytes.taint, item.control))};
    }

    /// Stops the work-item if the pointer could lead anywhere.
    bool isKnown(Register object) const {
        if (isOpaque(object.taint))
            machine.stopAtOpaque(item, object.taint);
        else if (object.bits == ir::unknownObject || object.bits >= machine.kernel.objects.size())
            machine.stop(item, "it comes after an access through an untraced pointer", instruction.site);
        return item.state == Item::State::Runnable;
    }

    bool isWithin(const Access& access, std::int64_t bytes) const {
        return access.offset >= machine.start.layouts[access.object].lowest &&
               Integer{access.offset} + access.bytes <= bytes;
    }

    bool isOutside(const Access& access) const {
        const std::optional<std::int64_t> bytes = machine.start.layouts[access.object].bytes;
        return bytes && !isWithin(access, *bytes);
    }

    /// Checks the bounds, and gives what its loads and stores go by: no storage if they do nothing, and an opaque taint
    /// if they read garbage.
    Register locate(Access access) const {
        if (isOpaque(access.taint)) {
            // It may have been part of a handshake, without which later accesses would seem to race.
            if (machine.subject.usage.hasHandshakes && spaceOf(access.object) != ir::Space::Private)
                machine.stopAtOpaque(item, access.taint);
            if (access.writes())
                machine.memory.spoil(machine.start.layouts[access.object].storage, access.taint);
            machine.noteOpaque(access.taint);
            return {0, access.taint};
        }
        if (access.bytes == 0)
            return {};
        const bool outside = isOutside(access);
        if (outside && isChecked()) {
            access.mark = machine.markOf(item);
            machine.findings.addOverrun(access);
        }
        if (access.object == ir::nullObject)
            machine.stop(item, "it comes after an access through a null pointer", instruction.site);
        else if (access.bytes > static_cast<std::uint64_t>(std::max<std::int64_t>(machine.budget, 1 << 10)))
            machine.stop(item, "it comes after too large an access", instruction.site);
        if (item.state != Item::State::Runnable)
            return {};
        const Layout& layout = machine.start.layouts[access.object];
        const bool isGarbage = outside || (layout.isConstrained && !isWithin(access, layout.checkedBytes));
        const Taint taint = isGarbage && access.kind != AccessKind::Write ? opaque | value : access.taint;
        return {static_cast<std::uint64_t>(placeOf(access).offset), taint, layout.storage};
    }

    /// Checks it for races. Gives whether it is in one.
    bool record(Access access, AgentId agent = ir::none) const {
        const Subject& subject = machine.subject;
        const ir::Space space = spaceOf(access.object);
        const Place place = placeOf(access);
        if (space == ir::Space::Private || !subject.usage.storage[place.storage].written ||
            !subject.options.requested[Property::Race] || !isChecked())
            return false;
        const bool mayHandshake = subject.usage.hasHandshakes && instruction.op == Op::Access;
        access.stamp =
            machine.ordering.stamp(agent == ir::none ? item.agent : agent, domainOf(space), access.isAtomic());
        access.mark = machine.markOf(item);
        access.signals = mayHandshake && access.writes() && machine.ordering.signals(item.agent, place);
        // An overrun is reported as that, and is a race as well only for those who do not ask for bounds.
        const bool races =
            !(subject.options.requested[Property::Bounds] && isOutside(access)) && checkRaces(machine, access, place);
        if (access.signals)
            machine.ordering.publish(item.agent, place, {});
        if (mayHandshake && !access.writes())
            acquire(place, subject.usage.values[value].polls);
        return races;
    }

    void acquire(Place place, bool locks) const {
        item.hasAcquired = machine.ordering.acquire(item.agent, place, locks) || item.hasAcquired;
    }

    void open() {
        if (operand(2).bits == 0 && operand(0).bits == ir::unknownObject && !isOpaque(operand(2).taint))
            result = {}; // With no bytes it does not matter where the pointer leads.
        else if (isKnown(operand(0)))
            openKnown();
    }

    void openKnown() {
        const Access access = describe(operand(0), operand(1), operand(2), std::get<AccessKind>(instruction.detail));
        result = locate(access);
        if (result.storage != ir::none && !access.writes() && record(access))
            result.taint = join(result.taint, scheduled);
    }

    Register read(Register access, std::uint64_t at, unsigned bytes) const {
        if (access.storage == ir::none)
            return {0, access.taint};
        const Register read = machine.memory.read(placeOf(access.storage, access.bits + at), bytes, item.id);
        return {read.bits, join(read.taint, access.taint)};
    }

    void write(Register access, std::uint64_t at, unsigned bytes, Register stored) const {
        if (access.storage != ir::none)
            machine.memory.write(placeOf(access.storage, access.bits + at), bytes,
                                 {stored.bits, join(join(stored.taint, access.taint), item.control)});
    }

    /// All is read before anything is written, as the two may overlap.
    void copy(Register to, Register from, std::uint64_t bytes) const {
        std::vector<Register>& values = machine.moved;
        values.clear();
        for (std::uint64_t byte = 0; byte < bytes; ++byte)
            values.push_back(read(from, byte, 1));
        for (std::uint64_t byte = 0; byte < bytes; ++byte)
            write(to, byte, 1, values[byte]);
        machine.budget -= static_cast<std::int64_t>(bytes * 2);
    }

    void transfer() const {
        const Register to = operand(0);
        if (to.storage == ir::none)
            return;
        const std::uint64_t bytes = machine[machine.kernel[instruction.operands[0]].operands[2]].bits;
        if (instruction.op == Op::Copy)
            return copy(to, operand(1), bytes);
        for (std::uint64_t byte = 0; byte < bytes; ++byte)
            write(to, byte, 1, operand(1));
        machine.budget -= static_cast<std::int64_t>(bytes);
    }

    void forget() const {
        const auto object = static_cast<ir::ObjectId>(operand(0).bits);
        const std::uint64_t bytes = machine.kernel.objects[object].bytes.value_or(0);
        machine.memory.forget(placeOf(object, 0), bytes);
        machine.budget -= static_cast<std::int64_t>(bytes / lineBytes);
    }

    /// Holds the work-item back if the witness wants another value here, and notes what initial value would give that.
    bool waitsForWish(Place cell, std::uint64_t old) const {
        for (Wish& wish : machine.wishes) {
            if (!wish.isOpen || wish.choice->instruction != value || wish.choice->workItem != item.id)
                continue;
            const unsigned bytes = instruction.width / 8;
            const std::uint64_t shortfall = ir::lowBits(wish.choice->value - old, instruction.width);
            if (shortfall != 0 && machine.holdsForWishes) {
                wish.held = &item;
                wish.cell = cell;
                item.state = Item::State::Held;
                --item.step;
                return true;
            }
            wish.isOpen = false;
            const std::uint64_t initial = machine.memory.initialValue(cell, bytes, item.id);
            machine.wishedCells.push_back({cell.storage, cell.offset, static_cast<std::uint8_t>(bytes),
                                           ir::lowBits(initial + shortfall, instruction.width), item.id});
            machine.missedWish = machine.missedWish || shortfall != 0;
        }
        return false;
    }

    void grantWishes(Place cell, std::uint64_t now) const {
        for (Wish& wish : machine.wishes) {
            if (wish.held != nullptr && wish.cell == cell &&
                ir::lowBits(wish.choice->value, instruction.width) == now) {
                machine.wake(*std::exchange(wish.held, nullptr));
                machine.isPreempted = true;
            }
        }
    }

    void atomic() {
        const auto& operation = std::get<ir::Atomic>(instruction.detail);
        const Usage& usage = machine.subject.usage;
        const unsigned bytes = instruction.width / 8;
        if (!isKnown(operand(0)))
            return;
        const bool onlyReads = operation.combine == ir::Combine::Keep;
        Access access =
            describe(operand(0), operand(1), {bytes}, onlyReads ? AccessKind::AtomicRead : AccessKind::AtomicWrite);
        access.scope = operation.scope;
        const Register where = locate(access);
        if (where.storage == ir::none) {
            result = {0, where.taint};
            return;
        }
        const Place cell = placeOf(access);
        const Register old = read(where, 0, bytes);
        if (item.isSuspect && waitsForWish(cell, old.bits))
            return;
        const Register given = instruction.operands.size() > 2 ? operand(2) : Register{};
        const Register expected = instruction.operands.size() > 3 ? operand(3) : Register{};
        const Register now{
            ir::combine(operation.combine, instruction.width, old.bits, given.bits, expected.bits),
            join(join(given.taint, expected.taint), operation.combine == ir::Combine::Replace ? 0 : old.taint)};
        // From OpenCL 2.0 on, a compare-and-exchange that fails only reads. Elsewhere it stores the old value again.
        if (operation.combine == ir::Combine::CompareExchange && machine.kernel.scopesMustMatch &&
            (old.bits != expected.bits || isOpaque(now.taint)))
            access.kind = AccessKind::AtomicRead;
        if (!onlyReads)
            write(where, 0, bytes, now);
        record(access);
        if (usage.hasHandshakes && machine.subject.options.requested[Property::Race]) {
            if (usage.values[value].used || operation.acquires)
                acquire(cell, usage.values[value].locks);
            if (!onlyReads)
                machine.ordering.publish(item.agent, cell, {true, operation.releases, usage.hasLocks});
            if (usage.values[value].used)
                machine.ordering.noteTaken(item.agent, cell);
        }
        grantWishes(cell, now.bits);
        result = {old.bits, join(old.taint, scheduled)};
    }

    /// Each texel has a line of its own, which holds a digest of the channels written, if the instruction gives them.
    void image() const {
        if (!isKnown(operand(0)))
            return;
        Access access = describe(operand(0), {}, {sizeof(std::uint64_t)}, std::get<AccessKind>(instruction.detail));
        std::array<std::int64_t, 3> texel{};
        bool outside = false;
        for (unsigned axis = 0; axis < 3; ++axis) {
            texel[axis] = ir::signExtend(operand(axis + 1).bits, 32);
            access.taint = join(access.taint, operand(axis + 1).taint);
            outside =
                outside || static_cast<std::uint64_t>(texel[axis]) >= machine.start.imageExtent(access.object, axis);
        }
        if (isOpaque(access.taint))
            return machine.noteOpaque(access.taint);
        access.mark = machine.markOf(item);
        const auto [entry, isNew] = machine.texelNumbers.try_emplace(texel, machine.texelsTouched.size());
        if (isNew)
            machine.texelsTouched.push_back(texel);
        access.offset = entry->second * lineBytes;
        if (outside && machine.subject.launch.buffers[access.object].extentsDeclared)
            return machine.findings.addOverrun(access);
        Register digest{0, instruction.operands.size() > 4 ? 0 : opaque | value};
        for (std::size_t channel = 4; channel < instruction.operands.size(); ++channel)
            digest = {scramble(digest.bits, operand(channel).bits), join(digest.taint, operand(channel).taint)};
        if (access.writes())
            machine.memory.write(placeOf(access), access.bytes, digest);
        record(access);
    }

    /// The first member to come makes the whole copy, in the name of its event.
    void copyForGroup() const {
        Group& group = *item.group;
        if (item.copiesIssued++ < group.copiesIssued)
            return;
        ++group.copiesIssued;
        for (std::size_t index = 0; index < instruction.operands.size(); ++index)
            if (isOpaque(operand(index).taint))
                machine.stopAtOpaque(item, operand(index).taint);
        if (isKnown(operand(0)) && isKnown(operand(3))) {
            const auto [entry, isNew] = group.copyAgents.try_emplace(operand(7).bits);
            if (isNew)
                entry->second = machine.ordering.addMember(group.agent, true);
            machine.ordering.issueCopy(entry->second, item.agent, group.members.size() == 1);
            copyElements(entry->second);
        }
        group.isHalted = item.state != Item::State::Runnable;
    }

    /// Element `index` of the side of a copy whose operands start at `side`.
    Access elementOf(std::size_t side, std::uint64_t index) const {
        const Taint taint = join(join(operand(side + 1).taint, operand(side + 2).taint), operand(6).taint);
        return describe(operand(side), {operand(side + 1).bits + index * operand(side + 2).bits, taint},
                        {instruction.immediate}, side == 0 ? AccessKind::Write : AccessKind::Read);
    }

    void copyElements(AgentId agent) const {
        const std::uint64_t count = operand(6).bits;
        for (std::uint64_t index = 0; index < count && item.state == Item::State::Runnable; ++index) {
            if (constexpr std::uint64_t longestCopy = 1 << 16; index == longestCopy) {
                locate(elementOf(0, count - 1));
                locate(elementOf(3, count - 1));
                return machine.stop(item, "it comes after too long a copy", instruction.site);
            }
            const Access to = elementOf(0, index), from = elementOf(3, index);
            const Register source = locate(from), target = locate(to);
            if (source.storage == ir::none || target.storage == ir::none)
                continue;
            record(from, agent);
            copy(target, source, instruction.immediate);
            record(to, agent);
        }
    }

    void waitForCopies() const {
        if (isOpaque(operand(0).taint))
            return machine.stopAtOpaque(item, operand(0).taint);
        if (const auto entry = item.group->copyAgents.find(operand(0).bits); entry != item.group->copyAgents.end())
            machine.ordering.awaitCopy(item.agent, entry->second);
    }

    Machine& machine;
    Item& item;
    ir::ValueId value;
    const ir::Instruction& instruction;
    Register& result;
    std::size_t linesBefore;
};

} // namespace

void accessMemory(Machine& machine, Item& item, const Step& step) { Accessor(machine, item, step).execute(); }

void commitWrite(Machine& machine, Item& item, const Step& step) { Accessor(machine, item, step).commit(); }

} // namespace gridproof::replay
