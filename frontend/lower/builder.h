// Writes SSA instructions into a kernel, and folds them as it goes. With it the clamp of an index reads
//
//     select(x.less(low, isSigned), low, x) * 4
//
// Folding is exact: it never gives a value to an undefined result, and never touches an access.
#pragma once

#include "ir/kernel.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/SmallVector.h>

#include <map>
#include <tuple>

namespace gridproof::frontend::lower {

using ir::BlockId;
using ir::none;
using ir::Op;
using ir::ValueId;

class Builder;
class Operand;

/// The result of an instruction. Its operators add further instructions.
struct Value {
    Builder* builder = nullptr;
    ValueId id = none;

    explicit operator bool() const { return id != none; }
    /// Valid until the next instruction is added.
    const ir::Instruction* operator->() const;
    Value operand(unsigned index) const;
    unsigned width() const;
    std::optional<std::uint64_t> constant() const;
    /// A constant of the same width.
    Value like(std::uint64_t bits) const;

    Value apply(Op op, Operand other) const;
    Value operator+(Operand other) const;
    Value operator-(Operand other) const;
    Value operator*(Operand other) const;
    Value operator/(Operand other) const; ///< Unsigned, as are `%` and `>>`.
    Value operator%(Operand other) const;
    Value operator&(Operand other) const;
    Value operator|(Operand other) const;
    Value operator^(Operand other) const;
    Value operator<<(Operand other) const;
    Value operator>>(Operand other) const;
    Value operator~() const;
    Value equals(Operand other) const;
    Value differs(Operand other) const;
    Value less(Operand other, bool isSigned = false) const;
    Value resize(unsigned newWidth, bool isSigned = false) const;
};

/// A value, or a number that takes the width of the other operand.
class Operand {
public:
    Operand(Value value) : value(value) {}
    Operand(std::uint64_t number) : number(number) {}

    Value beside(Value other) const { return value ? value : other.like(number); }

private:
    Value value;
    std::uint64_t number = 0;
};

Value select(Value condition, Value then, Operand otherwise);
Value minimum(Value a, Operand b, bool isSigned);
Value maximum(Value a, Operand b, bool isSigned);
/// The parts side by side, the first lowest.
Value concatenate(llvm::ArrayRef<Value> parts);
/// The result has the width of the first operand, unless one is given.
Value floating(ir::FloatOp op, llvm::ArrayRef<Value> operands, unsigned width = 0, std::string_view function = {});

/// One scalar of a vector or a struct. A pointer has an object, and its bits are the offset.
struct Lane {
    Lane() = default;
    Lane(Value bits, Value object = {}) : bits(bits), object(object) {}

    Lane advanced(Operand bytes) const { return {bits + bytes, object}; }

    Value bits;
    Value object;
};
using Lanes = llvm::SmallVector<Lane, 1>;

/// Where a lane of a type lies in memory.
struct Field {
    std::uint64_t offset = 0;
    unsigned width = 0;
    bool isPointer = false;
};

struct Layout {
    std::vector<Field> fields;
    std::uint64_t bytes = 0;
};

struct ByteRange {
    std::uint64_t begin = 0;
    std::uint64_t end = 0;

    auto operator<=>(const ByteRange&) const = default;
};

/// The arrays inside each private struct that also has other members.
using MemberArrays = std::map<ir::ObjectId, std::vector<ByteRange>>;

/// Functions have made-up addresses from here on, as offsets into nullObject.
inline constexpr std::uint64_t firstFunctionAddress = ir::baseAddress(1) / 2;

/// Thrown where a construct has no translation. It becomes Op::Unmodelled.
class NotModelled : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Until pointers are traced, an Op::Unknown whose operand is an address stands for one half of the pointer.
enum class PointerHalf : std::uint8_t { Object, Offset };

/// The `immediate` of a Forget that is no declaration, and so counts outside loops too.
inline constexpr std::uint64_t forgetsAfterWrites = 1;

class Builder {
public:
    using Detail = decltype(ir::Instruction::detail);

    /// Starts in block 0.
    explicit Builder(ir::Kernel& kernel);

    Value value(ValueId id) { return {this, id}; }
    Value add(Op op, unsigned width, llvm::ArrayRef<Value> operands, Detail detail = {}, std::uint64_t immediate = 0);
    /// An instruction that is in no block yet.
    Value create(ir::Instruction instruction);

    // Leaves are shared, and stay outside the blocks until the kernel is finished.
    Value constant(unsigned width, std::uint64_t bits);
    Value object(ir::ObjectId object);
    Value scalar(std::uint32_t index);
    Value query(ir::Query query, unsigned dimension = 0);

    Value undefined(unsigned width, std::string why) { return add(Op::Undefined, width, {}, std::move(why)); }
    Value unknown(unsigned width, std::string why) { return add(Op::Unknown, width, {}, std::move(why)); }
    /// An Undefined or an Unknown for each field.
    Lanes arbitrary(Op op, const Layout& layout, const std::string& why);

    Lane newObject(ir::Object description);
    Lane start(ir::ObjectId id) { return {constant(64, 0), object(id)}; }
    /// Stands for the object of an uninitialised pointer, and has no bytes.
    Value uninitialisedObject();
    /// The object that the pointer is known to point into, if any.
    const ir::Object* objectOf(Lane pointer) const;
    /// A pointer's address; any other lane's bits.
    Value bitsOf(Lane lane);
    Lane pointerAt(Value address);

    Value access(ir::AccessKind kind, Lane pointer, Value bytes);
    Lanes load(Lane pointer, const Layout& layout);
    Value load(Lane pointer, unsigned width);
    /// Lanes with no value are left as they are.
    void store(Lane pointer, const Layout& layout, llvm::ArrayRef<Lane> lanes);
    void store(Lane pointer, Value value);
    void copy(Lane to, Lane from, Value bytes);

    BlockId newBlock();
    void connect(BlockId from, BlockId to);
    /// Goes on in a new block where the condition holds, and returns the one where it does not.
    BlockId branch(Value condition);
    /// What `body` adds runs only if the condition holds.
    void when(Value condition, llvm::function_ref<void()> body);

    /// Empties a block and visits its former instructions. The visitor keeps each, or replaces it, or lets it go.
    void rewrite(BlockId target, llvm::function_ref<void(Value)> visit);
    void keep(Value instruction) { kernel.blocks[block].instructions.push_back(instruction.id); }
    /// Takes effect on each use that `rewrite` meets from now on.
    void replace(Value old, Value replacement);
    ValueId resolve(ValueId id) const;

    ir::Kernel& kernel;
    BlockId block = 0;
    ir::SiteId site = none;

private:
    Value leaf(Op op, unsigned width, std::uint64_t immediate, std::optional<ir::Query> query = {});

    std::map<std::tuple<std::uint64_t, unsigned, Op, std::optional<ir::Query>>, ValueId> leaves;
    std::vector<ValueId> replacements;
    ValueId uninitialised = none;
};

/// A simpler value that the instruction always equals, if there is one.
Value fold(Builder& builder, Op op, unsigned width, llvm::ArrayRef<Value> operands, const Builder::Detail& detail);

/// The pointer behind a value that `bitsOf` made; else no lane.
Lane asAddress(Value value);

constexpr bool isLeaf(Op op) { return op <= Op::Query; }

} // namespace gridproof::frontend::lower
