#include "encoder/launch_cases.h"

#include "solver/presolve.h"

namespace gridproof::encoder {
namespace {

using Form = ir::Expr::Kind;
using Ranges = std::vector<Range>;

constexpr std::size_t mostCases = 34;

/// The ranges of `value` on either side of a wrap in the facts, as when `n + 2 <= limit` also holds for the largest n.
Ranges aroundWraps(Term facts, Term value) {
    for (const Term part : collect(facts, Kind::Modulo)) {
        if (part[0] - constantOf(part[0]) != value)
            continue;
        Ranges ranges;
        for (const Term period : solver::periodsOf(part)) {
            Context context;
            context.assume(period);
            ranges.push_back(context.range(value));
        }
        if (ranges.size() > 1)
            return ranges;
    }
    return {};
}

Ranges eachValue(Term facts, Term value, solver::Solver& solver) {
    const Term variable = solver::primitive(value).core;
    bool isSparse = variable->range.high - variable->range.low < Integer{mostCases} || variable.is(Kind::Power);
    walk(facts, [&](Term part) {
        const bool listsValues = part.is(Kind::Any) && collect(part, Kind::Variable) == Terms{variable};
        isSparse |= listsValues || ((part.is(Kind::BitAnd) || part.is(Kind::Popcount)) && contains(part, variable));
        return !isSparse;
    });
    if (!isSparse)
        return {};
    Ranges values;
    while (values.size() <= mostCases) {
        const solver::Solution solution = solver.solve(facts, solver::Effort::Normal);
        if (solution.answer != solver::Answer::Satisfiable)
            return solution.answer == solver::Answer::Unsatisfiable ? values : Ranges{};
        values.push_back(Range::of(solution.model[value]));
        facts = facts & !equal(value, values.back().low);
    }
    return {};
}

ir::Fact factWithin(const ir::Expr& unknown, Range range) {
    const ir::Expr low{.value = range.low}, high{.value = range.high};
    return {{.kind = Form::And,
             .operands = {{.kind = Form::Le, .operands = {low, unknown}},
                          {.kind = Form::Le, .operands = {unknown, high}}}}};
}

} // namespace

std::vector<ir::Fact> splitLaunch(const Encoding& encoding, const std::set<ir::SiteId>& sites, solver::Solver& solver) {
    solver::TermSet relevant;
    const auto note = [&](ir::ValueId instruction, const Moment& moment, Term offset) {
        if (sites.contains(encoding.kernel[instruction].site))
            for (const Term term : {encoding.withFacts(moment.guard, {offset}), offset})
                walk(term, relevant, [](Term) { return true; });
    };
    for (const Access& access : encoding.summary.accesses)
        note(access.instruction, access, access.offset);
    for (const Meeting& meeting : encoding.summary.meetings)
        note(meeting.instruction, meeting, meeting.guard);

    const LaunchTerms& terms = encoding.terms;
    std::vector<std::pair<ir::Expr, Term>> unknowns;
    unknowns.reserve(terms.scalars.size() + 3);
    for (std::uint32_t i = 0; i < terms.scalars.size(); ++i)
        unknowns.emplace_back(ir::Expr{.kind = Form::Scalar, .index = i}, terms.scalars[i]);
    for (std::uint32_t d = 0; d < 3; ++d)
        unknowns.emplace_back(ir::Expr{.kind = Form::LocalSize, .index = d}, terms.local[d]);

    std::vector<ir::Fact> best;
    for (const auto& [unknown, value] : unknowns) {
        if (value.isConstant() ||
            std::ranges::none_of(collect(value, Kind::Variable), [&](Term one) { return relevant.contains(one); }))
            continue;
        Ranges ranges = aroundWraps(terms.facts, value);
        if (ranges.empty())
            ranges = eachValue(terms.facts, value, solver);
        if (ranges.empty() || (!best.empty() && best.size() <= ranges.size()))
            continue;
        std::ranges::sort(ranges, {}, &Range::low);
        best.clear();
        for (const Range range : ranges)
            best.push_back(factWithin(unknown, range));
    }
    return best;
}

} // namespace gridproof::encoder
