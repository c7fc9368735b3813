#include "encoder/launch_terms.h"

#include "encoder/fact_translator.h"
#include "solver/presolve.h"

namespace gridproof::encoder {
namespace {

constexpr Integer largestSize = powerOfTwo(64) - 1;
constexpr int solvingRounds = 6;

bool mentionsEvery(const ir::Expr& expr) {
    return expr.kind == ir::Expr::Kind::Every || std::ranges::any_of(expr.operands, mentionsEvery);
}

bool isGiven(const ir::Launch& launch, ir::Expr::Kind size, unsigned dimension) {
    return std::ranges::any_of(launch.facts, [&](const ir::Fact& fact) {
        return fact.condition.kind == ir::Expr::Kind::Eq && fact.condition.operands[0].kind == size &&
               fact.condition.operands[0].index == dimension;
    });
}

std::string indexed(const char* name, unsigned dimension) { return name + std::to_string(dimension); }

} // namespace

LaunchTerms::LaunchTerms(const ir::Kernel& kernel, const ir::Launch& launch, unsigned subGroupLanes,
                         Knowledge& knowledge)
    : subGroupSize(subGroupLanes), kernel_(kernel), launch_(launch), knowledge_(knowledge), pool_(knowledge.pool) {
    firstElements_ = pool_.truth(true);
    declareUnknowns();
    Translator translator(*this);
    Terms conditions{facts};
    for (ir::ObjectId id = 0; id < objects.size(); ++id) {
        const ir::Buffer& buffer = launch.buffers[id];
        objects[id].bytesBefore = translator.number(buffer.bytesBefore);
        if (buffer.storage != ir::none)
            objects[id].start = translator.number(buffer.start);
        if (buffer.bytes && objects[id].bytes.isEmpty()) {
            objects[id].bytes = translator.number(*buffer.bytes);
            conditions.push_back(objects[id].bytes >= 0);
        }
    }
    for (const ir::Fact& fact : launch.facts)
        if (!mentionsEvery(fact.condition))
            conditions.push_back(translator.condition(fact.condition));
    facts = pool_.all(conditions) & translator.defined & translator.inside;
    solve();
    for (const ir::Fact& fact : launch.facts)
        if (mentionsEvery(fact.condition))
            addContentFact(fact.condition);
    for (ir::ObjectId id = 0; id < objects.size(); ++id)
        if (launch.buffers[id].distinct)
            addDistinctness(id);
    capSize();
    placeWorkItem();
}

void LaunchTerms::declareUnknowns() {
    // Equalities are solved for the newest variable, so sizes come last: they are what facts usually define.
    for (const ir::Scalar& scalar : kernel_.scalars) {
        const Range range = Range::ofWidth(scalar.width, scalar.isSigned && !scalar.isFloat);
        scalars.push_back(pool_.variable(scalar.name, range.meet({-solver::infinity, scalar.maximum})));
    }
    for (const std::string& name : launch_.lets)
        lets.push_back(pool_.variable(name, Range::ofWidth(64, true)));
    const Term zero = pool_.constant(0);
    for (ir::ObjectId id = 0; id < kernel_.objects.size(); ++id) {
        const ir::Object& object = kernel_.objects[id];
        const ir::Buffer& buffer = launch_.buffers[id];
        ObjectTerms terms{
            .bytesBefore = zero, .isNull = pool_.truth(id == ir::nullObject || buffer.isNull), .start = zero};
        terms.storage = buffer.storage == ir::none ? id : buffer.storage;
        if (object.bytes || id == ir::nullObject)
            terms.bytes = pool_.constant(object.bytes.value_or(0));
        if (buffer.nullable && !buffer.isNull)
            terms.isNull = pool_.variable(object.name + " is null", {0, 1}) > 0;
        const Integer alignment = std::max(object.alignment, buffer.alignment);
        terms.displacement = pool_.variable("&" + object.name, {0, (powerOfTwo(40) - 1) / alignment}) * alignment;
        for (unsigned d = 0; d < 3; ++d)
            terms.extents[d] = pool_.variable(object.name + indexed(".extent", d),
                                              {1, d < object.imageDimensions ? powerOfTwo(31) - 1 : 1});
        objects.push_back(terms);
    }
    Terms valid;
    for (unsigned d = 0; d < 3; ++d) {
        local[d] = pool_.variable(indexed("local_size", d), {1, powerOfTwo(32)});
        offset[d] = pool_.variable(indexed("offset", d), {0, largestSize});
        // Of the group count and the global size, the one that the host chooses is the variable.
        if (launch_.uniformGroups &&
            (kernel_.language == Language::Cuda || isGiven(launch_, ir::Expr::Kind::Groups, d))) {
            groups[d] = pool_.variable(indexed("groups", d), {1, largestSize});
            global[d] = groups[d] * local[d];
        } else {
            global[d] = pool_.variable(indexed("global_size", d), {1, largestSize});
            groups[d] = launch_.uniformGroups ? quotient(global[d], local[d]) : quotient(global[d] - 1, local[d]) + 1;
            valid.push_back(launch_.uniformGroups ? local[d] <= global[d] : pool_.truth(true));
        }
        valid.push_back(offset[d] + global[d] <= largestSize);
    }
    facts = pool_.all(valid);
}

void LaunchTerms::capSize() {
    const Term items = global[0] * global[1] * global[2];
    Context context;
    context.assume(facts);
    const Range range = context.range(items);
    const Integer most = powerOfTwo(mostWorkItemsExponent);
    sizeIsCapped = range.low <= most && range.high > most;
    if (sizeIsCapped) {
        facts = facts & (items <= most);
        solve();
    }
}

void LaunchTerms::require(Term condition) {
    facts = facts & condition;
    solve();
    placeWorkItem();
}

void LaunchTerms::solve() {
    for (int round = 0; round < solvingRounds; ++round) {
        for (unsigned d = 0; d < 3; ++d)
            if (launch_.uniformGroups && local[d].isConstant())
                facts = facts & isZero(modulo(global[d], local[d]));
        const solver::Presolved presolved = solver::presolve(facts);
        if (presolved.formula.isFalse()) {
            facts = presolved.formula;
            return;
        }
        bool defined = false;
        for (const auto& [variable, definition] : presolved.definitions) {
            // An argument may be a row length, which is easier to reason about whole.
            if (std::ranges::count(scalars, variable) != 0 && constantOf(definition) != 0 && !definition.isConstant())
                continue;
            defined = true;
            facts = facts & within(definition, variable->range);
            Substitution define(variable, definition);
            replace(define);
        }
        Context context;
        context.assume(facts & presolved.formula);
        Substitution narrow;
        bool narrowed = false;
        const Terms remainders = collect(facts, Kind::Modulo);
        for (const Term variable : collect(facts, Kind::Variable)) {
            // With n % 4 == 1, n is 4 * m + 1.
            Integer stride = 1, residue = 0;
            for (const Term part : remainders) {
                if (part[0] == variable && part[1].isConstant() && part[1]->value > stride &&
                    context.range(part).isPoint()) {
                    stride = part[1]->value;
                    residue = context.range(part).low;
                }
            }
            const Range range = (context.range(variable) - Range::of(residue)).preimage(stride);
            if (range != variable->range && !range.isEmpty()) {
                narrow.set(
                    variable,
                    pool_.variable(pool_.name(variable->symbol) + (stride > 1 ? "/" + toString(stride) : ""), range) *
                            stride +
                        residue);
                narrowed = true;
            }
        }
        replace(narrow);
        if (facts.isFalse() || (!narrowed && !defined))
            break;
    }
}

void LaunchTerms::replace(Substitution& substitution) {
    const auto apply = [&substitution](std::span<Term> terms) {
        for (Term& term : terms)
            term = term ? substitution(term) : term;
    };
    for (Triple* triple : {&global, &local, &groups, &offset})
        apply(*triple);
    apply(scalars);
    apply(lets);
    for (ObjectTerms& object : objects) {
        apply(object.extents);
        for (Term* term : {&object.bytes, &object.bytesBefore, &object.isNull, &object.start})
            apply({term, 1});
    }
    facts = substitution(facts);
    firstElements_ = substitution(firstElements_);
}

void LaunchTerms::placeWorkItem() {
    Context context;
    context.assume(facts);
    const auto below = [&context](Term size) { return Range{0, std::max<Integer>(context.range(size).high - 1, 0)}; };
    Terms valid, exact;
    for (unsigned d = 0; d < 3; ++d) {
        item.group[d] = pool_.variable(indexed("group", d), below(groups[d]), GroupTag);
        item.local[d] = pool_.variable(indexed("local", d), below(local[d]), LocalTag);
        const Term product = item.group[d] * local[d], exists = item.group[d] < groups[d];
        groupStart[d] = local[d].isConstant() || product.isConstant()
                            ? product
                            : pool_.variable(indexed("start", d), below(global[d]), GroupTag);
        valid.push_back((item.local[d] < local[d]) & (groupStart[d] + item.local[d] < global[d]));
        if (launch_.uniformGroups)
            valid.push_back(groupStart[d] + local[d] <= global[d]);
        if (launch_.uniformGroups && groups[d] * local[d] != global[d])
            exact.push_back(isZero(modulo(global[d], local[d])));
        if (groupStart[d] != product)
            knowledge_.attach(item.group[d], exact.emplace_back(equal(groupStart[d], product) & exists));
    }
    itemIsValid = pool_.all(valid);
    detail = pool_.all(exact) & firstElements_;
}

Term LaunchTerms::withGroupStart(Term value) const {
    for (unsigned d = 0; d < 3 && (value->tags & GroupTag) != 0; ++d) {
        if (local[d].isConstant() || item.group[d].isConstant())
            continue;
        const auto [cofactor, rest] = factorOut(value, item.group[d]);
        const Term multiple = cofactor == local[d] ? pool_.constant(1) : quotient(cofactor, local[d]);
        if (!cofactor.isConstant() && multiple * local[d] == cofactor)
            value = rest + multiple * groupStart[d];
    }
    return value;
}

Term LaunchTerms::query(ir::Query what, unsigned d) const {
    switch (what) {
    case ir::Query::GlobalId: return groupStart[d] + item.local[d] + offset[d];
    case ir::Query::LocalId: return item.local[d];
    case ir::Query::GroupId: return item.group[d];
    case ir::Query::GlobalSize: return global[d];
    case ir::Query::Groups: return groups[d];
    case ir::Query::GlobalOffset: return offset[d];
    case ir::Query::LocalSize:
        if (launch_.uniformGroups || modulo(global[d], local[d]).isConstant(0))
            return local[d];
        return minimum(local[d], global[d] - groupStart[d]);
    case ir::Query::EnqueuedLocalSize: return local[d];
    case ir::Query::Dimensions: return pool_.constant(launch_.dimensions);
    case ir::Query::SubGroupSize: return pool_.constant(subGroupSize);
    case ir::Query::SharedBytes: break;
    }
    const Term shared = kernel_.dynamicShared == ir::none ? Term() : objects[kernel_.dynamicShared].bytes;
    return shared ? shared : knowledge_.opaque("shared_bytes", {}, Range::ofWidth(32, false));
}

Term LaunchTerms::groupSize() const {
    return query(ir::Query::LocalSize, 0) * query(ir::Query::LocalSize, 1) * query(ir::Query::LocalSize, 2);
}

Term LaunchTerms::linearId() const {
    return item.local[0] +
           query(ir::Query::LocalSize, 0) * (item.local[1] + query(ir::Query::LocalSize, 1) * item.local[2]);
}

Substitution LaunchTerms::asWorkItem(Term linear) const {
    Substitution substitution;
    unsigned last = 2;
    while (last > 0 && item.local[last].isConstant())
        --last;
    for (unsigned d = 0; d <= last; ++d) {
        const Term size = query(ir::Query::LocalSize, d);
        substitution.set(item.local[d], d == last ? linear : modulo(linear, size));
        linear = quotient(linear, size);
    }
    return substitution;
}

} // namespace gridproof::encoder
