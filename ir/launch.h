// What is known of a launch, with every name resolved against one kernel.
//
// The NDRange and the arguments are unknowns, and `facts` is all that limits them: `--local 64` is the three facts
// LocalSize(0) == 64, LocalSize(1) == 1 and LocalSize(2) == 1. Beyond the facts, a launch is valid: sizes are at least
// 1, offsets and buffer sizes at least 0, offset + global size is below 2^64, and Groups = ceil(GlobalSize /
// LocalSize).
#pragma once

#include "ir/kernel.h"
#include "support/integer.h"

namespace gridproof::ir {

/// An expression in exact arithmetic. Conditions are 0 or 1, and any value other than 0 is true.
struct Expr {
    enum class Kind : std::uint8_t {
        Constant, ///< `value`
        Scalar,   ///< Kernel::scalars[index], signed or not as declared. A float is its bits, unsigned.
        Let,      ///< Launch::lets[index], a signed 64-bit integer.
        GlobalSize,
        LocalSize,
        Groups,
        GlobalOffset, ///< In dimension `index`.
        SubGroupSize,
        ImageExtent, ///< Of object `index`, in dimension `value`.
        /// The initial `width` bits of object `index` at the byte offset in operand 0.
        Element,
        /// `_`. A fact with it holds for each value from 0 up at which all its Elements are inside their buffers.
        Every,
        Add,
        Sub,
        Mul,
        Div,
        Rem, ///< Div and Rem round as in C. Values that divide by zero are not a launch.
        Shl,
        Shr, ///< Values with a count outside 0 to 64 are not a launch.
        BitAnd,
        BitOr,
        BitXor,
        Eq,
        Ne,
        Lt,
        Le,
        Not,
        And,
        Or,
        Select, ///< These evaluate only the operands that C would.
    };

    Kind kind = Kind::Constant;
    Integer value = 0;
    std::uint32_t index = 0;
    std::uint8_t width = 0;
    bool isSigned = false;
    std::vector<Expr> operands;
};

struct Fact {
    Expr condition;
    std::string text; ///< For the list of assumptions. Empty if not worth listing.
    Position position;
};

struct Buffer {
    /// For an object whose size the source leaves open. A proof of bounds needs it.
    std::optional<Expr> bytes;
    bool extentsDeclared = false; ///< For an image: facts give its size.
    std::uint64_t alignment = 1;  ///< Of its address, where that is more than its type gives.
    bool nullable = false;
    bool isNull = false;   ///< In every launch. It is then `nullable` too.
    bool distinct = false; ///< No two elements are equal at launch.
    /// If set, this object's bytes are those of `storage`, from byte `start` on. That object has no `storage` itself,
    /// and `start` may lie outside it. Each is still checked against its own size.
    ObjectId storage = none;
    Expr start;
    /// How far below offset 0 an access is still in bounds, for a pointer into the middle of an allocation.
    Expr bytesBefore;
};

struct Launch {
    unsigned dimensions = 1;
    bool uniformGroups = true; ///< The local size divides the global size.
    std::vector<std::string> lets;
    std::vector<Fact> facts;
    std::vector<Buffer> buffers; ///< One for each of Kernel::objects.
    /// Each is verified. One entry if the kernel and the facts make no use of it.
    std::vector<unsigned> subGroupSizes{32};
};

} // namespace gridproof::ir
