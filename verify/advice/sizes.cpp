#include "verify/advice/sizes.h"

#include "report/wording.h"
#include "verify/advice/reach.h"
#include "verify/explain/dependence.h"
#include "verify/explain/patterns.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/ADT/STLExtras.h>

#include <bit>

namespace gridproof::verify {
namespace {

using Kind = ir::Expr::Kind;

constexpr unsigned trialsToProve = 4, trialsToTighten = 3;

/// Below this, the sum of two indices still fits an `int`.
constexpr Integer moderateSize = powerOfTwo(30);

struct Need {
    std::vector<Formula> guesses; ///< In bytes. The first is on trial.
    bool isTight = false;         ///< One unit less has been seen to fail.
};

class SizeSearch {
public:
    explicit SizeSearch(Trials& trials)
        : trials(trials), kernel(trials.subject.kernel), launch(trials.subject.launch), known(kernel, launch) {}

    std::map<ir::ObjectId, report::Advice> run(SourceTexts& sources) {
        if (!collectObjects(sources))
            return {};
        trials.allow(trialsToProve);
        if (!prove())
            return {};
        trials.allow(trialsToTighten);
        tighten();
        std::map<ir::ObjectId, report::Advice> advice;
        for (const auto& [object, need] : needs)
            advice[object] = describe(object, need);
        return advice;
    }

private:
    void want(ir::ObjectId object) {
        if (needs.try_emplace(object).second)
            asReported.push_back(object);
    }

    /// False if no size could give a proof of bounds.
    bool collectObjects(SourceTexts& sources) {
        const Decision& original = trials.original;
        std::vector<const ir::Defect*> overruns;
        for (const ir::Defect& defect : original.defects) {
            if (defect.property != Property::Bounds)
                continue;
            const Pattern pattern = classify(kernel, defect, sources);
            const bool isDeclared = kernel.objects[defect.object].bytes || launch.buffers[defect.object].bytes;
            if (isDeclared &&
                (!llvm::is_contained({Pattern::UndersizedBuffer, Pattern::ArrayOverrun, Pattern::OffByOne}, pattern) ||
                 !kernel.objects[defect.object].contents.empty()))
                return false;
            overruns.push_back(&defect);
            want(defect.object);
        }
        for (const Gap& gap : original.gaps) {
            if (gap.property != Property::Bounds)
                continue;
            if (gap.cause == Gap::Cause::Unmodelled)
                return false;
            if (gap.cause == Gap::Cause::NoSize && gap.object != ir::none)
                want(gap.object);
        }
        if (needs.empty())
            return false;

        const bool allSized =
            llvm::none_of(original.gaps, [](const Gap& gap) { return gap.cause == Gap::Cause::NoSize; });
        goal = allSized ? trials.goal(Property::Bounds) : only(Property::Bounds);
        if (hasIntricateAddress())
            return false;
        std::map<ir::ObjectId, std::vector<Formula>> guesses = guessSizes(kernel, known);
        for (auto& [object, need] : needs) {
            need.guesses = std::move(guesses[object]);
            if (kernel.objects[object].bytes)
                std::erase_if(need.guesses, [](const Formula& guess) { return !guess.constant(); });
            std::erase_if(need.guesses, [](const Formula& guess) { return guess.constant().value_or(1) < 1; });
        }
        return llvm::all_of(overruns, [&](const ir::Defect* defect) { return learnFrom(*defect); });
    }

    bool hasIntricateAddress() const {
        for (ir::ValueId id = 0; id < kernel.instructions.size(); ++id)
            if ((kernel[id].op == ir::Op::Access || kernel[id].op == ir::Op::Atomic) &&
                known.countOpen(addressInputs(kernel, id).scalars) > mostOpenArguments)
                return true;
        return false;
    }

    /// The object's own unit, unless a byte offset is part of the size.
    Integer unitFor(ir::ObjectId object, const Formula& bytes) const {
        const Integer unit = unitOf(kernel, object);
        return bytes.dividedBy(unit).value_or(0) * unit == bytes ? unit : 1;
    }

    Formula inUnits(ir::ObjectId object, const Formula& bytes) const {
        return *bytes.dividedBy(unitFor(object, bytes));
    }

