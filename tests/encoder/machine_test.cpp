// Terms agree with machine arithmetic, at every width.
#include "encoder/machine.h"
#include "ir/evaluate.h"
#include "solver/model.h"

#include <gtest/gtest.h>
#include <rapidcheck.h>

namespace gridproof::encoder {
namespace {

using ir::Op;

struct Value {
    Term term;
    std::uint64_t bits;
};

/// A constant, or a variable whose range is tight or loose around its value.
Value anyLeaf(solver::Pool& pool, solver::Model& model, unsigned width) {
    const std::uint64_t edge = std::uint64_t{1} << *rc::gen::inRange(0U, width);
    const std::uint64_t bits = ir::lowBits(*rc::gen::element(*rc::gen::arbitrary<std::uint64_t>(), edge, edge - 1,
                                                             0 - edge, *rc::gen::inRange<std::uint64_t>(0, 70)),
                                           width);
    const bool isSigned = width > 1 && *rc::gen::arbitrary<bool>();
    const Integer value = wrapTo(bits, width, isSigned), slack = *rc::gen::element<std::uint64_t>(0, 5, ~0ULL);
    const Term term = pool.variable("x", Range{value - slack, value + slack}.meet(Range::ofWidth(width, isSigned)));
    model.set(term, value);
    return {term, bits};
}

/// Checks one operation on operands that are themselves checked results, and gives its result.
Value checkedOperation(solver::Pool& pool, solver::Model& model, unsigned width, int depth) {
    if (depth == 0)
        return anyLeaf(pool, model, width);
    const auto op = static_cast<Op>(*rc::gen::inRange(static_cast<int>(Op::Add), static_cast<int>(Op::Trunc) + 1));
    const bool compares = op >= Op::Eq && op <= Op::SLe;
    const unsigned from = op == Op::Trunc  ? *rc::gen::inRange(width, 65U)
                          : op >= Op::ZExt ? *rc::gen::inRange(1U, width + 1)
                                           : width;
    const Value a = checkedOperation(pool, model, from, depth - 1), b = checkedOperation(pool, model, from, depth - 1);
    const auto expected = ir::evaluateInteger(op, compares ? 1 : width, from, a.bits, b.bits);
    const Partial result = machineOperation(op, compares ? 1 : width, from, {a.term, b.term}, Context());
    RC_ASSERT((model[result.defined] != 0) == expected.has_value());
    if (!expected)
        return anyLeaf(pool, model, width);
    RC_ASSERT(static_cast<std::uint64_t>(wrapTo(model[result.value], width, false)) == *expected);
    return {result.value, *expected};
}

TEST(Machine, TermsAgreeWithMachineArithmeticAtEveryWidth) {
    setenv("RC_PARAMS", "seed=1 max_success=150", 0);
    for (unsigned width = 1; width <= 64; ++width) {

        const auto property = [width] {
            solver::Pool pool;
            solver::Model model;
            try {
                checkedOperation(pool, model, width, 2);
            } catch (const solver::Overflow&) {
                RC_DISCARD("the encoder gives up on such a value");
            }
        };
        ASSERT_TRUE(rc::check(property)) << width << " bits";
    }
}

} // namespace
} // namespace gridproof::encoder
