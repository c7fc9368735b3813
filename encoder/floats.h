// Floats are opaque, except on their way to an integer: there, intervals bound them.
//
// In `if (x >= 0.0f && x < 1.0f) bins[(int)(x * 64.0f)]++`, both comparisons hold where the conversion stands, so x is
// no NaN and lies in [0, 1 - 2^-24], and the index in [0, 63]. Rounding is monotonic, so the ends can be rounded alone.
#pragma once

#include "encoder/machine.h"

#include <limits>

namespace gridproof::encoder {

class Floats {
public:
    /// `values` holds the present term of each instruction.
    Floats(const ir::Kernel& kernel, const Terms& values, Term launchFacts, Knowledge& knowledge);

    Partial evaluate(ir::ValueId id, const Context& context);

private:
    struct Interval {
        double low = -std::numeric_limits<double>::infinity();
        double high = std::numeric_limits<double>::infinity();
        bool maybeNan = true;
    };

    Interval interval(ir::ValueId id, const Context& context, int depth) const;
    Interval computed(ir::ValueId id, const Context& context, int depth) const;
    static Interval library(const std::string& function, Interval operand);
    Interval given(Term bits, unsigned width) const;
    Interval arithmetic(const ir::Instruction& instruction, const Context& context, int depth) const;
    Interval compared(ir::ValueId id, Interval known, const Context& context, int depth) const;
    Partial toInteger(ir::ValueId id, const Terms& operands, const Context& context);
    Term exactInteger(ir::ValueId id, const Context& context) const;

    const ir::Kernel& kernel_;
    const Terms& values_;
    Term launchFacts_;
    Knowledge& knowledge_;
    struct Comparison {
        ir::FloatOp op;
        std::array<ir::ValueId, 2> operands;
        std::array<Term, 2> terms;
        Term holds;
    };
    std::vector<Comparison> comparisons_;
};

} // namespace gridproof::encoder