    /// Whether some number is enough: only then is it worth trying larger and larger ones.
    bool hasFixedReach(const ir::Defect& defect) const {
        std::set<std::uint32_t> scalars = inputsOf(kernel, defect).scalars;
        std::erase_if(scalars, [&](std::uint32_t id) { return kernel.scalars[id].isFloat; });
        return known[{Kind::GlobalSize, 0}].constant() && known.countOpen(scalars) == 0;
    }

    /// Leaves out the launches whose indices may overflow.
    void limitToModerateSizes() {
        for (std::uint32_t dimension = 0; dimension < launch.dimensions; ++dimension)
            moderate.push_back(known[{Kind::GlobalSize, dimension}]);
        for (const auto& [object, need] : needs)
            if (!need.guesses.empty() && !llvm::is_contained(moderate, inUnits(object, need.guesses.front())))
                moderate.push_back(inUnits(object, need.guesses.front()));
        std::erase_if(moderate, [](const Formula& size) { return size.constant().has_value(); });
        for (const Formula& size : moderate)
            for (const auto& [product, coefficient] : size.terms())
                for (const Unknown unknown : product)
                    if (unknown.kind == Kind::Scalar && kernel.scalars[unknown.index].isSigned)
                        positive.insert(unknown);
        const std::vector<Formula> all = moderate;
        std::erase_if(moderate, [&](const Formula& size) {
            return llvm::any_of(all, [&](const Formula& other) { return other != size && other.covers(size); });
        });
    }

    /// Changes the next trial so that it does not have this defect. False if it cannot.
    bool learnFrom(const ir::Defect& defect) {
        if (defect.property != Property::Bounds) {
            goal = only(Property::Bounds);
            return true;
        }
        const Integer unit = unitOf(kernel, defect.object);
        const Integer reach = Integer{defect.events.front().offset} + defect.events.front().bytes;
        const bool looksWrapped = defect.offset < 0 || reach > moderateSize * unit;
        if (looksWrapped && !limited) {
            limitToModerateSizes();
            limited = !moderate.empty();
            return limited;
        }
        if (looksWrapped)
            return trialsRun == 0;
        const auto need = needs.find(defect.object);
        if (need == needs.end())
            return false;
        std::vector<Formula>& guesses = need->second.guesses;
        const auto valueOf = [&](const Formula& guess) { return guess.valueIn(kernel, defect.configuration); };
        std::erase_if(guesses, [&](const Formula& guess) { return valueOf(guess) < reach; });
        if (const std::uint64_t units = ceilDivide(reach, unit); guesses.empty() && hasFixedReach(defect))
            guesses.emplace_back(unit * (trialsRun == 0 ? units : std::bit_ceil(units)));
        need->second.isTight =
            !guesses.empty() && valueOf(guesses.front()) - unitFor(defect.object, guesses.front()) < reach;
        return true;
    }

    /// With each object of `shrunk` one unit smaller than its guess.
    std::optional<Decision> attempt(const PerProperty<bool>& properties, const std::set<ir::ObjectId>& shrunk = {}) {
        ir::Kernel changedKernel = kernel;
        ir::Launch changedLaunch = launch;
        for (const auto& [object, need] : needs) {
            const Formula& guess = need.guesses.front();
            const Formula bytes = shrunk.contains(object) ? guess - unitFor(object, guess) : guess;
            if (kernel.objects[object].bytes)
                changedKernel.objects[object].bytes = *bytes.constant();
            else
                changedLaunch.buffers[object].bytes = bytes.expression();
        }
        for (const Formula& size : moderate)
            changedLaunch.facts.push_back({combine(Kind::Le, size.expression(), {.value = moderateSize})});
        for (const Unknown unknown : positive)
            changedLaunch.facts.push_back({combine(Kind::Le, {.value = 1}, Formula(unknown).expression())});
        ++trialsRun;
        // An object with no size is a gap, which must not end the trial early.
        return trials.run(changedKernel, changedLaunch, properties, unsized.empty() && shrunk.size() <= 1);
    }

