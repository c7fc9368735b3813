#include "solver/solver.h"

#include <gtest/gtest.h>

namespace gridproof::solver {
namespace {

class SolverTest : public testing::Test {
protected:
    Term size(const char* name) { return pool.variable(name, {0, powerOfTwo(31) - 1}); }

    Pool pool;
    Solver solver;
    Term w = size("w"), h = size("h"), x1 = size("x1"), x2 = size("x2"), y1 = size("y1"), y2 = size("y2");
    Term differ = (!equal(x1, x2)) | !equal(y1, y2);
};

TEST_F(SolverTest, RowMajorIndicesAreSettledWithoutZ3) {
    EXPECT_TRUE(solver.refutes((x1 < w) & (x2 < w) & differ & equal(y1 * w + x1, y2 * w + x2), Effort::Presolve));
    EXPECT_TRUE(solver.refutes((x1 < w) & (y1 < h) & (y1 * w + x1 >= w * h), Effort::Presolve));
}

TEST_F(SolverTest, VolumesAreInjective) {
    const Term z1 = size("z1"), z2 = size("z2");
    const Term inside = (x1 < w) & (x2 < w) & (y1 < h) & (y2 < h);
    const Term collide = equal((z1 * h + y1) * w + x1, (z2 * h + y2) * w + x2);
    EXPECT_TRUE(solver.refutes(inside & collide & (differ | !equal(z1, z2)), Effort::Normal));
}

TEST_F(SolverTest, TransposingByDivisionIsInjective) {
    const auto target = [&](Term index) { return modulo(index, w) * h + quotient(index, w); };
    EXPECT_TRUE(
        solver.refutes((x1 < w * h) & (x2 < w * h) & (x1 < x2) & equal(target(x1), target(x2)), Effort::Normal));
}

TEST_F(SolverTest, ModelsAreShrunk) {
    const Term overlapping = (w > 4) & (x1 <= w) & (x2 <= w) & differ & equal(y1 * w + x1, y2 * w + x2);
    const Solution solution = solver.solve(overlapping, Effort::Normal, {w, y1, x1, y2, x2});
    ASSERT_EQ(solution.answer, Answer::Satisfiable);
    const std::vector<Integer> values{solution.model[w], solution.model[y1], solution.model[x1], solution.model[y2],
                                      solution.model[x2]};
    EXPECT_TRUE(values == (std::vector<Integer>{5, 0, 5, 1, 0}));
}

TEST_F(SolverTest, FunctionsAgreeOnEqualArguments) {
    const Symbol f = pool.function("f", {0, 100});
    const Term apart = !equal(pool.apply(f, {x1 + y1}), pool.apply(f, {x2}));
    EXPECT_TRUE(solver.refutes(apart & equal(x1 + y1, x2), Effort::Normal));
    EXPECT_FALSE(solver.refutes(apart, Effort::Normal));
}

TEST_F(SolverTest, WrappingStaysOnlyWhereItCanHappen) {
    const Term small = pool.variable("small", {0, 255});
    EXPECT_EQ(wrap(small * 4 + 1, 32, true), small * 4 + 1);
    EXPECT_EQ(modulo(small * 4 + 1, 8), modulo(small, 2) * 4 + 1);
    EXPECT_FALSE(solver.refutes(wrap(x1 + x2, 32, true) < 0, Effort::Normal));
}

TEST_F(SolverTest, NothingIsClaimedAfterTheDeadline) {
    Solver late(std::chrono::steady_clock::now());
    EXPECT_EQ(late.solve(equal(x1 * x1 + y1 * y1, 12345677), Effort::Utmost).answer, Answer::Unknown);
}

} // namespace
} // namespace gridproof::solver
