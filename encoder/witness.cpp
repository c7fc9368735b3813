// From a model to a witness that replay can run.
#include "encoder/encoding.h"

namespace gridproof::encoder {
namespace {

constexpr std::size_t mostShrunkValues = 6;

/// Small for numbers near 0, and smaller for a number than for its negation.
Term nearness(Term value) { return value->range.low >= 0 ? value : choose(value >= 0, value * 2, value * -2 + 1); }

} // namespace

Terms Encoding::objectives(const Obligation& obligation) const {
    solver::TermSet present;
    walk(obligation.formula & obligation.detail, present, [](Term) { return true; });
    Terms found;
    const auto add = [&](Term term) {
        if (term && !term.isConstant() && (!term.is(Kind::Variable) || present.contains(term)))
            found.push_back(nearness(term));
    };
    for (unsigned d = 3; d-- > 0;) {
        add(launch.uniformGroups && terms.local[d].isConstant() ? terms.groups[d] : terms.global[d]);
        add(terms.local[d]);
    }
    std::ranges::for_each(terms.lets, add);
    for (std::size_t i = 0; i < terms.scalars.size(); ++i)
        if (!kernel.scalars[i].isFloat)
            add(terms.scalars[i]);
    // The solver does not see what a float does. If a small one has shown nothing, the largest allowed may.
    for (std::size_t i = 0; i < terms.scalars.size(); ++i)
        if (const Integer sign = powerOfTwo(kernel.scalars[i].width - 1);
            kernel.scalars[i].isFloat && settings.precision == Precision::Inferring && !terms.scalars[i].isConstant())
            found.push_back(-modulo(terms.scalars[i], sign) + sign);
    for (const ObjectTerms& object : terms.objects)
        std::ranges::for_each(object.extents, add);
    for (const Obligation::Suspect& suspect : obligation.suspects) {
        for (unsigned d = 3; d-- > 0;) {
            add(suspect.workItem.group[d]);
            add(suspect.workItem.local[d]);
        }
    }
    for (const Term variable : collect(obligation.formula, Kind::Variable))
        if ((variable->tags & IterationTag) != 0)
            add(variable);
    std::size_t values = 0;
    for (const Term call : collect(obligation.formula, Kind::Apply))
        if (knowledge.origins.contains(call->symbol) && values++ < mostShrunkValues)
            add(call);
    return found;
}

ir::Witness Encoding::witness(const Obligation& obligation, const solver::Model& model) const {
    const auto bits = [&model](Term term, unsigned width = 64) {
        return static_cast<std::uint64_t>(wrapTo(model[term], width, false));
    };
    const auto extent = [&bits](std::span<const Term> triple) {
        return ir::Extent{bits(triple[0]), bits(triple[1]), bits(triple[2])};
    };

    ir::Witness witness{.property = obligation.property};
    ir::Configuration& configuration = witness.configuration;
    configuration = {extent(terms.global), extent(terms.local), extent(terms.offset), terms.subGroupSize};
    for (std::size_t i = 0; i < terms.scalars.size(); ++i)
        configuration.scalars.push_back(bits(terms.scalars[i], kernel.scalars[i].width));
    for (const Term let : terms.lets)
        configuration.lets.push_back(static_cast<std::int64_t>(model[let]));
    for (ir::ObjectId id = ir::unknownObject + 1; id < terms.objects.size(); ++id) {
        const ObjectTerms& object = terms.objects[id];
        if (model[object.isNull] != 0)
            configuration.nulls.push_back(id);
        if (kernel.objects[id].imageDimensions != 0)
            configuration.imageExtents[id] = extent(object.extents);
        if (bits(object.displacement) != 0)
            configuration.displacements[id] = bits(object.displacement);
    }
    for (const Obligation::Suspect& suspect : obligation.suspects)
        witness.suspects.push_back(
            {{extent(suspect.workItem.group), extent(suspect.workItem.local)}, suspect.instruction});

    // What a later interval finds is only a hint at the initial contents, so it comes last.
    std::vector<ir::Cell> later;
    for (const Term call : collect(obligation.formula, Kind::Apply)) {
        const auto found = knowledge.origins.find(call->symbol);
        if (found == knowledge.origins.end())
            continue;
        const Origin& origin = found->second;
        const std::span<const Term> arguments = call->operands;
        if (origin.place == Origin::Place::Result) {
            witness.choices.push_back(
                {origin.instruction, {extent(arguments), extent(arguments.subspan(3))}, bits(call, origin.width)});
            continue;
        }
        ir::Cell cell{origin.object, static_cast<std::int64_t>(bits(call[0])),
                      static_cast<std::uint8_t>(origin.width / 8), bits(call, origin.width)};
        if (origin.place != Origin::Place::Launch && kernel.objects[origin.object].space <= ir::Space::Local)
            cell.owner.group = extent(arguments.subspan(1));
        if (origin.place == Origin::Place::Item && kernel.objects[origin.object].space == ir::Space::Private)
            cell.owner.local = extent(arguments.subspan(4));
        (origin.place == Origin::Place::Launch ? witness.cells : later).push_back(cell);
    }
    witness.cells.insert(witness.cells.end(), later.begin(), later.end());
    return witness;
}

} // namespace gridproof::encoder
