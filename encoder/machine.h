// Machine integer operations on terms.
//
// A value of w bits is held as any term congruent to it modulo 2^w, so adding, subtracting and multiplying need no
// wrap. One is applied only where the bits are read as a number: to compare, divide, shift right or extend.
#pragma once

#include "encoder/knowledge.h"

namespace gridproof::encoder {

/// A value, where it is defined.
struct Partial {
    Term value;
    Term defined;
};

/// For the operations from Add to Select. `operandWidth` is that of the first operand.
Partial machineOperation(ir::Op op, unsigned width, unsigned operandWidth, const Terms& operands,
                         const Context& context);

/// A one-bit value as a condition.
Term isSet(Term bit);

/// Whether two values have the same bits.
Term sameBits(Term a, Term b, unsigned width, const Context* context = nullptr);

} // namespace gridproof::encoder
