// The builtin table: what each function without a body does, in the operations of ir/kernel.h. One entry is
//
//     {"mad llvm.fmuladd", 3, [](const Operands& x) { return sum(product(x.a, x.b), x.c); }}
//
// Names are separated by spaces, and one that ends in `*` stands for all that start with it. An expansion that takes
// Operands is applied to each lane; one that takes the Call is applied once. Results are resized to the callee's type.
#pragma once

#include "frontend/lower/builder.h"

#include <llvm/ADT/StringRef.h>

#include <span>

namespace gridproof::frontend::lower {

struct Builtin;

struct Callee {
    std::string name;                    ///< Demangled, without parameters.
    std::string suffix;                  ///< What a `*` in the table stood for.
    std::vector<std::string> parameters; ///< Demangled types, as "unsigned int const AS1*". None for a C function.
    const Builtin* builtin = nullptr;
};

/// What the builtins of one kernel have in common.
struct Shared {
    unsigned annotationDepth = 0;
    bool isAssumed = false;
    Lane eventCounter;
    Lane textures;
    std::map<ValueId, Lane> surfaces;   ///< By handle.
    std::vector<ValueId> optionalSyncs; ///< Of collectives that need not be reached by every member.
};

struct Argument {
    Lanes lanes;
    const Layout* layout = nullptr;
    bool isFloat = false;
};

/// Its members throw NotModelled on arguments that the builtin does not take, as a user's function of its name may
/// have.
struct Call {
    Builder& builder;
    Shared& shared;
    const Callee& callee;
    const Layout& result;
    bool returnsFloat = false;
    bool isInKernel = false; ///< And not in a function that it calls.
    std::vector<Argument> arguments;
    bool exits = false; ///< Set by a builtin that ends the work-item.

    const Argument& argument(std::size_t index) const;
    /// A scalar argument stands for each lane.
    Value value(std::size_t index, std::size_t lane = 0) const;
    Lane pointer(std::size_t index) const;
    std::uint64_t constant(std::size_t index) const;
    llvm::StringRef type(std::size_t index) const;
    bool isSigned(std::size_t index) const { return !type(index).contains("unsigned"); }
    /// The size of what a pointer parameter points to.
    std::uint64_t elementBytes(std::size_t index) const;
    /// The text that a pointer to a string literal points to.
    std::string text(std::size_t index) const;
    llvm::StringRef suffix() const { return callee.suffix; }
    unsigned resultWidth() const;
    template <typename T>
    T option() const;

    void requireNoPointers() const;
    Lanes unknownResult() const;
    [[noreturn]] void refuse(const std::string& why = "is not modelled") const;
};

/// One lane of the first three arguments.
struct Operands {
    Call& call;
    Value a, b, c;
    bool isSigned = false;
    bool isFloat = false;
};

struct Builtin {
    using Vector = Lanes (*)(Call&);
    using Scalar = Value (*)(Call&); ///< Or no value, for `void`.
    using Lanewise = Value (*)(const Operands&);

    template <typename Option = int>
    constexpr Builtin(const char* names, Vector expand, Option option = {})
        : names(names), vector(expand), option(static_cast<int>(option)) {}
    template <typename Option = int>
    constexpr Builtin(const char* names, Scalar expand, Option option = {})
        : names(names), scalar(expand), option(static_cast<int>(option)) {}
    template <typename Option = int>
    constexpr Builtin(const char* names, int arity, Lanewise expand, Option option = {})
        : names(names), lanewise(expand), arity(arity), option(static_cast<int>(option)) {}

    const char* names;
    Vector vector = nullptr;
    Scalar scalar = nullptr;
    Lanewise lanewise = nullptr;
    int arity = 0;
    int option = 0; ///< Tells apart entries that share an expansion.
};

template <typename T>
T Call::option() const {
    return static_cast<T>(callee.builtin->option);
}

/// The builtins of one subject. Those whose names are not reserved belong to one language, or to both.
struct Family {
    std::span<const Builtin> openCl;
    std::span<const Builtin> cuda;
    std::span<const Builtin> common;
};

Family annotationBuiltins();
Family atomicBuiltins();
Family conversionBuiltins();
Family groupBuiltins();
Family imageBuiltins();
Family integerBuiltins();
Family mathBuiltins();
Family memoryBuiltins();
Family relationalBuiltins();
Family warpBuiltins();
Family workItemBuiltins();

Callee identify(llvm::StringRef symbol, Language language);
Callee inlineAssembly(llvm::StringRef text, llvm::StringRef constraints);
Lanes expand(Call& call);

// Parts that several families use.

inline constexpr unsigned warpSize = 32;
inline constexpr std::uint64_t allFences = ir::localFence | ir::globalFence | ir::imageFence;

inline Value isTrue(Value predicate) { return predicate.differs(predicate.like(0)); }

Value linearLocalId(Builder& builder);
Value subGroupLocalId(Builder& builder);
Value warpLane(Builder& builder); ///< 32 bits.
/// A register of PTX by its name without the `%`, as `tid.x`; else no value.
Value specialRegister(Builder& builder, llvm::StringRef name);

/// `mode` is as in the names of builtins: "rtz", "rd", or anything else for the nearest.
Value roundToFloat(ir::FloatOp conversion, Value x, unsigned width, llvm::StringRef mode);

/// The variant of a signed integer operation for the type.
ir::Combine combineFor(ir::Combine combine, bool isSigned, bool isFloat);
ir::Scope memoryScope(const Call& call, std::size_t index);
/// (value) or (value, expected).
Value atomic(Lane pointer, const ir::Atomic& how, llvm::ArrayRef<Value> values);
Value synchronise(Builder& builder, ir::Scope scope, std::string name, Operand flags,
                  llvm::ArrayRef<Value> agreed = {});
Value warpSync(Value mask, std::string name, std::uint64_t flags = 0, unsigned tile = 0);
Value collective(Value sync, ir::Collective how, Value value, Value source = {});

struct ShuffleSource {
    Value lane;
    Value isInRange;
};
/// As PTX's `shfl` finds it in a segment of `width` lanes, up to lane `limit` of it, or for Op::Sub down to that.
/// `mode` combines the thread's own lane with the operand, or is Op::Constant to take the operand as it is.
ShuffleSource shuffleSource(Op mode, Value operand, Value width, Value limit);

/// A vector's elements side by side, with no padding.
Layout packed(std::size_t lanes, unsigned width);

} // namespace gridproof::frontend::lower
