#include "replay/facts.h"
#include "replay/library.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <set>

namespace gridproof::replay {
namespace {

using ir::Op;
using Kind = ir::Expr::Kind;

TEST(Evaluate, IntegersWrapAndSomeResultsAreUndefined) {
    const std::vector<std::tuple<Op, std::uint64_t, std::uint64_t, std::optional<std::uint64_t>>> bytes{
        {Op::Add, 200, 100, 44},      {Op::SDiv, 0xf9, 2, 0xfd},   {Op::SRem, 0xf9, 2, 0xff},
        {Op::SDiv, 0x80, 0xff, 0x80}, {Op::UDiv, 1, 0, {}},        {Op::SRem, 1, 0, {}},
        {Op::Shl, 1, 8, {}},          {Op::AShr, 0x80, 7, 0xff},   {Op::SLt, 0x80, 1, 1},
        {Op::ULt, 0x80, 1, 0},        {Op::LeadingZeros, 0, 0, 8}, {Op::SMulHigh, 0xff, 2, 0xff},
        {Op::UMulHigh, 0xff, 2, 1}};
    for (const auto& [op, a, b, expected] : bytes)
        EXPECT_EQ(ir::evaluateInteger(op, 8, 8, a, b), expected) << static_cast<int>(op);
    EXPECT_EQ(ir::evaluateInteger(Op::SDiv, 64, 64, 1ULL << 63, ~0ULL), 1ULL << 63);
}

TEST(Evaluate, EveryHalfSurvivesAndTiesGoToEven) {
    for (std::uint64_t bits = 0; bits < 0x7c00; ++bits) {
        const double value = ir::floatValue({bits, 16});
        const double next = bits + 1 == 0x7c00 ? 65536 : ir::floatValue({bits + 1, 16});
        ASSERT_EQ(ir::floatBits(-value, 16), bits | 0x8000);
        ASSERT_EQ(ir::floatBits((value + next) / 2, 16), bits + bits % 2);
    }
}

TEST(Evaluate, ConversionsOutOfRangeAreUndefinedOrSaturate) {
    const auto convert = [](ir::FloatOp op, double value) {
        return ir::evaluateFloat(op, 32, std::array{ir::Bits{ir::floatBits(value, 32), 32}});
    };
    EXPECT_EQ(convert(ir::FloatOp::ToSigned, -2147483648.0), 0x80000000U);
    EXPECT_EQ(convert(ir::FloatOp::ToSigned, 2147483648.0), std::nullopt);
    EXPECT_EQ(convert(ir::FloatOp::ToUnsigned, -0.5), 0U);
    EXPECT_EQ(convert(ir::FloatOp::ToSignedSaturated, 1e20), 0x7fffffffU);
    EXPECT_EQ(convert(ir::FloatOp::ToUnsignedSaturated, std::nan("")), 0U);
}

TEST(Library, NamesPickTheFunctionAndThePart) {
    const auto call = [](const char* name, std::vector<double> values, Language language = Language::OpenCl) {
        std::vector<ir::Bits> operands(values.size());
        std::ranges::transform(values, operands.begin(), [](double x) { return ir::Bits{ir::floatBits(x, 32), 32}; });
        const std::optional<std::uint64_t> bits = callLibrary(name, language, 32, operands);
        return bits ? std::optional(ir::floatValue({*bits, 32})) : std::nullopt;
    };
    EXPECT_EQ(call("native_sqrt", {9}), 3);
    EXPECT_EQ(call("distance.0", {4, 6, 1, 2}), 5);
    EXPECT_EQ(call("cross.2", {1, 0, 0, 0, 2, 0}), 2);
    EXPECT_EQ(call("sincos.1", {0}), 1);
    EXPECT_EQ(call("sincos.1", {0}, Language::Cuda), 0);
    EXPECT_EQ(call("half_rtz", {1}), std::nullopt);
}

/// Small random fillings and facts, on which the reasoning over ranges can be compared with a walk.
class RandomContents : public testing::Test {
protected:
    static constexpr std::int64_t cells = 40;

    std::uint64_t draw(std::uint64_t count) { return scramble(1, ++draws) % count; }

    Filling filling() {
        Pins pins;
        for (std::uint64_t left = draw(3); left > 0; --left)
            pins[static_cast<std::int64_t>(draw(cells))] = draw(256);
        const Shape shape{static_cast<Shape::Kind>(draw(5)), draw(256), static_cast<std::int64_t>(draw(7)) - 3};
        return {1U << draw(2), pins, shape, {Pattern::Random, draws}};
    }

    ir::Expr expression(unsigned depth) {
        if (depth == 0)
            return draw(2) == 0 ? ir::Expr{Kind::Every}
                                : ir::Expr{Kind::Constant, Integer{draw(3) == 0 ? draw(300) : draw(4)}};
        if (draw(3) == 0)
            return {Kind::Element,          0, 0, static_cast<std::uint8_t>(8 << draw(2)), draw(2) == 0,
                    {expression(depth - 1)}};
        const auto kind = static_cast<Kind>(static_cast<unsigned>(Kind::Add) + draw(18));
        return {.kind = kind, .operands = {expression(depth - 1), expression(draw(depth)), expression(0)}};
    }

    static ir::Expr at(ir::Expr expression, Integer index) {
        if (expression.kind == Kind::Every)
            return {Kind::Constant, index};
        for (ir::Expr& operand : expression.operands)
            operand = at(operand, index);
        return expression;
    }

    std::uint64_t draws = 0;
};

TEST_F(RandomContents, AFactHoldsJustIfItHoldsAtEachIndex) {
    const ir::Kernel kernel{.objects = {{}}};
    const ir::Expr each{Kind::Element, 0, 0, 8, false, {{Kind::Every}}};
    unsigned held = 0;
    for (unsigned trial = 0; trial < 1000; ++trial) {
        const Start start{.layouts = {{.storage = 0, .checkedBytes = cells}}, .fillings = {filling()}};
        const ir::Expr fact{.kind = Kind::Select, .operands = {{Kind::Constant, 1}, expression(3), each}};
        bool walked = true;
        for (Integer index = 0; index < cells && walked; ++index) {
            const ir::Expr instance = at(fact, index);
            walked = valueOf(instance, kernel, start).value_or(0) != 0 ||
                     std::ranges::any_of(partsOf(instance, Kind::Element), [&](const ir::Expr* read) {
                         const Integer offset = valueOf(read->operands[0], kernel, start).value_or(0);
                         return offset < 0 || offset + read->width / 8 > cells;
                     });
        }
        std::int64_t allowance = 1000;
        ASSERT_EQ(holds(fact, kernel, start, allowance), walked) << trial;
        held += walked ? 1 : 0;
    }
    EXPECT_GT(held, 200U);
}

TEST_F(RandomContents, DistinctCellsDiffer) {
    for (unsigned trial = 0; trial < 1000; ++trial) {
        const Filling contents = filling();
        std::set<std::uint64_t> values, pinned;
        for (std::int64_t index = 0; index < cells; ++index)
            values.insert(contents.cell(index));
        for (const auto& [index, value] : contents.pins) {
            ASSERT_EQ(contents.cell(index), value);
            pinned.insert(value);
        }
        const bool isFresh = contents.shape.kind == Shape::Kind::Fresh && pinned.size() == contents.pins.size();
        ASSERT_TRUE(contents.isDistinct(0, cells) ? values.size() == cells : !isFresh) << trial;
    }
}

} // namespace
} // namespace gridproof::replay
