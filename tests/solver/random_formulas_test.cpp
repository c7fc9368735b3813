// Random expressions over three small variables, each built twice: as a term, and as plain arithmetic at every point.
// Whatever the simplifier, a context or an engine claims is compared with that table.
#include "solver/context.h"
#include "solver/engine.h"
#include "solver/presolve.h"

#include <gtest/gtest.h>

#include <bit>
#include <random>

namespace gridproof::solver {
namespace {

struct Sample {
    Term term;
    std::vector<Integer> table;
};

class Generator {
public:
    explicit Generator(unsigned seed) : random_(seed) {
        std::size_t points = 1;
        for (const char* name : {"x", "y", "z"}) {
            const Integer low = pick(3) == 0 ? -pick(5) : pick(2);
            variables_.push_back(pool.variable(name, {low, low + 1 + pick(7)}));
            points *= size(variables_.back());
        }
        models.resize(points);
        for (std::size_t point = 0; point < points; ++point) {
            std::size_t rest = point;
            for (const Term variable : variables_) {
                models[point].set(variable, variable->range.low + rest % size(variable));
                rest /= size(variable);
            }
        }
    }

    Sample number(int depth) {
        if (depth == 0 || pick(6) == 0)
            return pick(4) == 0 ? constant(pick(20) - 6) : leaf(variables_[pick(3)]);
        const Sample a = number(depth - 1), b = number(depth - 1), c = constant(1 + pick(3) * pick(6));
        const Sample divisor = pick(3) == 0 ? b : c;
        const unsigned width = 1 + pick(5);
        const bool isSigned = pick(2) == 0;
        switch (pick(14)) {
        case 0: return combine(a.term - b.term, a, b, std::minus<>());
        case 1: return combine(a.term * b.term, a, b, std::multiplies<>());
        case 2:
            return combine(quotient(a.term, divisor.term), a, divisor,
                           [](Integer x, Integer y) { return y > 0 ? floorDivide(x, y) : 0; });
        case 3:
            return combine(modulo(a.term, divisor.term), a, divisor,
                           [](Integer x, Integer y) { return y > 0 ? floorModulo(x, y) : x; });
        case 4:
            return combine(wrap(a.term, width, isSigned), a, a,
                           [=](Integer x, Integer) { return wrapTo(x, width, isSigned); });
        case 5: return combine(bitAnd(a.term, b.term), a, b, std::bit_and<>());
        case 6: return combine(bitXor(a.term, divisor.term), a, divisor, std::bit_xor<>());
        case 7: return combine(minimum(a.term, b.term), a, b, [](Integer x, Integer y) { return std::min(x, y); });
        case 8:
            return combine(power(modulo(a.term, 4)), a, a,
                           [](Integer x, Integer) { return powerOfTwo(floorModulo(x, 4)); });
        case 9: return combine(truncatedRemainder(a.term, c.term), a, c, std::modulus<>());
        case 10: {
            const Sample test = condition(depth - 1);
            Sample result{choose(test.term, a.term, b.term), b.table};
            for (std::size_t i = 0; i < models.size(); ++i)
                result.table[i] = test.table[i] != 0 ? a.table[i] : b.table[i];
            return result;
        }
        default:
            return combine(a.term * c.term + b.term, a, b, [&c](Integer x, Integer y) { return x * c.table[0] + y; });
        }
    }

    Sample condition(int depth) {
        if (depth > 0 && pick(3) == 0) {
            const Sample a = condition(depth - 1), b = condition(depth - 1);
            return pick(2) == 0 ? both(a, b) : combine(a.term | b.term, a, b, std::logical_or<>());
        }
        const Sample a = number(depth), b = number(std::max(depth - 1, 0));
        switch (pick(5)) {
        case 0: return combine(!equal(a.term, b.term), a, b, std::not_equal_to<>());
        case 1:
        case 2: return combine(equal(a.term, b.term), a, b, std::equal_to<>());
        default: return combine(a.term < b.term, a, b, std::less<>());
        }
    }

