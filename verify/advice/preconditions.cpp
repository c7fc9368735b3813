#include "verify/advice/preconditions.h"

#include "verify/advice/reach.h"
#include "verify/explain/dependence.h"
#include "verify/explain/types.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace gridproof::verify {
namespace {

using Kind = ir::Expr::Kind;

constexpr unsigned trialsToProve = 4;
constexpr Integer largestInt = powerOfTwo(31) - 1;

struct Candidate {
    std::string premise; ///< Completes "if ...".
    std::string clause;  ///< Of a comment. Empty if a fact is to be dropped instead.
    std::function<void(ir::Launch&)> impose;
    /// Whether a launch satisfies it. Empty for a fact about contents.
    std::function<bool(const ir::Configuration&)> holdsIn;
};

Candidate requirement(const std::string& text, ir::Expr condition) {
    return {fmt::format("the host guarantees `{}`", text), fmt::format("requires({})", text),
            [condition = std::move(condition)](ir::Launch& launch) { launch.facts.push_back({condition}); }};
}

class Candidates {
public:
    Candidates(const Subject& subject, const ir::Defect& defect)
        : kernel(subject.kernel), launch(subject.launch), defect(defect), known(kernel, launch),
          address(addressInputs(kernel, defect.events.front().instruction)) {
        std::vector<std::uint32_t> ids(address.scalars.begin(), address.scalars.end());
        for (const std::uint32_t id : inputsOf(kernel, defect).scalars)
            if (!address.scalars.contains(id))
                ids.push_back(id);
        for (const std::uint32_t id : ids)
            if (!kernel.scalars[id].isFloat && kernel.scalars[id].maximum > 1)
                scalars.push_back(known[{Kind::Scalar, id}]);
        std::erase_if(scalars, [](const Formula& scalar) { return scalar.constant().has_value(); });
    }

    /// The likeliest first.
    std::vector<Candidate> list() && {
        if (known.countOpen(address.scalars) > mostOpenArguments)
            return {};
        if (defect.property == Property::Bounds)
            forBounds();
        if (defect.property == Property::Race)
            forRace();
        forAnyDefect();
        return std::move(candidates);
    }

private:
    Formula size(Kind kind, std::uint32_t dimension = 0) const { return known[{kind, dimension}]; }
    std::string text(const Formula& formula) const { return formula.text(kernel, launch); }

    std::string operand(const Formula& formula) const {
        return text(formula).find(' ') == std::string::npos ? text(formula) : '(' + text(formula) + ')';
    }

    template <typename Test>
    void add(const std::string& text, ir::Expr condition, const Formula& a, const Formula& b, Test test) {
        if (a.constant() && b.constant())
            return;
        candidates.push_back(requirement(text, std::move(condition)));
        candidates.back().holdsIn = [=, &kernel = kernel](const ir::Configuration& configuration) {
            return test(a.valueIn(kernel, configuration), b.valueIn(kernel, configuration));
        };
    }

    /// In lowest terms, with none negative: `2 * n + 1 <= 64` becomes `n <= 31`.
    void atMost(const Formula& lesser, const Formula& greater) {
        const Formula excess = greater - lesser;
        Integer factor = 0;
        for (const auto& [product, coefficient] : excess.terms())
            factor = product.empty() ? factor : greatestCommonDivisor(factor, coefficient);
        const Formula reduced = excess.dividedBy(factor).value_or(0);
        Formula low, high;
        for (const auto& [product, coefficient] : reduced.terms()) {
            Formula& side = coefficient < 0 ? low : high;
            side = side + Formula(product, magnitude(coefficient));
        }
        add(low.constant() ? fmt::format("{} >= {}", text(high), text(low))
                           : fmt::format("{} <= {}", text(low), text(high)),
            combine(Kind::Le, low.expression(), high.expression()), low, high, std::less_equal{});
    }

    void exactly(const Formula& a, Integer value) {
        add(fmt::format("{} == {}", text(a), toString(value)), combine(Kind::Eq, a.expression(), {.value = value}), a,
            value, std::equal_to{});
    }

    void multipleOf(const Formula& a, const Formula& b) {
        if (b != 1 && a != b)
            add(fmt::format("{} % {} == 0", operand(a), operand(b)),
                combine(Kind::Eq, combine(Kind::Rem, a.expression(), b.expression()), {}), a, b,
                [](Integer x, Integer y) { return y != 0 && x % y == 0; });
    }

    void powerOf2(const Formula& a) {
        add(fmt::format("({0} & ({0} - 1)) == 0", operand(a)),
            combine(Kind::Eq, combine(Kind::BitAnd, a.expression(), (a - 1).expression()), {}), a, 0,
            [](Integer x, Integer) { return (x & (x - 1)) == 0; });
    }

