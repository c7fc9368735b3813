#include "solver/inequalities.h"

namespace gridproof::solver {
namespace {

constexpr Integer mostSplitValues = 4;
constexpr Integer largestCoefficient = powerOfTwo(80);

/// a * first + b * second, unless a number is too large.
std::optional<Polynomial> combination(const Polynomial& first, Integer a, const Polynomial& second, Integer b) {
    for (const auto& [sum, factor] : {std::pair(&first, a), std::pair(&second, b)})
        for (const auto& part : sum->parts)
            if (magnitude(saturatingMultiply(part.coefficient, factor)) > largestCoefficient)
                return std::nullopt;
    Polynomial result;
    result.add(first, a);
    result.add(second, b);
    return result;
}

} // namespace

bool Inequalities::PartsOrder::operator()(const Parts& a, const Parts& b) const {
    if (a.size() != b.size())
        return a.size() < b.size();
    return std::ranges::lexicographical_compare(a, b, [](const auto& x, const auto& y) {
        return x.monomial != y.monomial ? x.monomial->id < y.monomial->id : x.coefficient < y.coefficient;
    });
}

Range Inequalities::rangeOf(const Parts& parts) const {
    Range range = Range::of(0);
    for (const auto& [variable, coefficient] : parts) {
        const auto found = variables_.find(variable);
        range = range + (found == variables_.end() ? Range() : found->second * coefficient);
    }
    return range;
}

bool Inequalities::add(Polynomial sum, Range range) {
    range = range - Range::of(sum.constant);
    if (sum.parts.empty() || empty_) {
        empty_ |= !range.contains(0);
        return empty_;
    }
    if (const Integer scale = sum.commonDivisor() * (sum.parts[0].coefficient < 0 ? -1 : 1); scale != 1) {
        range = range.preimage(scale);
        for (auto& part : sum.parts)
            part.coefficient /= scale;
    }
    const Range implied = rangeOf(sum.parts);
    if (range.contains(implied))
        return false;
    const Term variable = sum.parts.size() == 1 ? sum.parts[0].monomial : Term();
    Range& stored = rows_[std::move(sum.parts)];
    const Range before = stored;
    stored = stored.meet(
        {range.low > implied.low ? range.low : -infinity, range.high < implied.high ? range.high : infinity});
    if (const Range both = stored.meet(implied); both.isPoint() || both.isEmpty())
        stored = both;
    empty_ = stored.isEmpty();
    if (variable)
        variables_[variable] = stored;
    return stored != before;
}

std::vector<std::pair<Polynomial, Range>> Inequalities::takeRowsWith(Term variable) {
    std::vector<std::pair<Polynomial, Range>> taken;
    for (auto row = rows_.begin(); row != rows_.end();) {
        if (std::ranges::find(row->first, variable, &Polynomial::Part::monomial) == row->first.end()) {
            ++row;
            continue;
        }
        auto node = rows_.extract(row++);
        taken.emplace_back(Polynomial(), node.mapped()).first.parts = std::move(node.key());
    }
    variables_.erase(variable);
    return taken;
}

bool Inequalities::solveAnEquality(const std::function<bool(Term)>& keep, int& budget) {
    for (const auto& [parts, range] : rows_) {
        if (!range.isPoint())
            continue;
        // Of equally good variables, the one with most values goes: its bounds say least.
        const auto cost = [this](const Polynomial::Part& part) {
            const Range own = rangeOf({{part.monomial, 1}});
            return std::pair(magnitude(part.coefficient), own.low - own.high);
        };
        Parts free;
        std::ranges::copy_if(parts, std::back_inserter(free),
                             [&keep](const auto& part) { return !keep(part.monomial); });
        if (free.empty())
            continue;
        const auto [variable, pivot] = *std::ranges::min_element(free, {}, cost);
        Polynomial equation;
        equation.parts = parts;
        const Integer value = range.low;

        // As in Euclid's algorithm, variable := variable - shift leaves the other coefficients below the pivot.
        Polynomial shift;
        for (const auto& [other, coefficient] : free)
            if (other != variable && magnitude(pivot) != 1)
                shift.parts.push_back({other, coefficient / pivot});
        for (const auto& [sum, bound] : takeRowsWith(variable)) {
            --budget;
            const Integer own = sum.coefficientOf(variable), sign = pivot < 0 ? -1 : 1;
            if (!shift.parts.empty()) {
                if (auto changed = combination(sum, 1, shift, -own))
                    add(std::move(*changed), bound);
            } else if (auto rest = combination(sum, magnitude(pivot), equation, -own * sign)) {
                add(std::move(*rest), bound * magnitude(pivot) - Range::of(value) * (own * sign));
            }
        }
        return true;
    }
    return false;
}

Inequalities::Choice Inequalities::cheapestVariable(const std::function<bool(Term)>& keep) const {
    struct Uses {
        std::array<int, 2> count{};
        std::array<bool, 2> scaled{};
    };
    std::map<Term, Uses, TermOrder> uses;
    for (const auto& [parts, range] : rows_) {
        for (const auto& [variable, coefficient] : parts) {
            Uses& own = uses[variable];
            for (const bool upper : {false, true}) {
                if (!(upper ? range.hasHigh() : range.hasLow()))
                    continue;
                const std::size_t side = upper == (coefficient > 0) ? 1 : 0;
                ++own.count[side];
                own.scaled[side] |= magnitude(coefficient) != 1;
            }
        }
    }
    Choice best;
    int least = 0;
    for (const auto& [variable, own] : uses) {
        const bool isExact = !own.scaled[0] || !own.scaled[1];
        const int cost = own.count[0] * own.count[1] - own.count[0] - own.count[1] + (isExact ? 0 : 1000);
        if (!keep(variable) && (best.variable.isEmpty() || cost < least)) {
            best = {variable, isExact};
            least = cost;
        }
    }
    return best;
}

void Inequalities::eliminate(Term variable, int& budget) {
    const auto taken = takeRowsWith(variable);
    for (std::size_t i = 0; i < taken.size(); ++i) {
        for (std::size_t j = 0; j < i && !empty_ && budget > 0; ++j) {
            Integer a = taken[j].first.coefficientOf(variable), b = -taken[i].first.coefficientOf(variable);
            if (const Integer common = greatestCommonDivisor(a, b); common != 1) {
                a /= common;
                b /= common;
            }
            const Range range = taken[i].second * a + taken[j].second * b;
            if (!range.hasLow() && !range.hasHigh())
                continue;
            --budget;
            if (auto sum = combination(taken[i].first, a, taken[j].first, b))
                add(std::move(*sum), range);
        }
    }
}

void Inequalities::project(const std::function<bool(Term)>& keep, int& budget) {
    while (!empty_ && budget > 0) {
        if (solveAnEquality(keep, budget))
            continue;
        const Term variable = cheapestVariable(keep).variable;
        if (variable.isEmpty())
            break;
        eliminate(variable, budget);
    }
}

bool Inequalities::refute(int& budget) {
    const auto keepNone = [](Term) { return false; };
    while (!empty_ && budget > 0 && !rows_.empty()) {
        if (solveAnEquality(keepNone, budget))
            continue;
        const Choice choice = cheapestVariable(keepNone);
        const auto values = [this](const auto& row) { return row.second.meet(rangeOf(row.first)); };
        const auto width = [&values](const auto& row) { return values(row).high - values(row).low; };
        const auto narrowest = choice.isExact ? rows_.end() : std::ranges::min_element(rows_, {}, width);
        if (narrowest == rows_.end() || width(*narrowest) >= mostSplitValues) {
            eliminate(choice.variable, budget);
            continue;
        }
        const Range range = values(*narrowest);
        for (Integer value = range.low; value <= range.high; ++value) {
            Inequalities branch = *this;
            budget -= static_cast<int>(rows_.size());
            branch.rows_[narrowest->first] = Range::of(value);
            if (!branch.refute(budget))
                return false;
        }
        return true;
    }
    return empty_;
}

} // namespace gridproof::solver