    Sample formula() { return both(both(condition(1), condition(2)), condition(2)); }

    Pool pool;
    std::vector<Model> models;

private:
    static std::size_t size(Term variable) {
        return static_cast<std::size_t>(variable->range.high - variable->range.low + 1);
    }
    int pick(unsigned count) { return static_cast<int>(random_() % count); }
    Sample constant(Integer value) { return leaf(pool.constant(value)); }
    static Sample both(const Sample& a, const Sample& b) {
        return combine(a.term & b.term, a, b, std::logical_and<>());
    }

    Sample leaf(Term term) {
        Sample sample{term, {}};
        for (const Model& model : models)
            sample.table.push_back(model[term]);
        return sample;
    }

    template <typename Operation>
    static Sample combine(Term term, const Sample& a, const Sample& b, const Operation& operation) {
        Sample sample{term, {}};
        for (std::size_t i = 0; i < a.table.size(); ++i)
            sample.table.push_back(operation(a.table[i], b.table[i]));
        return sample;
    }

    std::mt19937 random_;
    Terms variables_;
};

unsigned rounds(unsigned usual) {
    const char* factor = std::getenv("GRIDPROOF_TEST_FACTOR");
    return usual * (factor != nullptr ? std::stoul(factor) : 1);
}

TEST(RandomFormulas, TermsKeepTheirValueAndRange) {
    for (unsigned seed = 0; seed < rounds(1500); ++seed) {
        Generator generator(seed);
        const Sample sample = generator.number(3);
        for (std::size_t i = 0; i < sample.table.size(); ++i)
            ASSERT_TRUE(generator.models[i][sample.term] == sample.table[i] &&
                        sample.term->range.contains(sample.table[i]))
                << seed << ": " << toString(sample.term);
    }
}

TEST(RandomFormulas, AContextIsRightWhereverItHolds) {
    for (unsigned seed = 0; seed < rounds(1500); ++seed) {
        Generator generator(seed);
        const Sample known = generator.formula(), sample = generator.number(3);
        Context context;
        context.assume(known.term);
        context.splitDigits();
        const Term simplified = context.isContradictory() ? sample.term : context.simplify(sample.term);
        const Presolved presolved = presolve(known.term);
        const bool refuted = refuteByCases(known.term, 4000);
        for (std::size_t i = 0; i < sample.table.size(); ++i) {
            if (known.table[i] == 0)
                continue;
            ASSERT_FALSE(context.isContradictory() || refuted) << seed << ": " << toString(known.term);
            ASSERT_TRUE(context.range(sample.term).contains(sample.table[i]) &&
                        generator.models[i][simplified] == sample.table[i])
                << seed << ": " << toString(sample.term) << " where " << toString(known.term);
            ASSERT_TRUE(generator.models[i][presolved.formula] == 1) << seed << ": " << toString(known.term);
        }
    }
}

TEST(RandomFormulas, EveryEngineAgreesWithEnumeration) {
    unsigned decided = 0;
    for (unsigned seed = 0; seed < rounds(200); ++seed) {
        Generator generator(seed);
        const Sample formula = generator.formula();
        const bool satisfiable = std::ranges::count(formula.table, 1) != 0;
        for (const auto& engine : {linearEngine(generator.pool), nonLinearEngine(generator.pool), bitVectorEngine()}) {
            engine->add(formula.term);
            const Solution solution = engine->check(generator.pool.truth(true), {200'000, 40, Solver::Deadline::max()});
            if (solution.answer == Answer::Unknown)
                continue;
            ++decided;
            ASSERT_EQ(solution.answer == Answer::Satisfiable, satisfiable) << seed << ": " << toString(formula.term);
            ASSERT_TRUE(!satisfiable || solution.model[formula.term] == 1) << seed << ": " << toString(formula.term);
        }
    }
    EXPECT_GT(decided, rounds(200) * 5 / 2);
}

} // namespace
} // namespace gridproof::solver
