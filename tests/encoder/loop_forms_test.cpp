// Closed forms, invariants and hulls, compared with running the recurrences.
#include "encoder/hull.h"
#include "encoder/invariants.h"

#include <gtest/gtest.h>

namespace gridproof::encoder {
namespace {

class LoopTest : public testing::Test {
protected:
    Recurrence variable(Term placeholder, Integer initial, Term next) {
        return {8, false, placeholder, pool.constant(initial), next};
    }

    /// Every variable has a closed form that gives what the steps give, for more iterations than it has values.
    void expectClosed(const std::vector<Recurrence>& variables) {
        const Recurrences loop(variables, k, pool.truth(true));
        std::vector<Integer> values;
        for (const Recurrence& one : loop.variables) {
            ASSERT_FALSE(one.closed.isEmpty()) << toString(one.next);
            values.push_back(one.initial->value);
        }
        for (Integer iteration = 0; iteration < 300; ++iteration) {
            solver::Model now;
            now.set(k, iteration);
            for (std::size_t i = 0; i < values.size(); ++i)
                now.set(variables[i].placeholder, values[i]);
            for (std::size_t i = 0; i < values.size(); ++i) {
                ASSERT_TRUE(wrapTo(now[loop.variables[i].closed], 8, false) == values[i])
                    << toString(loop.variables[i].closed);
                values[i] = wrapTo(now[variables[i].next], 8, false);
            }
        }
    }

    solver::Pool pool;
    Knowledge knowledge{pool};
    Term k = pool.variable("k", {0, powerOfTwo(64)}, PlaceholderTag);
    Term i = pool.variable("i", {0, 255}, PlaceholderTag), j = pool.variable("j", {0, 255}, PlaceholderTag);
};

TEST_F(LoopTest, AffineAndTriangular) { expectClosed({variable(i, 250, i + 3), variable(j, 7, j + i)}); }

TEST_F(LoopTest, GeometricFromAnyStart) { expectClosed({variable(i, 48, quotient(i, 2)), variable(j, 3, j * 4)}); }

TEST_F(LoopTest, RingAndPreviousValue) { expectClosed({variable(i, 20, modulo(i + 5, 12)), variable(j, 9, i)}); }

TEST_F(LoopTest, SwappedPair) { expectClosed({variable(i, 2, j), variable(j, 5, i)}); }

TEST_F(LoopTest, AnUnknownVariableDependsOnlyOnItsInputs) {
    const Term group = pool.variable("group", {0, 9}, GroupTag), local = pool.variable("local", {0, 9}, LocalTag);
    const Recurrences loop({variable(i, 1, i * i + group), variable(j, 1, j * j + i + local)}, k, pool.truth(true));
    EXPECT_EQ(loop.inputsOf(i), Terms{group});
    EXPECT_EQ(loop.inputsOf(j), (Terms{group, local}));
}

TEST_F(LoopTest, ACounterIsSaidNotToWrapOnlyIfItCannot) {
    const auto invariants = [&](Integer limit) {
        return findInvariants(Recurrences({variable(i, 0, i + 8)}, k, i < limit), Context(), pool.truth(true),
                              knowledge, nullptr);
    };
    EXPECT_TRUE(invariants(248).lastIteration == 31);
    EXPECT_TRUE(invariants(250).holds.isTrue());
    EXPECT_TRUE(invariants(250).lastIteration == k->range.high);
}

TEST_F(LoopTest, BoundsAreInferredForAResetCounter) {
    solver::Solver solver;
    const Recurrences loop({variable(i, 0, choose(i + 1 >= 100, pool.constant(0), i + 1))}, k, pool.truth(true));
    const Term holds = findInvariants(loop, Context(), pool.truth(true), knowledge, &solver).holds;
    EXPECT_TRUE(solver.refutes(holds & (i > 99), solver::Effort::Normal));
    EXPECT_FALSE(solver.refutes(holds & equal(i, 99), solver::Effort::Normal));
}

TEST(Hull, TakesEachValueAndKeepsTheStride) {
    solver::Pool pool;
    solver::Solver solver;
    const Term g = pool.variable("g", {0, 63}, LocalTag), n = pool.variable("n", {1, 100});
    const Terms values{g * 4 + n * 4, g * 4 + n * 12 + 8, g * 4 + n * 8};
    const Term hull = hullOf(values);
    for (const Term value : values)
        EXPECT_FALSE(solver.refutes(equal(hull, value) & equal(n, 37), solver::Effort::Normal));
    EXPECT_TRUE(solver.refutes(equal(modulo(hull, 4), 2), solver::Effort::Normal));
}

} // namespace
} // namespace gridproof::encoder
