#include "frontend/lower/builtins/builtin.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/Demangle/Demangle.h>

#include <bit>
#include <memory>

namespace gridproof::frontend::lower {
namespace {

class Table {
public:
    explicit Table(Language language) {
        for (const Family& family : {annotationBuiltins(), atomicBuiltins(), conversionBuiltins(), groupBuiltins(),
                                     imageBuiltins(), integerBuiltins(), mathBuiltins(), memoryBuiltins(),
                                     relationalBuiltins(), warpBuiltins(), workItemBuiltins()}) {
            add(language == Language::Cuda ? family.cuda : family.openCl);
            add(family.common);
        }
    }

    /// The whole name wins, and then the longest prefix.
    bool find(llvm::StringRef name, Callee& callee) const {
        callee.builtin = names.lookup(name);
        callee.suffix.clear();
        for (std::size_t length = name.size(); !callee.builtin && length != 0; --length) {
            callee.builtin = prefixes.lookup(name.take_front(length));
            callee.suffix = name.drop_front(length);
        }
        return callee.builtin != nullptr;
    }

private:
    void add(std::span<const Builtin> builtins) {
        for (const Builtin& builtin : builtins)
            for (llvm::StringRef name : llvm::split(builtin.names, ' '))
                (name.consume_back("*") ? prefixes : names)[name] = &builtin;
    }

    llvm::StringMap<const Builtin*> names;
    llvm::StringMap<const Builtin*> prefixes;
};

const Table& tableOf(Language language) {
    if (language == Language::Cuda) {
        static const Table cuda(Language::Cuda);
        return cuda;
    }
    static const Table openCl(Language::OpenCl);
    return openCl;
}

std::string adopt(char* text) {
    const std::unique_ptr<char, void (*)(void*)> owned(text, std::free);
    return text ? text : "";
}

} // namespace

Callee identify(llvm::StringRef symbol, Language language) {
    Callee callee{symbol.str()};
    llvm::ItaniumPartialDemangler demangler;
    const std::string terminated = symbol.str();
    const bool isMangled = symbol.starts_with("_Z") && !demangler.partialDemangle(terminated.c_str());
    if (isMangled) {
        const std::string scope = adopt(demangler.getFunctionDeclContextName(nullptr, nullptr));
        callee.name = (scope.empty() ? "" : scope + "::") + adopt(demangler.getFunctionBaseName(nullptr, nullptr));
        const std::string list = adopt(demangler.getFunctionParameters(nullptr, nullptr));
        for (const llvm::StringRef type : llvm::split(llvm::StringRef(list).trim("()"), ", "))
            callee.parameters.push_back(type.str());
    }
    llvm::StringRef name = callee.name;
    // OpenCL's builtins are overloaded, so a plain name is the user's.
    if (language == Language::OpenCl && !isMangled && !name.starts_with("__") && !name.starts_with("llvm.") &&
        name != "printf")
        return callee;

    // The toolkit's library has `__nv_popc` for `__popc` and `__nv_sinf` for `sinf`, which is `sin` on floats.
    const Table& table = tableOf(language);
    if (name.consume_front("__nv_")) {
        name.consume_front("fast_");
        if (table.find(("__" + name).str(), callee))
            return callee;
    }
    if (!table.find(name, callee) && language == Language::Cuda && name.ends_with("f"))
        table.find(name.drop_back(), callee);
    return callee;
}

Lanes expand(Call& call) {
    const Builtin& builtin = *call.callee.builtin;
    Lanes lanes;
    if (builtin.vector) {
        lanes = builtin.vector(call);
    } else if (builtin.scalar) {
        if (const Value value = builtin.scalar(call))
            lanes = {value};
    } else {
        call.requireNoPointers();
        for (std::size_t lane = 0; lane < call.result.fields.size(); ++lane) {
            const auto operand = [&](int index) { return index < builtin.arity ? call.value(index, lane) : Value(); };
            lanes.push_back(builtin.lanewise(
                {call, operand(0), operand(1), operand(2), call.isSigned(0), call.argument(0).isFloat}));
        }
    }
    if (call.result.fields.empty() || call.exits)
        return {};
    if (lanes.size() != call.result.fields.size())
        call.refuse();
    for (std::size_t index = 0; index < lanes.size(); ++index) {
        const Field& field = call.result.fields[index];
        if (field.isPointer != static_cast<bool>(lanes[index].object)) {
            const Value bits = call.builder.bitsOf(lanes[index]);
            lanes[index] = field.isPointer ? call.builder.pointerAt(bits.resize(64)) : bits;
        }
        lanes[index].bits = lanes[index].bits.resize(field.width);
    }
    return lanes;
}

void Call::refuse(const std::string& why) const { throw NotModelled("a call to `" + callee.name + "`, which " + why); }

void Call::requireNoPointers() const {
    for (const Argument& argument : arguments)
        if (llvm::any_of(argument.layout->fields, std::mem_fn(&Field::isPointer)))
            refuse();
}

const Argument& Call::argument(std::size_t index) const {
    if (index >= arguments.size() || arguments[index].lanes.empty())
        refuse();
    return arguments[index];
}

Value Call::value(std::size_t index, std::size_t lane) const {
    const Lanes& lanes = argument(index).lanes;
    if (lanes.size() != 1 && lane >= lanes.size())
        refuse();
    return builder.bitsOf(lanes[lanes.size() == 1 ? 0 : lane]);
}

Lane Call::pointer(std::size_t index) const {
    if (!argument(index).lanes[0].object)
        refuse();
    return arguments[index].lanes[0];
}

std::uint64_t Call::constant(std::size_t index) const {
    const auto number = value(index).constant();
    if (!number)
        refuse("needs a constant as argument " + std::to_string(index + 1));
    return *number;
}

llvm::StringRef Call::type(std::size_t index) const {
    return index < callee.parameters.size() ? llvm::StringRef(callee.parameters[index]) : "";
}

std::uint64_t Call::elementBytes(std::size_t index) const {
    constexpr std::pair<const char*, unsigned> sizes[]{{"char", 1}, {"short", 2}, {"half", 2},  {"long", 8},
                                                       {"int", 4},  {"float", 4}, {"double", 8}};
    const auto [element, rest] = type(index).split("vector[");
    unsigned lanes = 1;
    llvm::StringRef(rest).consumeInteger(10, lanes);
    for (const auto& [name, bytes] : sizes)
        if (element.contains(name))
            return bytes * std::bit_ceil(lanes);
    refuse();
}

std::string Call::text(std::size_t index) const {
    const ir::Object* literal = builder.objectOf(pointer(index));
    if (!literal || literal->contents.empty() || pointer(index).bits.constant() != 0)
        refuse("needs a string literal");
    return {literal->contents.begin(), llvm::find(literal->contents, 0)};
}

unsigned Call::resultWidth() const {
    if (result.fields.empty())
        refuse();
    return result.fields[0].width;
}

Lanes Call::unknownResult() const {
    return builder.arbitrary(Op::Unknown, result, "the result of `" + callee.name + "`");
}

} // namespace gridproof::frontend::lower
