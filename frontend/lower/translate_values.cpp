#include "frontend/lower/translator.h"

#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Operator.h>

namespace gridproof::frontend::lower {
namespace {

using ir::Combine;
using ir::FloatOp;
using llvm::cast;
using llvm::dyn_cast;
using llvm::isa;
using Opcode = llvm::Instruction;

template <typename Key, typename Result, std::size_t Size>
const Result* lookUp(const std::pair<Key, Result> (&table)[Size], std::type_identity_t<Key> key) {
    const auto* entry = llvm::find_if(table, [&](const auto& candidate) { return candidate.first == key; });
    return entry == std::end(table) ? nullptr : &entry->second;
}

constexpr std::pair<unsigned, Op> integerOperations[]{
    {Opcode::Add, Op::Add},   {Opcode::Sub, Op::Sub},   {Opcode::Mul, Op::Mul},   {Opcode::UDiv, Op::UDiv},
    {Opcode::SDiv, Op::SDiv}, {Opcode::URem, Op::URem}, {Opcode::SRem, Op::SRem}, {Opcode::Shl, Op::Shl},
    {Opcode::LShr, Op::LShr}, {Opcode::AShr, Op::AShr}, {Opcode::And, Op::And},   {Opcode::Or, Op::Or},
    {Opcode::Xor, Op::Xor}};

constexpr std::pair<unsigned, FloatOp> floatOperations[]{
    {Opcode::FAdd, FloatOp::Add},          {Opcode::FSub, FloatOp::Sub},
    {Opcode::FMul, FloatOp::Mul},          {Opcode::FDiv, FloatOp::Div},
    {Opcode::FNeg, FloatOp::Negate},       {Opcode::FRem, FloatOp::Library},
    {Opcode::FPExt, FloatOp::Resize},      {Opcode::FPTrunc, FloatOp::Resize},
    {Opcode::SIToFP, FloatOp::FromSigned}, {Opcode::UIToFP, FloatOp::FromUnsigned},
    {Opcode::FPToSI, FloatOp::ToSigned},   {Opcode::FPToUI, FloatOp::ToUnsigned}};

constexpr std::pair<llvm::CmpInst::Predicate, Op> integerComparisons[]{
    {llvm::CmpInst::ICMP_EQ, Op::Eq},   {llvm::CmpInst::ICMP_NE, Op::Ne},   {llvm::CmpInst::ICMP_ULT, Op::ULt},
    {llvm::CmpInst::ICMP_ULE, Op::ULe}, {llvm::CmpInst::ICMP_SLT, Op::SLt}, {llvm::CmpInst::ICMP_SLE, Op::SLe}};

using Update = llvm::AtomicRMWInst;
constexpr std::pair<Update::BinOp, Combine> atomicUpdates[]{{Update::Xchg, Combine::Replace},
                                                            {Update::Add, Combine::Add},
                                                            {Update::Sub, Combine::Sub},
                                                            {Update::And, Combine::And},
                                                            {Update::Or, Combine::Or},
                                                            {Update::Xor, Combine::Xor},
                                                            {Update::Max, Combine::SMax},
                                                            {Update::Min, Combine::SMin},
                                                            {Update::UMax, Combine::UMax},
                                                            {Update::UMin, Combine::UMin},
                                                            {Update::FAdd, Combine::FloatAdd},
                                                            {Update::FMax, Combine::FloatMax},
                                                            {Update::FMin, Combine::FloatMin},
                                                            {Update::UIncWrap, Combine::WrappingIncrement},
                                                            {Update::UDecWrap, Combine::WrappingDecrement}};

/// Integers of more than 64 bits, and floats other than IEEE's three, can only be moved.
bool hasNoArithmetic(const llvm::Type* type) {
    return type->getScalarSizeInBits() > 64 || type->getScalarType()->isBFloatTy();
}

Value compareIntegers(llvm::CmpInst::Predicate predicate, Value a, Value b) {
    if (const Op* op = lookUp(integerComparisons, predicate))
        return a.apply(*op, b);
    return compareIntegers(llvm::CmpInst::getSwappedPredicate(predicate), b, a);
}

/// The bits of a predicate say which outcomes satisfy it: equal, greater, less and unordered.
Value compareFloats(unsigned outcomes, Value a, Value b) {
    constexpr unsigned equal = 1, greater = 2, less = 4, unordered = 8;
    if ((outcomes & unordered) != 0)
        return ~compareFloats(~outcomes & (unordered - 1), a, b);
    if (outcomes == equal)
        return floating(FloatOp::Equal, {a, b});
    const FloatOp ordering = (outcomes & equal) != 0 ? FloatOp::LessEqual : FloatOp::Less;
    const Value never = a.builder->constant(1, 0);
    const Value below = (outcomes & less) != 0 ? floating(ordering, {a, b}) : never;
    return below | ((outcomes & greater) != 0 ? floating(ordering, {b, a}) : never);
}

Lane selectLane(Value condition, Lane then, Lane otherwise) {
    const Value bits = select(condition, then.bits, otherwise.bits);
    return {bits, then.object ? select(condition, then.object, otherwise.object) : Value()};
}

/// The same bits in lanes of other widths.
Lanes regroup(const Lanes& source, const Layout& target) {
    Lanes result;
    const Lane* next = source.begin();
    unsigned taken = 0;
    for (const Field& field : target.fields) {
        llvm::SmallVector<Value> parts;
        for (unsigned missing = field.width; missing != 0;) {
            const unsigned count = std::min(missing, next->bits.width() - taken);
            parts.push_back((next->bits >> taken).resize(count));
            missing -= count;
            taken = (taken + count) % next->bits.width();
            next += taken == 0;
        }
        result.push_back(concatenate(parts));
    }
    return result;
}

ir::Scope scopeOf(const llvm::Instruction& instruction) {
    llvm::SmallVector<llvm::StringRef> names;
    instruction.getContext().getSyncScopeNames(names);
    const llvm::StringRef name = names[*llvm::getAtomicSyncScopeID(&instruction)];
    if (name == "singlethread")
        return ir::Scope::WorkItem;
    if (name == "block" || name == "workgroup")
        return ir::Scope::Group;
    if (!name.empty() && name != "device")
        throw NotModelled("an atomic operation of scope `" + name.str() + "`");
    return ir::Scope::Device;
}

} // namespace

Lanes Translator::lanesOf(const llvm::Value* value) {
    if (const auto* constant = dyn_cast<llvm::Constant>(value))
        return constantLanes(*constant);
    return frame->values.lookup(value);
}

Lanes Translator::evaluate(const llvm::Operator& operation) {
    const Layout& layout = layoutOf(operation.getType());
    switch (operation.getOpcode()) {
    case Opcode::Load:
    case Opcode::Store:
    case Opcode::AtomicRMW:
    case Opcode::AtomicCmpXchg:
    case Opcode::Fence: {
        const auto& access = cast<llvm::Instruction>(operation);
        return access.isAtomic() ? accessAtomically(access) : accessMemory(access);
    }
    case Opcode::GetElementPtr: return {elementPointer(operation)};
    case Opcode::AddrSpaceCast: return lanesOf(operation.getOperand(0));
    case Opcode::BitCast: {
        const Lanes source = lanesOf(operation.getOperand(0));
        return source[0].object ? source : regroup(source, layout);
    }
    case Opcode::Freeze:
        if (const auto [name, mark] = operation.getName().split(".declared"); name != operation.getName())
            return builder.arbitrary(Op::Undefined, layout,
                                     name == "retval"
                                         ? "the result of a function that returns none"
                                         : "the uninitialised variable `" + name.split('.').first.str() + "`");
        return lanesOf(operation.getOperand(0));
    case Opcode::ExtractElement:
    case Opcode::InsertElement:
    case Opcode::ShuffleVector:
    case Opcode::ExtractValue:
    case Opcode::InsertValue:
        if (const auto* instruction = dyn_cast<llvm::Instruction>(&operation))
            return rearrange(*instruction);
        return builder.arbitrary(Op::Unknown, layout, "a constant expression on vectors");
    case Opcode::VAArg: throw NotModelled("a variable argument list");
    default: break;
    }

    if (operation.getOpcode() != Opcode::Select &&
        (hasNoArithmetic(operation.getType()) || hasNoArithmetic(operation.getOperand(0)->getType())))
        return builder.arbitrary(Op::Unknown, layout, "arithmetic on a 128-bit or bfloat type");
    llvm::SmallVector<Lanes, 3> operands;
    for (const llvm::Value* operand : operation.operands())
        operands.push_back(lanesOf(operand));
    Lanes result;
    for (std::size_t index = 0; index < layout.fields.size(); ++index) {
        llvm::SmallVector<Lane, 3> lanes;
        for (const Lanes& operand : operands)
            lanes.push_back(operand[operand.size() == 1 ? 0 : index]);
        result.push_back(evaluateLane(operation, layout.fields[index].width, lanes));
    }
    return result;
}

Lane Translator::evaluateLane(const llvm::Operator& operation, unsigned width, llvm::ArrayRef<Lane> operands) {
    const unsigned opcode = operation.getOpcode();
    if (opcode == Opcode::Select)
        return selectLane(operands[0].bits, operands[1], operands[2]);
    llvm::SmallVector<Value, 2> bits;
    for (const Lane& operand : operands)
        bits.push_back(builder.bitsOf(operand));
    if (const Op* op = lookUp(integerOperations, opcode))
        return bits[0].apply(*op, bits[1]);
    if (const FloatOp* op = lookUp(floatOperations, opcode))
        return floating(*op, bits, width, opcode == Opcode::FRem ? "fmod" : "");
    switch (opcode) {
    case Opcode::ICmp: return compareIntegers(cast<llvm::CmpInst>(operation).getPredicate(), bits[0], bits[1]);
    case Opcode::FCmp: return compareFloats(cast<llvm::CmpInst>(operation).getPredicate(), bits[0], bits[1]);
    case Opcode::Trunc:
    case Opcode::ZExt:
    case Opcode::SExt:
    case Opcode::PtrToInt: return bits[0].resize(width, opcode == Opcode::SExt);
    case Opcode::IntToPtr: return builder.pointerAt(bits[0].resize(64));
    default: throw NotModelled(std::string("the instruction `") + Opcode::getOpcodeName(opcode) + "`");
    }
}

Lanes Translator::rearrange(const llvm::Instruction& instruction) {
    Lanes lanes = lanesOf(instruction.getOperand(0));
    const Layout& layout = layoutOf(instruction.getType());
    const auto absent = [&] {
        return builder.arbitrary(Op::Undefined, {{layout.fields[0]}}, "a component that the vector does not have")[0];
    };
    if (const auto* shuffle = dyn_cast<llvm::ShuffleVectorInst>(&instruction)) {
        if (*llvm::max_element(shuffle->getShuffleMask()) >= std::ssize(lanes))
            lanes.append(lanesOf(shuffle->getOperand(1)));
        Lanes result;
        for (const int source : shuffle->getShuffleMask())
            result.push_back(source < 0 ? absent() : lanes[source]);
        return result;
    }
    if (isa<llvm::ExtractElementInst, llvm::InsertElementInst>(instruction)) {
        const Value index = lanesOf(instruction.getOperand(instruction.getNumOperands() - 1))[0].bits.resize(64);
        const bool extracts = isa<llvm::ExtractElementInst>(instruction);
        Lane element = extracts ? Lane() : lanesOf(instruction.getOperand(1))[0];
        if (const std::uint64_t fixed = index.constant().value_or(~0ULL); fixed < lanes.size()) {
            std::swap(element, lanes[fixed]);
            return extracts ? Lanes{element} : lanes;
        }
        if (extracts)
            element = absent();
        for (std::size_t lane = 0; lane < lanes.size(); ++lane) {
            if (extracts)
                element = selectLane(index.equals(lane), lanes[lane], element);
            else if (lanes[lane].bits)
                lanes[lane] = selectLane(index.equals(lane), element,
                                         selectLane(index.less(lanes.size()), lanes[lane], absent()));
        }
        return extracts ? Lanes{element} : lanes;
    }

    const auto* extraction = dyn_cast<llvm::ExtractValueInst>(&instruction);
    llvm::Type* type = instruction.getOperand(0)->getType();
    std::size_t first = 0;
    for (const unsigned index :
         extraction ? extraction->getIndices() : cast<llvm::InsertValueInst>(instruction).getIndices()) {
        for (unsigned earlier = 0; earlier < index; ++earlier)
            first += layoutOf(llvm::ExtractValueInst::getIndexedType(type, earlier)).fields.size();
        type = llvm::ExtractValueInst::getIndexedType(type, index);
    }
    if (extraction)
        return Lanes(llvm::ArrayRef(lanes).slice(first, layout.fields.size()));
    llvm::copy(lanesOf(instruction.getOperand(1)), lanes.begin() + first);
    return lanes;
}

Lane Translator::elementPointer(const llvm::Operator& operation) {
    if (operation.getType()->isVectorTy())
        throw NotModelled("a vector of pointers");
    Lane pointer = lanesOf(operation.getOperand(0))[0];
    for (auto level = llvm::gep_type_begin(&operation); level != llvm::gep_type_end(&operation); ++level) {
        const Value index = lanesOf(level.getOperand())[0].bits.resize(64, true);
        if (llvm::StructType* record = level.getStructTypeOrNull())
            pointer = pointer.advanced(
                dataLayout.getStructLayout(record)->getElementOffset(*index.constant()).getFixedValue());
        else
            pointer = pointer.advanced(index * level.getSequentialElementStride(dataLayout).getFixedValue());
    }
    return pointer;
}

Lanes Translator::accessMemory(const llvm::Instruction& instruction) {
    const auto* store = dyn_cast<llvm::StoreInst>(&instruction);
    llvm::Type* type = store ? store->getValueOperand()->getType() : instruction.getType();
    if (type->isVectorTy() && type->getScalarSizeInBits() % 8 != 0)
        throw NotModelled("a vector of bits in memory");
    const Layout& layout = layoutOf(type);
    const VectorUse use = vectorUse(instruction);
    if (use == VectorUse::Blend)
        return Lanes(layout.fields.size());
    if (use == VectorUse::Component)
        builder.site = sites.widened(builder.site);
    const Lane pointer = lanesOf(llvm::getLoadStorePointerOperand(&instruction))[0];
    if (!store)
        return builder.load(pointer, layout);
    builder.store(pointer, layout, lanesOf(store->getValueOperand()));
    return {};
}

Lanes Translator::accessAtomically(const llvm::Instruction& instruction) {
    const ir::Scope scope = scopeOf(instruction);
    const auto bits = [&](unsigned operand) {
        const Lanes lanes = lanesOf(instruction.getOperand(operand));
        if (lanes.size() != 1 || lanes[0].bits.width() % 8 != 0)
            throw NotModelled("an atomic operation on a value of this size");
        return builder.bitsOf(lanes[0]);
    };
    const auto update = [&](Combine combine, llvm::AtomicOrdering order, llvm::ArrayRef<Value> values) {
        const Lane pointer = lanesOf(instruction.getOperand(isa<llvm::StoreInst>(instruction) ? 1 : 0))[0];
        const Value old = atomic(
            pointer, {combine, scope, llvm::isAcquireOrStronger(order), llvm::isReleaseOrStronger(order)}, values);
        const Layout& layout = layoutOf(instruction.getType());
        return !layout.fields.empty() && layout.fields[0].isPointer ? builder.pointerAt(old) : Lane(old);
    };
    if (const auto* load = dyn_cast<llvm::LoadInst>(&instruction)) {
        const Layout& layout = layoutOf(load->getType());
        if (layout.fields.size() != 1)
            throw NotModelled("an atomic operation on a value of this size");
        return {update(Combine::Keep, load->getOrdering(), builder.constant(layout.fields[0].width, 0))};
    }
    if (const auto* store = dyn_cast<llvm::StoreInst>(&instruction))
        return {update(Combine::Replace, store->getOrdering(), bits(0))};
    if (const auto* exchange = dyn_cast<llvm::AtomicCmpXchgInst>(&instruction)) {
        const Lane old = update(Combine::CompareExchange, exchange->getSuccessOrdering(), {bits(2), bits(1)});
        return {old, builder.bitsOf(old).equals(bits(1))};
    }
    if (const auto* change = dyn_cast<Update>(&instruction)) {
        const Combine* combine = lookUp(atomicUpdates, change->getOperation());
        if (!combine || hasNoArithmetic(change->getType()))
            throw NotModelled("an atomic `" + Update::getOperationName(change->getOperation()).str() + "`");
        return {update(*combine, change->getOrdering(), bits(1))};
    }
    builder.add(Op::Fence, 0, {}, scope);
    return {};
}

} // namespace gridproof::frontend::lower
