#include "verify/explain/patterns.h"

#include "report/wording.h"
#include "verify/explain/dependence.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

namespace gridproof::verify {
namespace {

struct Wording {
    std::string_view name, meaning;
};

/// In the order of Pattern.
constexpr std::array<Wording, static_cast<std::size_t>(Pattern::FailedAssertion) + 1> wordings{{
    {"lost update", "each {item} reads this value, changes it and writes it back without an atomic, so one can "
                    "overwrite the update of another"},
    {"shared variable", "`{object}` is {local} memory: the whole {group} has one copy, into which each {item} stores "
                        "a value of its own"},
    {"unguarded write", "more than one {item} runs this store, and they all write to the same place"},
    {"index collision", "different {item}s compute the same index, so one overwrites what the other stored"},
    {"ID overflow", "a launch this large has IDs that do not fit in 32 bits, so an index wraps around and two {item}s "
                    "get the same one"},
    {"aliased arguments", "the two accesses go through different arguments, but here those are one buffer"},
    {"overlapping writes", "two stores reach the same bytes, and timing decides which value stays"},
    {"missing barrier", "{item}s do not run in step, so either access may happen first"},
    {"wrong fence", "a barrier orders only the kinds of memory that its flags name"},
    {"barrier taken for grid sync", "a barrier holds back the {item}s of one {group} only; nothing short of a second "
                                    "launch makes one {group} wait for another"},
    {"race between groups", "{group}s run in any order, or all at once, so either access may happen first"},
    {"sync too narrow", "a {subGroup} barrier orders only the {item}s that take part in it"},
    {"atomic scope too narrow", "atomics exclude each other only if their scopes take in both {item}s"},
    {"early return", "a {item} that has returned is not waited for, so no later barrier orders what it did"},
    {"unfinished copy", "an asynchronous copy may touch its memory at any time until `wait_group_events` returns"},
    {"null pointer", "the pointer is null in this launch, and nothing tests it before the access"},
    {"outside the image", "these coordinates are not clamped, so they must lie inside the image"},
    {"undefined index", "the index rests on a value that is undefined or was never initialised"},
    {"unchecked index", "the index depends on data in memory, and nothing keeps it inside `{object}`"},
    {"index overflow", "the index has grown too large for its type, or gone below zero, and wrapped around"},
    {"negative index", "the index can be negative, and nothing rules that out before the access"},
    {"off by one", "a comparison on the way here lets the index equal its limit, one past the last element"},
    {"undersized buffer", "the launch reaches further than the size of `{object}`: either it is too small or the "
                          "access lacks a guard"},
    {"array overrun", "the size of `{object}` is fixed in the source, and this launch reaches past it"},
    {"early return", "every {item} of a {group} must reach a barrier if any does, but some return before this one"},
    {"uneven loop", "every {item} of a {group} must reach a barrier equally often, but they leave the loop around "
                    "this one in different iterations"},
    {"conditional barrier", "the {item}s that synchronise must all reach the very same call, but this one depends on "
                            "a condition that differs between them"},
    {"mismatched arguments", "the {item}s that meet at this call must all pass it the same arguments"},
    {"failed assertion", "the asserted condition is false in this run"},
}};

bool isAtomic(const ir::Event& event) {
    return event.access == ir::AccessKind::AtomicRead || event.access == ir::AccessKind::AtomicWrite;
}

bool isPlainWrite(const ir::Event& event) { return event.access == ir::AccessKind::Write; }

bool inSameIterations(const ir::Event& a, const ir::Event& b) {
    return std::ranges::equal(a.iterations, b.iterations, [](const ir::Iteration& x, const ir::Iteration& y) {
        return x.loop == y.loop && x.number == y.number;
    });
}

std::optional<Pattern> classifyByStatement(const ir::Kernel& kernel, const ir::Defect& defect, SourceTexts& sources) {
    const ir::Event &first = defect.events[0], &second = defect.events[1];
    const ir::Object& object = kernel.objects[defect.object];
    const bool inOneGroup = first.workItem.group == second.workItem.group;
    // In one group, two rounds of a loop are more likely to lack a barrier between them than to collide.
    const bool atOnce = !inOneGroup || inSameIterations(first, second);
    const auto updates = [&](const ir::Event& event) {
        const std::optional<Place> place = placeOf(kernel, event.site, sources);
        return event.access == ir::AccessKind::AtomicWrite || (place && place->syntax->updateAt(place->token));
    };
    if (atOnce && updates(first) && updates(second))
        return Pattern::LostUpdate;
    if (!atOnce || first.instruction != second.instruction)
        return std::nullopt;
    const Inputs address = addressInputs(kernel, first.instruction);
    if (address.variesInGroup || !address.objects.empty() || (!inOneGroup && !address.queries.empty()))
        return Pattern::IndexCollision;
    const bool isVariable = object.space == ir::Space::Local && object.bytes == object.elementBytes;
    return isVariable && !defect.sameValue ? Pattern::SharedVariable : Pattern::UnguardedWrite;
}

Pattern classifyRace(const ir::Kernel& kernel, const ir::Defect& defect, SourceTexts& sources) {
    using ir::Unordered;
    if (defect.unordered == Unordered::AsyncCopy)
        return Pattern::UnfinishedCopy;
    if (llvm::all_of(defect.events, isAtomic))
        return Pattern::NarrowScope;
    const auto argumentOf = [&](const ir::Event& event) {
        const ir::Instruction& object = kernel[kernel[event.instruction].operands.front()];
        return object.op == ir::Op::Object ? object.immediate : defect.object;
    };
    if (argumentOf(defect.events[0]) != argumentOf(defect.events[1]))
        return Pattern::AliasedArguments;
    const auto hasHugeId = [&](const ir::Event& event) {
        const ir::Configuration& launch = defect.configuration;
        return llvm::any_of(std::array{0, 1, 2}, [&](int d) {
            return Integer{event.workItem.group[d]} * launch.local[d] + event.workItem.local[d] >= powerOfTwo(31);
        });
    };
    if (llvm::any_of(defect.events, hasHugeId))
        return Pattern::IdOverflow;
    const bool spansBarrier = defect.events[0].barrierCount != defect.events[1].barrierCount;
    if (!spansBarrier)
        if (const std::optional<Pattern> pattern = classifyByStatement(kernel, defect, sources))
            return *pattern;
    switch (defect.unordered) {
    case Unordered::DifferentGroups: return spansBarrier ? Pattern::BarrierAsGridSync : Pattern::BetweenGroups;
    case Unordered::WrongFence: return Pattern::WrongFence;
    case Unordered::OtherSubGroup: return Pattern::BetweenSubGroups;
    case Unordered::NarrowScope: return Pattern::NarrowScope;
    case Unordered::Exited: return Pattern::ExitBeforeBarrier;
    default:
        return llvm::all_of(defect.events, isPlainWrite) && inSameIterations(defect.events[0], defect.events[1])
                   ? Pattern::OverlappingWrites
                   : Pattern::MissingBarrier;
    }
}

/// Whether an inclusive comparison before the access is about a name in its subscript.
bool looksOffByOne(const Place& place) {
    const Syntax& syntax = *place.syntax;
    const std::optional<TokenRange> subscript = syntax.subscriptOf(place.expression());
    return subscript && llvm::any_of(inclusiveComparisons(place), [&](TokenIndex sign) {
               return syntax.isName(sign - 1) && syntax.text(*subscript) == syntax[sign - 1];
           });
}

Pattern classifyBounds(const ir::Kernel& kernel, const ir::Defect& defect, SourceTexts& sources) {
    // Further out than this, an index of 32 bits has almost surely wrapped.
    constexpr std::int64_t wrapped = std::int64_t{1} << 30;
    const ir::Object& object = kernel.objects[defect.object];
    const ir::Event& event = defect.events.front();
    if (defect.object == ir::nullObject || llvm::is_contained(defect.configuration.nulls, defect.object))
        return Pattern::NullPointer;
    if (object.space == ir::Space::Image)
        return Pattern::OutsideImage;
    if (defect.readsUninitialised || !defect.undefinedValues.empty())
        return Pattern::UndefinedIndex;
    if (!addressInputs(kernel, event.instruction).objects.empty())
        return Pattern::UncheckedIndex;
    const std::int64_t index = defect.offset / std::max<std::int64_t>(object.elementBytes, 1);
    if (index <= -wrapped || index >= 4 * wrapped - 1024)
        return Pattern::IndexOverflow;
    if (defect.offset < 0)
        return Pattern::NegativeIndex;
    if (const std::optional<Place> place = placeOf(kernel, event.site, sources); place && looksOffByOne(*place))
        return Pattern::OffByOne;
    return object.bytes ? Pattern::ArrayOverrun : Pattern::UndersizedBuffer;
}

bool returnsFrom(const Syntax& syntax, const Statement& statement) {
    return statement.kind == Statement::Kind::If && syntax.find(statement.range, "return");
}

Pattern classifyDivergence(const ir::Kernel& kernel, const ir::Defect& defect, SourceTexts& sources) {
    const ir::Event &waiting = defect.events[0], &other = defect.events[1];
    if (waiting.instruction == other.instruction)
        return inSameIterations(waiting, other) ? Pattern::MismatchedArguments : Pattern::UnevenLoop;
    const std::optional<Parting> parting = partingBefore(kernel, waiting.instruction);
    if (!parting)
        return Pattern::ConditionalBarrier;
    if (parting->leavesLoop)
        return Pattern::UnevenLoop;
    const std::optional<Place> branch = placeOf(kernel, kernel.blocks[parting->block].site, sources);
    const std::vector<Statement> around = branch ? branch->syntax->enclosing(branch->token) : std::vector<Statement>{};
    const bool returns = !around.empty() && returnsFrom(*branch->syntax, around.back());
    return returns && other.instruction == ir::none ? Pattern::EarlyReturn : Pattern::ConditionalBarrier;
}

} // namespace

std::string_view name(Pattern pattern) { return wordings[static_cast<std::size_t>(pattern)].name; }

Pattern classify(const ir::Kernel& kernel, const ir::Defect& defect, SourceTexts& sources) {
    switch (defect.property) {
    case Property::Race: return classifyRace(kernel, defect, sources);
    case Property::Bounds: return classifyBounds(kernel, defect, sources);
    case Property::Divergence: return classifyDivergence(kernel, defect, sources);
    default: return Pattern::FailedAssertion;
    }
}

std::string explainPattern(Pattern pattern, const ir::Kernel& kernel, const ir::Defect& defect) {
    const report::Words& words = report::words(kernel.language);
    return fmt::format(fmt::runtime(wordings[static_cast<std::size_t>(pattern)].meaning), fmt::arg("item", words.item),
                       fmt::arg("group", words.group), fmt::arg("subGroup", words.subGroup),
                       fmt::arg("local", words.localSpace),
                       fmt::arg("object", defect.object == ir::none ? "" : kernel.objects[defect.object].name));
}

std::optional<Place> placeOf(const Position& position, SourceTexts& sources) {
    const Syntax& syntax = sources[position.file];
    const std::optional<TokenIndex> token = syntax.tokenAt(position);
    return token ? std::optional(Place{&syntax, *token}) : std::nullopt;
}

std::optional<Place> placeOf(const ir::Kernel& kernel, ir::SiteId site, SourceTexts& sources) {
    return site == ir::none ? std::nullopt : placeOf(kernel.sites[site].position, sources);
}

std::optional<Place> declarationOf(const ir::Kernel& kernel, ir::ObjectId id, SourceTexts& sources) {
    const ir::Object& object = kernel.objects[id];
    // Line tables do not say where a variable in local memory or at program scope is declared.
    const std::optional<Place> start = placeOf(
        object.declaration.line != 0 ? Position{object.declaration.file, object.declaration.line} : kernel.position,
        sources);
    if (!start)
        return std::nullopt;
    const Syntax& syntax = *start->syntax;
    for (const TokenIndex from : {start->token, TokenIndex{0}}) {
        const std::optional<TokenIndex> token = syntax.find({from, ~TokenIndex{0}}, object.name);
        if (token && (syntax.isName(*token - 1) || syntax[*token - 1] == ","))
            return Place{&syntax, *token};
    }
    return std::nullopt;
}

std::vector<TokenIndex> inclusiveComparisons(const Place& place) {
    const Syntax& syntax = *place.syntax;
    std::vector<TokenIndex> signs;
    const auto collect = [&](TokenRange header, std::string_view sign) {
        for (TokenIndex token = header.first; token <= header.last; ++token)
            if (syntax[token] == sign)
                signs.push_back(token);
    };
    for (const Statement& statement : syntax.enclosing(place.token)) {
        if (statement.header)
            collect(*statement.header, "<=");
        for (const Statement& child : syntax.children(statement))
            if (child.range.last < place.token && returnsFrom(syntax, child))
                collect(*child.header, ">");
    }
    std::ranges::reverse(signs);
    return signs;
}

} // namespace gridproof::verify
