#include "frontend/lower/translator.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/DataLayout.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>

namespace gridproof::frontend::lower {
namespace {

using llvm::dyn_cast;
using llvm::isa;

/// An initialiser up to this size is stored field by field, which keeps the pointers in it.
constexpr std::uint64_t largestInitialiser = 512;

bool isImage(const llvm::Type* type) { return type->isTargetExtTy() && type->getTargetExtName() == "spirv.Image"; }

std::string typeName(llvm::Type* type) {
    if (const auto* vector = dyn_cast<llvm::FixedVectorType>(type))
        return typeName(vector->getElementType()) + std::to_string(vector->getNumElements());
    if (const auto* record = dyn_cast<llvm::StructType>(type))
        return record->hasName() ? record->getName().split('.').second.split('.').first.str() : "struct";
    const unsigned width = type->getScalarSizeInBits();
    if (type->isFloatingPointTy())
        return width == 16 ? "half" : width == 32 ? "float" : "double";
    if (type->isIntegerTy())
        return width <= 8 ? "char" : width == 16 ? "short" : width == 32 ? "int" : "long";
    return type->isPointerTy() ? "pointer" : "handle";
}

ir::Object describe(std::string name, ir::Space space, llvm::Type* type, std::uint64_t alignment,
                    const llvm::DataLayout& dataLayout) {
    ir::Object object{std::move(name), space};
    object.bytes = dataLayout.getTypeAllocSize(type).getFixedValue();
    while (type->isArrayTy())
        type = type->getArrayElementType();
    object.elementBytes = std::max<std::uint64_t>(dataLayout.getTypeAllocSize(type), 1);
    object.elementType = typeName(type);
    object.alignment = alignment;
    return object;
}

/// `scan.tile`, `scan.tile.1` and `scan(int*)::tile` are all `tile`.
std::string sourceName(const llvm::GlobalVariable& variable) {
    if (variable.getName().starts_with(".str"))
        return "a string literal";
    llvm::StringRef name = variable.getName();
    if (const auto [stem, number] = name.rsplit('.'); !number.empty() && llvm::all_of(number, llvm::isDigit))
        name = stem;
    const std::string demangled = llvm::demangle(name);
    return demangled.substr(demangled.find_last_of(".:") + 1);
}

ir::Space spaceOf(const llvm::GlobalVariable& variable, Language language) {
    constexpr unsigned local = 3;
    const unsigned constant = language == Language::Cuda ? 4 : 2;
    if (variable.getAddressSpace() == local)
        return ir::Space::Local;
    return variable.getAddressSpace() == constant || variable.isConstant() ? ir::Space::Constant : ir::Space::Global;
}

void findArrays(llvm::Type* type, std::uint64_t offset, const llvm::DataLayout& dataLayout,
                std::vector<ByteRange>& arrays) {
    if (type->isArrayTy())
        arrays.push_back({offset, offset + dataLayout.getTypeAllocSize(type).getFixedValue()});
    else if (auto* record = dyn_cast<llvm::StructType>(type))
        for (unsigned index = 0; index < record->getNumElements(); ++index)
            findArrays(record->getElementType(index),
                       offset + dataLayout.getStructLayout(record)->getElementOffset(index).getFixedValue(), dataLayout,
                       arrays);
}

/// Fails on a pointer to an object, whose bytes are not known.
bool writeBytes(const llvm::Constant& constant, llvm::MutableArrayRef<std::uint8_t> bytes,
                const llvm::DataLayout& dataLayout) {
    if (constant.isNullValue() || isa<llvm::UndefValue>(constant))
        return true;
    if (const auto* data = dyn_cast<llvm::ConstantDataSequential>(&constant)) {
        llvm::copy(data->getRawDataValues(), bytes.begin());
        return true;
    }
    if (isa<llvm::ConstantInt, llvm::ConstantFP>(constant)) {
        const auto* real = dyn_cast<llvm::ConstantFP>(&constant);
        llvm::StoreIntToMemory(real ? real->getValue().bitcastToAPInt() : constant.getUniqueInteger(), bytes.data(),
                               dataLayout.getTypeStoreSize(constant.getType()));
        return true;
    }
    if (const auto* function = dyn_cast<llvm::Function>(constant.stripPointerCasts())) {
        llvm::StoreIntToMemory(llvm::APInt(64, addressOf(*function)), bytes.data(), 8);
        return true;
    }
    auto* record = dyn_cast<llvm::StructType>(constant.getType());
    return isa<llvm::ConstantAggregate>(constant) && llvm::all_of(constant.operands(), [&](const llvm::Use& part) {
               const std::uint64_t offset =
                   record ? dataLayout.getStructLayout(record)->getElementOffset(part.getOperandNo())
                          : dataLayout.getTypeAllocSize(part->getType()) * part.getOperandNo();
               return writeBytes(*llvm::cast<llvm::Constant>(part), bytes.drop_front(offset), dataLayout);
           });
}

} // namespace

std::uint64_t addressOf(const llvm::Function& function) {
    return firstFunctionAddress + 16 * std::distance(function.getParent()->begin(), function.getIterator());
}

const Layout& Translator::layoutOf(llvm::Type* type) {
    const auto [entry, isNew] = layouts.try_emplace(type);
    Layout& layout = entry->second;
    if (!isNew || !type->isSized())
        return layout;
    // A vector of three takes the room of four.
    layout.bytes = type->isVectorTy() ? dataLayout.getTypeAllocSize(type) : dataLayout.getTypeStoreSize(type);
    const auto append = [&](llvm::Type* part, std::uint64_t offset) {
        for (const Field& field : layoutOf(part).fields)
            layout.fields.push_back({offset + field.offset, field.width, field.isPointer});
    };
    if (auto* record = dyn_cast<llvm::StructType>(type)) {
        for (unsigned index = 0; index < record->getNumElements(); ++index)
            append(record->getElementType(index), dataLayout.getStructLayout(record)->getElementOffset(index));
    } else if (type->isArrayTy() || type->isVectorTy()) {
        llvm::Type* element = type->getContainedType(0);
        const std::uint64_t count =
            type->isArrayTy() ? type->getArrayNumElements() : llvm::cast<llvm::FixedVectorType>(type)->getNumElements();
        for (std::uint64_t index = 0; index < count; ++index)
            append(element, index * dataLayout.getTypeAllocSize(element).getFixedValue());
    } else {
        const std::uint64_t width = dataLayout.getTypeSizeInBits(type);
        for (std::uint64_t bit = 0; bit < width; bit += 64)
            layout.fields.push_back({bit / 8, static_cast<unsigned>(std::min<std::uint64_t>(width - bit, 64)),
                                     type->isPointerTy() || isImage(type)});
    }
    return layout;
}

Lanes Translator::constantLanes(const llvm::Constant& constant) {
    const Layout& layout = layoutOf(constant.getType());
    Lanes lanes;
    if (isa<llvm::ConstantInt, llvm::ConstantFP>(constant)) {
        const auto* real = dyn_cast<llvm::ConstantFP>(&constant);
        const llvm::APInt bits = real ? real->getValue().bitcastToAPInt() : constant.getUniqueInteger();
        for (const Field& field : layout.fields)
            lanes.push_back(builder.constant(field.width, bits.extractBitsAsZExtValue(field.width, 8 * field.offset)));
    } else if (isa<llvm::UndefValue>(constant)) {
        lanes = builder.arbitrary(Op::Undefined, layout, "an expression with no defined value");
    } else if (constant.isNullValue()) {
        for (const Field& field : layout.fields)
            lanes.push_back(field.isPointer ? builder.start(ir::nullObject) : builder.constant(field.width, 0));
    } else if (isa<llvm::ConstantAggregate, llvm::ConstantDataSequential>(constant)) {
        for (unsigned index = 0; const llvm::Constant* part = constant.getAggregateElement(index); ++index)
            lanes.append(constantLanes(*part));
    } else if (const auto* variable = dyn_cast<llvm::GlobalVariable>(&constant)) {
        lanes = {globalObject(*variable)};
    } else if (const auto* function = dyn_cast<llvm::Function>(&constant)) {
        lanes = {builder.start(ir::nullObject).advanced(addressOf(*function))};
    } else if (isa<llvm::ConstantExpr>(constant)) {
        lanes = evaluate(llvm::cast<llvm::Operator>(constant));
    } else {
        lanes = builder.arbitrary(Op::Unknown, layout, "the address of a label or an alias");
    }
    return lanes;
}

Lane Translator::globalObject(const llvm::GlobalVariable& variable) {
    Lane& known = globals[&variable];
    if (known.object)
        return known;
    ir::Kernel& lowered = builder.kernel;
    llvm::Type* type =
        variable.getValueType()->isSized() ? variable.getValueType() : llvm::Type::getInt8Ty(variable.getContext());
    ir::Object object = describe(sourceName(variable), spaceOf(variable, lowered.language), type,
                                 variable.getAlign().valueOrOne().value(), dataLayout);
    const bool isDynamic = object.space == ir::Space::Local && variable.isDeclaration();
    if (isDynamic || (variable.isDeclaration() && (object.bytes == 0 || type != variable.getValueType())))
        object.bytes.reset();
    if (isDynamic && lowered.dynamicShared != none)
        return known = builder.start(lowered.dynamicShared);
    if (isDynamic) {
        lowered.dynamicShared = lowered.objects.size();
        object.alignment = std::max<std::uint64_t>(object.alignment, 16);
    }
    // The host can rewrite any variable that is not constant in the language.
    if (variable.isConstant() && variable.hasInitializer()) {
        object.contents.resize(*object.bytes);
        if (!writeBytes(*variable.getInitializer(), object.contents, dataLayout)) {
            builder.add(Op::Unmodelled, 0, {}, "the constant `" + object.name + "`, which holds pointers");
            return builder.start(ir::unknownObject);
        }
    }
    return known = builder.newObject(std::move(object));
}

Lane Translator::privateObject(llvm::StringRef name, llvm::Type* type, std::uint64_t alignment) {
    // Clang's own names have a dot: `ref.tmp`, `.compoundliteral`.
    const llvm::StringRef stem = name.split(".addr").first.split(".again").first;
    const bool isTemporary = stem.empty() || stem.contains('.');
    const Lane start = builder.newObject(
        describe(isTemporary ? "a temporary" : stem.str(), ir::Space::Private, type, alignment, dataLayout));
    std::vector<ByteRange> arrays;
    findArrays(type, 0, dataLayout, arrays);
    if (!arrays.empty() && arrays[0] != ByteRange{0, *builder.objectOf(start)->bytes})
        memberArrays[start.object->immediate] = std::move(arrays);
    return start;
}

Lane Translator::allocate(const llvm::AllocaInst& variable) {
    if (variable.isArrayAllocation())
        throw NotModelled("an array of variable length");
    const Lane start = privateObject(variable.getName(), variable.getAllocatedType(), variable.getAlign().value());
    if (llvm::none_of(variable.users(),
                      [](const llvm::User* user) { return isDeclaration(*llvm::cast<llvm::Instruction>(user)); }))
        builder.add(Op::Forget, 0, {start.object});
    return start;
}

/// A variable that is built in its caller's memory has been made arbitrary there.
void Translator::declare(const llvm::Instruction& marker) {
    const llvm::Value* target = marker.getOperand(isa<llvm::StoreInst>(marker) ? 1 : 0)->stripPointerCasts();
    const Lane start = isa<llvm::AllocaInst>(target) ? lanesOf(target)[0] : builder.start(ir::unknownObject);
    if (!builder.objectOf(start))
        return;
    builder.add(Op::Forget, 0, {start.object});
    if (const llvm::DILocation* location = marker.getDebugLoc())
        builder.kernel.objects[start.object->immediate].declaration = positionOf(*location);
}

/// Clang initialises an aggregate by copying it from a constant of its own making.
bool Translator::initialise(const llvm::CallInst& call) {
    const auto* copy = dyn_cast<llvm::MemCpyInst>(&call);
    const auto* source = copy ? dyn_cast<llvm::GlobalVariable>(copy->getSource()) : nullptr;
    if (!source || !source->getName().starts_with("__const.") || !isa<llvm::ConstantInt>(copy->getLength()))
        return false;
    const std::uint64_t bytes = llvm::cast<llvm::ConstantInt>(copy->getLength())->getZExtValue();
    if (bytes > largestInitialiser || bytes != layoutOf(source->getValueType()).bytes)
        return false;
    builder.store(lanesOf(copy->getRawDest())[0], layoutOf(source->getValueType()),
                  constantLanes(*source->getInitializer()));
    return true;
}

std::vector<Lanes> Translator::kernelArguments() {
    const auto laneOf = [&](const ir::Parameter::Part& part) {
        return part.object != none ? builder.start(part.object) : Lane(builder.scalar(part.scalar));
    };
    std::vector<Lanes> arguments;
    for (const llvm::Argument& argument : kernel.args()) {
        const ir::Parameter parameter = builder.kernel.parameters.at(argument.getArgNo());
        if (llvm::Type* type = argument.getParamByValType()) {
            const Lane copy = privateObject(parameter.name, type, argument.getParamAlign().valueOrOne().value());
            for (const ir::Parameter::Part& part : parameter.parts) {
                const Value bits = builder.bitsOf(laneOf(part));
                builder.store(copy.advanced(part.byteOffset), bits.resize(llvm::alignTo(bits.width(), 8)));
            }
            arguments.push_back({copy});
            continue;
        }
        const Layout& layout = layoutOf(argument.getType());
        Lanes lanes = builder.arbitrary(Op::Unknown, layout, "the argument `" + parameter.name + "`");
        for (const auto& [field, lane] : llvm::zip(layout.fields, lanes))
            for (const ir::Parameter::Part& part : parameter.parts)
                if (part.byteOffset == field.offset) {
                    const Value bits = builder.bitsOf(laneOf(part)).resize(field.width);
                    lane = field.isPointer ? builder.pointerAt(bits) : bits;
                }
        arguments.push_back(std::move(lanes));
    }
    return arguments;
}

} // namespace gridproof::frontend::lower
