// Instructions that touch memory: each adds to the summary of accesses and to the log that loads consult.
#include "encoder/executor.h"

#include "solver/solver.h"

namespace gridproof::encoder {
namespace {

using ir::AccessKind;

constexpr std::size_t notSummarised = ~std::size_t{0};
constexpr Integer never = powerOfTwo(110);
constexpr std::uint32_t largestSideQuery = 200;
constexpr unsigned mostFailedSideQueries = 6;

} // namespace

Term Executor::perObject(ir::ValueId pointer, const std::function<Term(ir::ObjectId)>& value, Term otherwise) {
    const Objects& objects = structure_.targets(pointer);
    Term result = objects.contains(ir::unknownObject) ? otherwise : Term();
    for (const ir::ObjectId object : objects)
        if (object != ir::unknownObject)
            result = result ? choose(context().simplify(equal(values_[pointer], object)), value(object), result)
                            : value(object);
    return result;
}

/// Summarises an access once for each object that its pointer may point to. `shape` has the offset into that object.
std::vector<Executor::Target> Executor::resolve(ir::ValueId id, std::size_t pointerOperand, Access shape) {
    const ir::ValueId pointer = kernel_[id].operands[pointerOperand];
    const bool isChecked = kernel_[id].site == ir::none || !kernel_.sites[kernel_[id].site].unchecked;
    const Objects& objects = structure_.targets(pointer);
    const Term touches = shape.guard & context().simplify(shape.bytes > 0);
    shape.instruction = id;
    std::vector<Target> targets;
    Terms known;
    for (const ir::ObjectId object : objects) {
        if (object == ir::unknownObject)
            continue;
        const Term condition =
            objects.size() == 1 ? pool_.truth(true) : context().simplify(equal(values_[pointer], object));
        if (known.emplace_back(condition).isFalse())
            continue;
        const ObjectTerms& terms = terms_.objects[object];
        targets.push_back({terms.storage, condition, shape.offset + terms.start, notSummarised});
        if (shape.writes())
            memory_.record(terms.storage, {guard() & condition, state_.clocks,
                                           shape.waitedAt ? Term() : targets.back().offset, shape.bytes});
        if (Memory::Write* write = shape.amount ? memory_.last(terms.storage) : nullptr;
            write != nullptr && std::get<ir::Atomic>(kernel_[id].detail).combine != ir::Combine::Sub) {
            Range added = context().range(shape.amount);
            for (const Term local : terms_.item.local)
                added = added * (context().range(local).high - context().range(local).low + 1);
            write->addsAtMost = added.high;
        }
        if (!isChecked || scope_.isTrial)
            continue;
        Access access = shape;
        access.object = object;
        access.guard = touches & condition;
        access.offset = targets.back().offset;
        if (terms.bytes && access.outside.isEmpty())
            access.outside =
                context().simplify((shape.offset < -terms.bytesBefore) | (shape.offset + shape.bytes > terms.bytes));
        if (kernel_.objects[object].space == ir::Space::Private && access.outside && access.outside.isFalse())
            continue;
        targets.back().summary = summary_.accesses.size();
        summary_.accesses.push_back(std::move(access));
    }
    if (objects.contains(ir::unknownObject) && isChecked)
        summary_.unmodelled.push_back(
            {id, touches & !pool_.any(known), "an access through a pointer whose buffer is not known"});
    return targets;
}

/// Ranges cannot show that y*w + x stays below 2^31 because w*h does. One side query here spares one in every pair.
Term Executor::withoutNeedlessWraps(Term offset) {
    if (scope_.isTrial)
        return offset;
    Substitution unwrap;
    for (const auto& [atom, coefficient] : solver::Polynomial(offset).parts) {
        if (!atom.is(Kind::Modulo) || !atom[1].isConstant() || atom[1]->value < powerOfTwo(32) ||
            solver::Polynomial(atom[0]).isLinear() || atom->size > largestSideQuery ||
            (terms_.facts.isTrue() && context().range(atom[0]).high > powerOfTwo(56)))
            continue;
        const Term wraps = moment().guard & !within(atom[0], {atom->value, atom->value + atom[1]->value - 1});
        const auto [answer, isNew] = refuted_.try_emplace(wraps);
        if (isNew && failedSideQueries_ < mostFailedSideQueries) {
            answer->second =
                solver::Solver().refutes(wraps & terms_.facts & terms_.itemIsValid, solver::Effort::Presolve);
            failedSideQueries_ += answer->second ? 0 : 1;
        }
        if (answer->second)
            unwrap.set(atom, atom[0]);
    }
    return unwrap(offset);
}

void Executor::access(ir::ValueId id) {
    Access shape{moment()};
    shape.kind = std::get<AccessKind>(kernel_[id].detail);
    shape.offset = withoutNeedlessWraps(number(id, 1, true));
    shape.bytes = number(id, 2, false);
    targets_[id] = resolve(id, 0, std::move(shape));
}

void Executor::accessImage(ir::ValueId id) {
    const ir::ValueId pointer = kernel_[id].operands[0];
    Access shape{moment()};
    shape.kind = std::get<AccessKind>(kernel_[id].detail);
    shape.offset = pool_.constant(0);
    shape.bytes = pool_.constant(1);
    Terms outside;
    for (unsigned d = 0; d < 3; ++d) {
        const Term coordinate = number(id, d + 1, true);
        const Term extent =
            perObject(pointer, [&](ir::ObjectId image) { return terms_.objects[image].extents[d]; }, shape.bytes);
        shape.offset = shape.offset + coordinate * powerOfTwo(32 * d);
        outside.push_back((coordinate < 0) | (coordinate >= extent));
    }
    // An image of undeclared size is no obstacle if the kernel keeps within whatever size it has.
    const Term leaves = context().simplify(pool_.any(outside));
    const auto isDeclared = [this](ir::ObjectId image) { return launch_.buffers[image].extentsDeclared; };
    if (leaves.isFalse() || std::ranges::all_of(structure_.targets(pointer), isDeclared))
        shape.outside = leaves;
    resolve(id, 0, std::move(shape));
}

Term Executor::load(ir::ValueId id) {
    const ir::Instruction& instruction = kernel_[id];
    const std::vector<Target>& targets = targets_.at(instruction.operands[0]);
    const bool mayBeUnknown =
        structure_.targets(kernel_[instruction.operands[0]].operands[0]).contains(ir::unknownObject);
    Term value = targets.empty() || mayBeUnknown ? fresh(id, false) : Term();
    const Moment now = moment();
    for (const Target& target : targets) {
        const Term loaded = memory_.load({target.storage, target.offset + instruction.immediate, instruction.width,
                                          structure_.prefersSigned(id), now, context()});
        value = value ? choose(target.condition, loaded, value) : loaded;
    }
    const Range range = context().range(value);
    return range.isPoint() ? pool_.constant(range.low) : value;
}

void Executor::store(ir::ValueId id) {
    if (!structure_.matters(id))
        return;
    const ir::Instruction& instruction = kernel_[id];
    const ir::ValueId operand = instruction.operands[1];
    const std::vector<Target>& targets = targets_.at(instruction.operands[0]);
    for (const Target& target : targets) {
        // Two targets in one storage, or a write in between, leave the value unknown.
        Memory::Write* write = memory_.last(target.storage);
        if (write != nullptr && (write->offset != target.offset || write->guard != (guard() & target.condition)))
            write = nullptr;
        if (instruction.op == ir::Op::Store) {
            const StoredValue stored{instruction.immediate, kernel_[operand].width, values_[operand]};
            if (target.summary != notSummarised)
                summary_.accesses[target.summary].stored.push_back(stored);
            if (write != nullptr)
                write->values.push_back(stored);
        } else if (write != nullptr && instruction.op == ir::Op::Fill) {
            write->source = [byte = number(id, 1, false)](Term, unsigned width) {
                return byte * ((powerOfTwo(width) - 1) / 255);
            };
        } else if (write != nullptr && targets_.at(operand).size() == 1) {
            const Target from = targets_.at(operand)[0];
            if (from.condition.isTrue() && memory_.isUnchanging(from.storage))
                write->source = [this, from](Term distance, unsigned width) {
                    return memory_.unchanging(from.storage, from.offset + distance, width, true);
                };
        }
    }
}

Term Executor::atomic(ir::ValueId id) {
    const ir::Instruction& instruction = kernel_[id];
    const ir::Combine combine = std::get<ir::Atomic>(instruction.detail).combine;
    Access shape{moment()};
    shape.kind = combine == ir::Combine::Keep ? AccessKind::AtomicRead : AccessKind::AtomicWrite;
    shape.offset = number(id, 1, true);
    shape.bytes =
        pool_.constant((instruction.width != 0 ? instruction.width : kernel_[instruction.operands[2]].width) / 8);
    if (combine == ir::Combine::Add || combine == ir::Combine::Sub)
        shape.amount = number(id, 2, false);
    else if (combine == ir::Combine::WrappingIncrement && number(id, 2, true).isConstant(-1))
        shape.amount = pool_.constant(1);
    else if (combine == ir::Combine::WrappingIncrement)
        shape.wrapsAfter = number(id, 2, false);
    Term result = structure_.matters(id) ? fresh(id, true) : Term();
    const Objects& objects = structure_.targets(instruction.operands[0]);
    const bool isKnown = objects.size() == 1 && !objects.contains(ir::unknownObject);
    if (isKnown && structure_.hasHandshakes())
        trackLock(id, shape, result);
    if (isKnown && result && shape.amount) {
        // The further arguments change nothing. They let tickets.cpp compare two results, whoever draws them.
        const ObjectTerms& terms = terms_.objects[*objects.begin()];
        const ir::Space space = kernel_.objects[terms.storage].space;
        const Memory::Read cell{terms.storage, shape.offset + terms.start, instruction.width, false, shape, context()};
        Terms arguments = result->operands;
        arguments.insert(arguments.end(), {cell.offset, choose(guard(), shape.amount, pool_.constant(0)),
                                           state_.clocks[groupClock(space)]});
        result = shape.ticket = pool_.apply(result->symbol, std::move(arguments));
        shape.counterStart = space == ir::Space::Local ? memory_.atIntervalStart(cell)
                                                       : terms_.initial(cell.storage, cell.offset, cell.width, false);
    }
    shape.result = result;
    resolve(id, 0, std::move(shape));
    return result;
}

void Executor::trackLock(ir::ValueId id, Access& shape, Term result) {
    const ir::Combine combine = std::get<ir::Atomic>(kernel_[id].detail).combine;
    if (combine != ir::Combine::Replace &&
        (combine != ir::Combine::CompareExchange || !number(id, 3, false).isConstant(0)))
        return;
    const ObjectTerms& lock = terms_.objects[*structure_.targets(kernel_[id].operands[0]).begin()];
    const Term clears = context().simplify(isZero(number(id, 2, false)));
    Term& held = state_.clocks[HeldLock];
    if (clears.isTrue() && combine == ir::Combine::Replace) {
        shape.lockRole = LockRole::Frees;
        held = pool_.constant(0);
    } else if (clears.isFalse() && result) {
        shape.lockRole = LockRole::Takes;
        held = choose(isZero(result), lockName(lock.storage, shape.offset + lock.start), held);
    }
}

void Executor::asyncCopy(ir::ValueId id) {
    const Term count = number(id, 6, false);
    const Integer element = kernel_[id].immediate;
    for (const std::size_t side : {3, 0}) {
        Access shape{moment()};
        shape.kind = side == 0 ? AccessKind::Write : AccessKind::Read;
        shape.offset = number(id, side + 1, true);
        shape.bytes = count * element;
        shape.waitedAt = pool_.constant(never);
        if (const Term stride = number(id, side + 2, true); !stride.isConstant(element)) {
            const Term index = pool_.variable("element", {0, std::max<Integer>(count->range.high, 1)}, IterationTag);
            summary_.iterationVariables.push_back(index);
            shape.guard = shape.guard & (index < count);
            shape.offset = wrap(shape.offset + index * stride, 64, true);
            shape.bytes = pool_.constant(element);
        }
        for (const Target& target : resolve(id, side, std::move(shape)))
            if (target.summary != notSummarised)
                events_[target.summary] = values_[kernel_[id].operands[7]];
    }
}

void Executor::wait(ir::ValueId id) {
    const Term event = values_[kernel_[id].operands[0]];
    for (const auto& [index, own] : events_) {
        Access& copy = summary_.accesses[index];
        // A wait in another loop, or for a copy from an earlier iteration, is not matched, so the copy stays in flight.
        if (copy.iterations != scope_.iterations)
            continue;
        Context issued;
        issued.assume(copy.guard);
        const Term completes = issued.simplify(guard() & sameBits(event, own, 64));
        copy.waitedAt = minimum(copy.waitedAt, choose(completes, state_.clocks[Waits], copy.waitedAt));
    }
    state_.clocks[Waits] = state_.clocks[Waits] + 1;
    for (const ir::Instruction& instruction : kernel_.instructions)
        if (instruction.op == ir::Op::AsyncCopy)
            for (const ir::ObjectId object : structure_.targets(instruction.operands[0]))
                memory_.record(terms_.objects[object].storage, {.guard = guard(), .clocks = state_.clocks});
}

void Executor::assume(ir::ValueId id) {
    Term condition = context().simplify(isSet(values_[kernel_[id].operands[0]]));
    // What is assumed of two work-items holds only if both get here.
    if ((condition->tags & PeerTag) != 0)
        condition = implies(asStranger(guard()), condition);
    if (condition.isTrue())
        return;
    state_.assumed = state_.assumed & condition;
    if (guard().isTrue() && scope_.iterations.empty()) {
        summary_.assumed = summary_.assumed & condition;
        for (const Term part : conjuncts(condition))
            if (part->tags == 0 && kernel_[id].immediate == 1)
                preconditions_.push_back(part);
    }
    const auto narrowed = std::make_shared<Context>(context());
    narrowed->assume(condition);
    if (!narrowed->isContradictory()) {
        point_->context = narrowed;
        context_ = narrowed.get();
    }
}

} // namespace gridproof::encoder