    bool holdsForSizedObjects(const Decision& decision) const {
        if (unsized.empty())
            return isProof(decision);
        return decision.defects.empty() && !decision.gaps.empty() && llvm::all_of(decision.gaps, [&](const Gap& gap) {
                   return gap.cause == Gap::Cause::NoSize && unsized.contains(gap.object);
               });
    }

    bool prove() {
        while (true) {
            for (const auto& [object, need] : needs)
                if (need.guesses.empty())
                    unsized.insert(object);
            std::erase_if(needs, [&](const auto& entry) { return unsized.contains(entry.first); });
            const auto isOverrun = [&](ir::ObjectId id) {
                return kernel.objects[id].bytes || launch.buffers[id].bytes;
            };
            if (needs.empty() || llvm::any_of(unsized, isOverrun))
                return false;
            const std::optional<Decision> decision = attempt(goal);
            if (!decision)
                return false;
            if (holdsForSizedObjects(*decision))
                return true;
            if (decision->defects.empty() || !learnFrom(decision->defects.front()))
                return false;
        }
    }

    void tighten() {
        std::set<ir::ObjectId> open;
        for (const auto& [object, need] : needs)
            if (!need.isTight)
                open.insert(object);
        while (!open.empty()) {
            const std::optional<Decision> decision = attempt(only(Property::Bounds), open);
            const std::size_t before = open.size();
            for (const ir::Defect& defect : decision ? decision->defects : std::vector<ir::Defect>{})
                if (open.erase(defect.object) != 0)
                    needs[defect.object].isTight = true;
            if (open.size() == before)
                return;
        }
    }

    report::Advice describe(ir::ObjectId id, const Need& need) const {
        const ir::Object& object = kernel.objects[id];
        const Formula size = inUnits(id, need.guesses.front());
        const std::string formula = size.text(kernel, launch);
        const bool isShared = id == kernel.dynamicShared;
        const bool inBytes = isShared || unitFor(id, need.guesses.front()) != unitOf(kernel, id);
        const char* unit = inBytes ? "byte" : "element";
        const std::string amount =
            size.constant() ? report::plural(*size.constant(), unit) : fmt::format("`{}` {}s", formula, unit);
        report::Advice advice{.kind = report::Advice::Kind::Size};
        advice.text = fmt::format(fmt::runtime(need.isTight ? "{} needs at least {}" : "{} is large enough with {}"),
                                  isShared ? "dynamic shared memory" : '`' + object.name + '`', amount);
        if (!object.bytes)
            advice.facts = isShared ? fmt::format("shared-bytes({})", formula)
                                    : fmt::format("buffer{}({}, {})", inBytes ? "-bytes" : "", object.name, formula);

        std::vector<std::string> conditions;
        conditions.reserve(positive.size() + moderate.size());
        for (const Unknown unknown : positive)
            conditions.push_back(Formula(unknown).text(kernel, launch) + " >= 1");
        for (const Formula& limitedSize : moderate)
            conditions.push_back(limitedSize.text(kernel, launch) + " <= 1 << 30");
        if (!conditions.empty()) {
            advice.text += ", in launches too small for an index to overflow";
            if (id == *llvm::find_if(asReported, [&](ir::ObjectId other) { return needs.contains(other); }))
                advice.facts += fmt::format(" requires({})", fmt::join(conditions, " && "));
        }
        advice.outcome = unsized.empty() ? trials.outcome(goal) : "with this, every access to it is in bounds";
        if (needs.size() > 1)
            advice.outcome.replace(0, std::string_view("with this").size(), "with all the suggested sizes");
        return advice;
    }

    Trials& trials;
    const ir::Kernel& kernel;
    const ir::Launch& launch;
    KnownValues known;
    PerProperty<bool> goal;
    std::map<ir::ObjectId, Need> needs;
    std::vector<ir::ObjectId> asReported; ///< The first one carries the conditions of all.
    std::set<ir::ObjectId> unsized;       ///< Those for which no guess is left.
    bool limited = false;
    std::vector<Formula> moderate;
    std::set<Unknown> positive;
    unsigned trialsRun = 0;
};

} // namespace

std::map<ir::ObjectId, report::Advice> findSizes(Trials& trials, SourceTexts& sources) {
    return SizeSearch(trials).run(sources);
}

} // namespace gridproof::verify