    /// The open arguments that are part of the address, or are compared with a work-item's ID.
    std::vector<Formula> extents() const {
        std::set<std::uint32_t> ids = address.scalars;
        for (const ir::Block& block : kernel.blocks)
            if (block.condition != ir::none)
                if (Inputs inputs = inputsOf(kernel, {block.condition}); inputs.variesInGroup)
                    ids.merge(inputs.scalars);
        std::vector<Formula> found;
        for (const std::uint32_t id : ids)
            if (llvm::is_contained(scalars, known[{Kind::Scalar, id}]))
                found.push_back(known[{Kind::Scalar, id}]);
        return found;
    }

    /// The buffers of integers that the address is read from.
    std::vector<ir::ObjectId> indexBuffers() const {
        std::vector<ir::ObjectId> buffers;
        for (const ir::ObjectId id : address.objects) {
            const ir::Object& object = kernel.objects[id];
            if (object.isArgument && object.space != ir::Space::Local && isIntegerType(object.elementType))
                buffers.push_back(id);
        }
        return buffers;
    }

    bool isAtomicCounter(ir::ObjectId id) const {
        return llvm::any_of(kernel.instructions, [&](const ir::Instruction& atomic) {
            return atomic.op == ir::Op::Atomic && inputsOf(kernel, {atomic.operands[0]}).objects.contains(id);
        });
    }

    ir::Expr element(ir::ObjectId id, ir::Expr index) const {
        const ir::Object& object = kernel.objects[id];
        return {.kind = Kind::Element,
                .index = id,
                .width = static_cast<std::uint8_t>(8 * object.elementBytes),
                .isSigned = !isUnsignedType(object.elementType),
                .operands = {combine(Kind::Mul, std::move(index), {.value = object.elementBytes})}};
    }

    void startsAtZero(ir::ObjectId id) {
        candidates.push_back(requirement(kernel.objects[id].name + "[0] == 0", combine(Kind::Eq, element(id, {}), {})));
    }

    void elementsWithin(ir::ObjectId id, const std::optional<Formula>& limit) {
        const std::string& name = kernel.objects[id].name;
        const ir::Expr each = element(id, {.kind = Kind::Every});
        std::vector<std::string> parts;
        ir::Expr condition{.value = 1};
        if (each.isSigned) {
            parts.push_back(name + "[_] >= 0");
            condition = combine(Kind::Le, {}, each);
        }
        if (limit) {
            parts.push_back(fmt::format("{}[_] < {}", name, text(*limit)));
            condition = combine(Kind::And, std::move(condition), combine(Kind::Lt, each, limit->expression()));
        }
        if (!parts.empty())
            candidates.push_back(requirement(llvm::join(parts, " && "), std::move(condition)));
    }

    /// The witness is the smallest launch with the defect, so the launches below it may all be sound.
    void belowWitness(const Formula& formula) {
        constexpr Integer leastOfUse = 8;
        if (const Integer value = formula.valueIn(kernel, defect.configuration); value > leastOfUse)
            atMost(formula, value - 1);
    }

    /// In bytes.
    std::optional<Formula> capacity() const {
        const std::optional<std::uint64_t>& fixed = kernel.objects[defect.object].bytes;
        const std::optional<ir::Expr>& declared = launch.buffers[defect.object].bytes;
        return fixed ? std::optional<Formula>(*fixed) : declared ? known.of(*declared) : std::nullopt;
    }

    void forBounds() {
        const std::optional<Formula> room = capacity();
        const std::uint64_t unit = unitOf(kernel, defect.object);
        const std::vector<Formula> reaches = guessSizes(kernel, known)[defect.object];
        if (llvm::is_contained(defect.configuration.nulls, defect.object))
            candidates.push_back({fmt::format("`{}` is never null", kernel.objects[defect.object].name), "",
                                  [id = defect.object](ir::Launch& changed) { changed.buffers[id].nullable = false; }});
        for (const ir::ObjectId buffer : indexBuffers()) {
            if (isAtomicCounter(buffer)) {
                startsAtZero(buffer);
                continue;
            }
            if (defect.offset < 0)
                elementsWithin(buffer, std::nullopt);
            elementsWithin(buffer, room ? room->dividedBy(unit) : std::nullopt);
            for (const Formula& scalar : scalars)
                elementsWithin(buffer, scalar);
        }
        if (defect.offset < 0)
            for (const Formula& scalar : scalars) {
                atMost(0, scalar);
                atMost(1, scalar);
            }
        for (const Formula& reach : reaches) {
            if (room)
                atMost(reach, *room);
            atMost(reach, largestInt * unit);
        }
    }

    void forRace() {
        for (const ir::ObjectId buffer : indexBuffers())
            if (isAtomicCounter(buffer))
                startsAtZero(buffer);
            else
                candidates.push_back(
                    {fmt::format("no two elements of `{}` are ever equal", kernel.objects[buffer].name),
                     fmt::format("distinct({})", kernel.objects[buffer].name),
                     [buffer](ir::Launch& changed) { changed.buffers[buffer].distinct = true; }});
        for (const std::uint32_t id : address.scalars) {
            const Formula pitch = known[{Kind::Scalar, id}];
            for (const Formula& width : scalars)
                atMost(width, pitch);
            atMost(1, pitch);
            atMost(size(Kind::LocalSize), pitch);
            atMost(size(Kind::GlobalSize), pitch);
        }
    }

