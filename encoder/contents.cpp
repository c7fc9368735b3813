// Initial contents, and the facts that hold for every index. Those are instantiated at the elements a query reads.
#include "encoder/fact_translator.h"

namespace gridproof::encoder {

solver::Symbol LaunchTerms::contents(ir::ObjectId storage, unsigned width, bool preferSigned) {
    const auto [entry, isNew] = contents_.try_emplace({storage, width});
    if (isNew) {
        entry->second = pool_.function(kernel_.objects[storage].name, Range::ofWidth(width, preferSigned));
        knowledge_.origins[entry->second] = {Origin::Place::Launch, storage, width};
    }
    return entry->second;
}

Term LaunchTerms::initial(ir::ObjectId storage, Term at, unsigned width, bool preferSigned) {
    return pool_.apply(contents(storage, width, preferSigned), {at});
}

void LaunchTerms::addContentFact(const ir::Expr& condition) {
    const auto instance = [this, &condition](Term index) {
        Translator translator(*this, index);
        const Term holds = translator.condition(condition);
        return implies((index >= 0) & translator.inside, holds & translator.defined);
    };
    firstElements_ = firstElements_ & instance(pool_.constant(0));

    const Term every = pool_.variable("_", {0, powerOfTwo(64)});
    Translator pattern(*this, every);
    const Term holds = pattern.condition(condition);
    for (std::size_t i = 0; i < pattern.elements.size(); ++i) {
        if (std::ranges::find(pattern.elements, pattern.elements[i]) != pattern.elements.begin() + i)
            continue;
        // The pattern is translated again for each use, since the launch's terms change as facts are added.
        const auto position = [this, &condition, i](Term index) {
            Translator translator(*this, index);
            translator.number(condition);
            return translator.elements[i][0];
        };
        const Term stride = factorOut(pattern.elements[i][0], every).cofactor;
        if (!stride.isConstant() || stride->value <= 0)
            continue;
        const auto indexOf = [position, stride](Term call) {
            return quotient(call[0] - position(stride.constant(0)), stride);
        };
        Lemmas lemmas{.each = [instance, indexOf](Term call) { return instance(indexOf(call)); }};

        // row[_] + gap <= row[_ + 1] orders elements at any distance, which no fixed number of instances would show.
        const Term next = Substitution(every, every + 1)(pattern.elements[i]);

        for (const Term literal : conjuncts(holds)) {
            for (const Integer sign : {1, -1}) {
                const Term gap =
                    literal.is(Kind::NonNegative) ? (next - pattern.elements[i]) * sign - literal[0] : every;
                const bool varies =
                    collect(gap, Kind::Variable) == Terms{every} && gap != every && !contains(gap, next);
                if (!gap.isConstant() && (!varies || gap->range.low < 0))
                    continue;
                lemmas.pair = [=, this, &condition](Term earlier, Term later) {
                    const Term from = indexOf(earlier), to = indexOf(later);
                    Translator first(*this, from), last(*this, to - 1);
                    first.number(condition);
                    last.number(condition);
                    const Term aligned = equal(position(from), earlier[0]) & equal(position(to), later[0]);
                    return implies(aligned & (from >= 0) & (from < to) & first.inside & last.inside,
                                   (later - earlier) * sign >=
                                       Substitution(every, from)(gap) + (to - from - 1) * gap->range.low);
                };
            }
        }
        knowledge_.addLemmas({pattern.elements[i]->symbol}, std::move(lemmas));
    }
}

void LaunchTerms::addDistinctness(ir::ObjectId object) {
    const auto bytes = static_cast<unsigned>(kernel_.objects[object].elementBytes);
    if (bytes > 8)
        return;
    const auto isElement = [this, object, bytes](Term call) {
        const Term at = call[0] - objects[object].start;
        const Term aligned = (at >= 0) & isZero(modulo(at, bytes));
        return objects[object].bytes ? aligned & (at + bytes <= objects[object].bytes) : aligned;
    };
    const bool isSigned = !kernel_.objects[object].elementType.starts_with("u");
    knowledge_.addLemmas({contents(objects[object].storage, bytes * 8, isSigned)},
                         {.pair = [isElement](Term a, Term b) {
                             return implies(isElement(a) & isElement(b) & (a[0] < b[0]), !equal(a, b));
                         }});
}

} // namespace gridproof::encoder
