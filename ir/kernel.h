// A kernel in scalar SSA: the one form that the encoder reasons about and that replay runs.
//
// Every value is an integer of 1 to 64 bits. Vectors and structs are split into lanes, a float is its bit pattern, and
// a pointer is two values: an object (32 bits) and a byte offset into it (64 bits). Builtins are expanded into the
// operations below, so nothing after the frontend knows a builtin's name. `out[get_global_id(0)] += 1` is
//
//     %0 = object out      %3 = access read %0 %2 (4 bytes)     %6 = access write %0 %2 (4 bytes)
//     %1 = global_id 0     %4 = load %3                         store %6 %5
//     %2 = mul %1, 4       %5 = add %4, 1
//
// An `Access` is what is checked; `Load` and `Store` only move values within it.
#pragma once

#include "support/checks.h"
#include "support/error.h"

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace gridproof::ir {

using ValueId = std::uint32_t; ///< Index into Kernel::instructions.
using BlockId = std::uint32_t;
using LoopId = std::uint32_t;
using ObjectId = std::uint32_t;
using SiteId = std::uint32_t;

inline constexpr std::uint32_t none = ~0U;
inline constexpr ObjectId nullObject = 0;    ///< Has no bytes.
inline constexpr ObjectId unknownObject = 1; ///< A pointer whose origin is lost. An access through it is undecided.

enum class Op : std::uint8_t {
    // Leaves.
    Constant,  ///< `immediate`, zero-extended.
    Scalar,    ///< Kernel::scalars[immediate].
    Object,    ///< The ObjectId `immediate`, or nullObject where the launch passes null for it.
    Query,     ///< 64 bits. detail: Query; `immediate` is the dimension. Has a site only if the source names it.
    Undefined, ///< Really arbitrary, afresh each time: a witness may choose it. detail: text that says why.
    Unknown,   ///< Not modelled: proofs take it as arbitrary, and no witness may depend on it. detail: text.
    Other,     ///< (value): that value in any other work-item. Only an Assume uses it.
    Phi,       ///< One operand for each of Block::predecessors, in order.

    // Operands and result have one width, and the result wraps. Division by zero, and a shift by the width or more,
    // give an undefined value.
    Add,
    Sub,
    Mul,
    UDiv,
    SDiv,
    URem,
    SRem,
    Shl,
    LShr,
    AShr,
    And,
    Or,
    Xor,
    UMulHigh,
    SMulHigh,
    Popcount,
    LeadingZeros, ///< One operand. LeadingZeros of 0 is the width.
    Eq,
    Ne,
    ULt,
    ULe,
    SLt,
    SLe, ///< The result has one bit.
    ZExt,
    SExt,
    Trunc,
    Select, ///< (condition, then, else)
    Float,  ///< detail: FloatOperation.

    AddressOf,   ///< (object): the 64-bit address of its first byte; 0 for nullObject. See baseAddress.
    ImageExtent, ///< (object); `immediate` is the dimension. An array's layer count is its last dimension.
    Texel, ///< (object, coordinates and sampler...): channel `immediate` of an image that the kernel cannot write.

    // Memory.
    Access, ///< (object, offset, bytes); detail: AccessKind, Read or Write. With 0 bytes it touches nothing.
    Load,   ///< (access): `width` bits, a multiple of 8, from byte `immediate` of the access. Little-endian.
    Store,  ///< (access, value): at byte `immediate` of the access.
    Copy,   ///< (write access, read access), of one size.
    Fill,   ///< (write access, 8-bit value)
    Forget, ///< (object): a private object is declared again, in a loop, so its bytes are arbitrary again.
    Atomic, ///< (object, offset, value[, expected]): gives the old `width` bits. detail: Atomic.
    /// (object, x, y, z, channels written...), coordinates of 32 signed bits; detail: AccessKind. Reads through a safe
    /// sampler emit none.
    ImageAccess,
    /// (to object, to offset, to stride, from object, from offset, from stride, count, event). Elements have
    /// `immediate` bytes, strides are in bytes, and the event is a 64-bit number other than 0. Made once for the group,
    /// so a Sync that names its operands comes first.
    AsyncCopy,
    WaitEvent, ///< (event): the group's copies with this event are complete, for this work-item.

    // Synchronisation.
    /// (fence flags, lane mask, values that the members must agree on...); detail: Sync. Flags have 32 bits. The 32-bit
    /// mask is all ones, and ignored, unless Sync::matchesByName.
    Sync,
    Collective, ///< (sync, value[, source]); detail: Collective. Follows its Sync in the same block.
    Fence,      ///< detail: Scope; `immediate` has the fence flags that it lacks. Orders only with atomics.

    Assume,    ///< (condition). With `immediate` 1 it is a precondition of the launch. detail: its source text.
    Assert,    ///< (condition): Property::Assertion.
    Unmodelled ///< May do anything; undecided if reachable. detail: the reason, as "a call to `f`, which has no body".
};

enum class Query : std::uint8_t {
    GlobalId,
    LocalId,
    GroupId,
    GlobalSize,
    Groups,
    GlobalOffset,
    LocalSize, ///< Of this group, which may be partial.
    EnqueuedLocalSize,
    Dimensions,
    SubGroupSize, ///< The size of a full sub-group. Sub-group IDs are arithmetic on this and the linear local ID.
    SharedBytes,  ///< CUDA's dynamic shared memory.
};

enum class FloatOp : std::uint8_t {
    Add,
    Sub,
    Mul,
    Div,
    Negate,
    Abs,
    Min,
    Max, ///< Min and Max ignore a NaN operand.
    Floor,
    Ceil,
    Truncate,
    RoundEven,
    RoundAway,
    Equal,
    Less,
    LessEqual, ///< One bit, and false on NaN.
    Resize,
    FromSigned,
    FromUnsigned,
    ToSigned,
    ToUnsigned, ///< Towards zero; undefined out of range.
    ToSignedSaturated,
    ToUnsignedSaturated, ///< Towards zero; NaN gives 0.
    Library,             ///< A pure function of its operands, by its name in C's math.h where it has one.
};

/// Operands and results of 16, 32 and 64 bits are IEEE half, single and double.
struct FloatOperation {
    FloatOp op = FloatOp::Library;
    std::string function;
};

enum class AccessKind : std::uint8_t { Read, Write, AtomicRead, AtomicWrite };

/// System is the same as Device within one launch.
enum class Scope : std::uint8_t { WorkItem, SubGroup, Group, Device };

enum class Combine : std::uint8_t {
    Add,
    Sub,
    And,
    Or,
    Xor,
    SMin,
    SMax,
    UMin,
    UMax,
    Mul,
    FloatAdd,
    FloatMin,
    FloatMax,
    FloatMul,
    Keep,    ///< An atomic load.
    Replace, ///< An atomic store or exchange.
    CompareExchange,
    WrappingIncrement,
    WrappingDecrement, ///< CUDA's atomicInc and atomicDec.
};

struct Atomic {
    Combine combine = Combine::Add;
    Scope scope = Scope::Device;
    bool acquires = false;
    bool releases = false;
};

/// Fence flags, with OpenCL's values.
inline constexpr std::uint64_t localFence = 1, globalFence = 2, imageFence = 4;

/// A point where the members of a scope meet: a barrier, or with no fence flags the start of a collective.
struct Sync {
    Scope scope = Scope::Group;
    std::string name; ///< As the user wrote it: "barrier", "__shfl_xor_sync".
    /// A CUDA warp operation: it meets any other of the same name and mask, wherever that stands.
    bool matchesByName = false;
    /// If not 0, a power of two: only the aligned run of this many lanes around the work-item takes part.
    unsigned tile = 0;
    /// Source loops around it that it is not part of in the flow graph, as when a `break` follows it.
    std::vector<LoopId> leftLoops;
};

enum class CollectiveOp : std::uint8_t {
    Shuffle, ///< `value` of the member whose lane (in a group: linear local ID) is `source`. Undefined if absent.
    Ballot,  ///< Bit i is the one-bit `value` of lane i + `immediate`, and 0 for an absent lane.
    Reduce,
    InclusiveScan,
    ExclusiveScan,
};

struct Collective {
    CollectiveOp op = CollectiveOp::Reduce;
    Combine combine = Combine::Add;
};

struct Instruction {
    Op op = Op::Constant;
    std::uint8_t width = 0; ///< Bits of the result; 0 if there is none.
    std::vector<ValueId> operands;
    std::uint64_t immediate = 0;
    SiteId site = none;
    std::variant<std::monostate, Query, FloatOperation, AccessKind, Atomic, Sync, Collective, Scope, std::string>
        detail;
};

/// With no successor the work-item exits. With two, the first is taken when `condition` is 1.
struct Block {
    std::vector<ValueId> instructions; ///< Phis first.
    std::vector<BlockId> predecessors;
    std::vector<BlockId> successors; ///< Distinct.
    ValueId condition = none;
    SiteId site = none; ///< Of the branch or the exit.
    LoopId loop = none; ///< The innermost loop around it.
};

/// The blocks from `header` to `last`. The header has one predecessor outside and one inside. A value of the loop is
/// used outside it only by a phi of an exit block.
struct Loop {
    BlockId header = 0;
    BlockId last = 0;
    LoopId parent = none;
    SiteId site = none;
};

struct Call {
    std::string function; ///< The callee.
    Position position;
};

struct Site {
    Position position;
    std::vector<Call> callPath; ///< From the kernel inwards.
    bool widened = false;       ///< An access to a vector component, which touches the whole vector.
    bool unchecked = false;     ///< Within an annotation: a read here gives a value, but is no race or overrun.
};

enum class Space : std::uint8_t { Private, Local, Global, Constant, Image };

struct Object {
    std::string name; ///< As in the source: "out", "params.weights".
    Space space = Space::Global;
    bool isArgument = false;
    std::optional<std::uint64_t> bytes; ///< Where the source fixes the size.
    std::uint64_t elementBytes = 1;
    std::uint64_t alignment = 1;
    std::string elementType;
    std::vector<std::uint8_t> contents; ///< All the bytes of a constant that the host cannot change; else empty.
    unsigned imageDimensions = 0;
    Position declaration;
};

/// A scalar argument, or one lane or field of an argument.
struct Scalar {
    std::string name; ///< "n", "origin.x", "params.cols"
    std::uint8_t width = 32;
    bool isSigned = false;
    bool isFloat = false;
    std::uint64_t maximum = ~0ULL; ///< 1 for a bool.
};

/// A parameter as the host passes it.
struct Parameter {
    struct Part {
        std::uint64_t byteOffset = 0;
        std::uint32_t scalar = none; ///< Either this
        ObjectId object = none;      ///< or this.
    };
    std::string name;
    std::string type;
    std::uint64_t bytes = 0;
    std::vector<Part> parts; ///< None for a sampler.
};

/// Blocks are all reachable from block 0 and in reverse post-order, so that only a loop's back edge goes backwards.
/// Constant, Scalar, Object and Query instructions stand in block 0.
struct Kernel {
    std::string name;
    Language language = Language::OpenCl;
    Position position;
    std::vector<Parameter> parameters;
    std::vector<Scalar> scalars;
    std::vector<Object> objects;   ///< Starts with nullObject and unknownObject.
    ObjectId dynamicShared = none; ///< The one object behind every `extern __shared__` array.
    std::vector<Instruction> instructions;
    std::vector<Block> blocks;
    std::vector<Loop> loops; ///< Outer loops first.
    std::vector<Site> sites;
    /// Two atomics with different scopes race even if each scope holds both work-items (OpenCL 2.0 and later).
    bool scopesMustMatch = false;

    const Instruction& operator[](ValueId value) const { return instructions[value]; }
};

/// Objects lie far apart. Each starts a launch-dependent multiple of its alignment, below 2^40, after this address.
constexpr std::uint64_t baseAddress(ObjectId object) { return std::uint64_t{object} << 48; }

/// The listing that `--dump ssa` prints.
std::string toString(const Kernel& kernel);

} // namespace gridproof::ir