    void forAnyDefect() {
        const Formula local = size(Kind::LocalSize);
        atMost(size(Kind::GlobalSize), largestInt);
        for (std::uint32_t dimension = 0; dimension < launch.dimensions; ++dimension)
            for (const Formula& scalar : extents()) {
                multipleOf(scalar, size(Kind::LocalSize, dimension));
                atMost(size(Kind::GlobalSize, dimension), scalar);
            }
        belowWitness(local);
        powerOf2(local);
        const bool isHuge = defect.configuration.global[0] > powerOfTwo(20);
        if (isHuge)
            belowWitness(size(Kind::GlobalSize));
        if (kernel.language == Language::Cuda) {
            multipleOf(local, 32);
            if (defect.unordered == ir::Unordered::OtherSubGroup)
                atMost(local, 32);
        }
        for (std::uint32_t dimension = 1; dimension < launch.dimensions; ++dimension)
            exactly(size(Kind::GlobalSize, dimension), 1);
        // With groups of one work-item, a single group would leave nothing to race.
        if (defect.property == Property::Race && defect.unordered == ir::Unordered::DifferentGroups && local != 1 &&
            !isHuge)
            exactly(size(Kind::Groups), 1);
        for (const Formula& scalar : scalars) {
            atMost(1, scalar);
            belowWitness(scalar);
            if (defect.property == Property::Bounds)
                for (const int width : {2, 4})
                    multipleOf(scalar, width);
        }
    }

    const ir::Kernel& kernel;
    const ir::Launch& launch;
    const ir::Defect& defect;
    KnownValues known;
    Inputs address;
    std::vector<Formula> scalars; ///< The open integer arguments that the defect may rest on.
    std::vector<Candidate> candidates;
};

/// The kernel with an assertion that fails just before `instruction`.
ir::Kernel withTripwire(ir::Kernel kernel, ir::ValueId instruction) {
    const ir::ValueId never = kernel.instructions.size();
    kernel.instructions.push_back({.op = ir::Op::Constant, .width = 1});
    kernel.instructions.push_back({.op = ir::Op::Assert, .operands = {never}, .site = kernel[instruction].site});
    std::vector<ir::ValueId>& around = kernel.blocks[blockOf(kernel, instruction)].instructions;
    around.insert(llvm::find(around, instruction), never + 1);
    std::vector<ir::ValueId>& entry = kernel.blocks.front().instructions;
    entry.insert(entry.begin(), never);
    return kernel;
}

bool staysReachable(Trials& trials, const ir::Launch& launch, const ir::Defect& defect) {
    const std::optional<Decision> decision = trials.run(
        withTripwire(trials.subject.kernel, defect.events.front().instruction), launch, only(Property::Assertion));
    return decision && !decision->defects.empty();
}

} // namespace

std::optional<report::Advice> findPrecondition(Trials& trials) {
    const std::vector<ir::Defect>& defects = trials.original.defects;
    if (defects.empty())
        return std::nullopt;
    PerProperty<bool> goal = trials.goal(defects.front().property);
    std::vector<ir::Configuration> witnesses;
    for (const ir::Defect& defect : defects) {
        goal[defect.property] = true;
        witnesses.push_back(defect.configuration);
    }
    // With a size missing, bounds cannot be proved under any fact.
    if (llvm::any_of(trials.original.gaps,
                     [&](const Gap& gap) { return gap.cause == Gap::Cause::NoSize && goal[gap.property]; }))
        return std::nullopt;

    std::set<std::string> tried;
    for (const Candidate& candidate : Candidates(trials.subject, defects.front()).list()) {
        if (tried.size() == trialsToProve)
            break;
        if ((candidate.holdsIn && llvm::any_of(witnesses, candidate.holdsIn)) ||
            !tried.insert(candidate.premise).second)
            continue;
        ir::Launch launch = trials.subject.launch;
        candidate.impose(launch);
        trials.allow(2);
        const std::optional<Decision> decision = trials.run(trials.subject.kernel, launch, goal);
        if (decision && isProof(*decision) && staysReachable(trials, launch, defects.front()))
            return report::Advice{.kind = report::Advice::Kind::Precondition,
                                  .text =
                                      fmt::format("if {}, {}", candidate.premise,
                                                  candidate.clause.empty() ? "do not declare it `nullable`" : "say so"),
                                  .outcome = trials.outcome(goal),
                                  .facts = candidate.clause};
        if (decision && !decision->defects.empty())
            witnesses.push_back(decision->defects.front().configuration);
    }
    return std::nullopt;
}

} // namespace gridproof::verify
