#include "verify/advice/changes.h"

#include "verify/explain/dependence.h"
#include "verify/explain/findings.h"
#include "verify/explain/patterns.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace gridproof::verify {
namespace {

using StatementKind = Statement::Kind;

struct AtomicName {
    std::string_view operation, openCl, cuda;
};

constexpr std::array<AtomicName, 7> atomicNames{{{"+", "add", "Add"},
                                                 {"-", "sub", "Sub"},
                                                 {"|", "or", "Or"},
                                                 {"&", "and", "And"},
                                                 {"^", "xor", "Xor"},
                                                 {"min", "min", "Min"},
                                                 {"max", "max", "Max"}}};

class Proposer {
public:
    Proposer(const Subject& subject, const ir::Kernel& kernel, const ir::Defect& defect, SourceTexts& sources)
        : subject(subject), kernel(kernel), defect(defect), sources(sources), syntax(sources.main()),
          isCuda(kernel.language == Language::Cuda) {}

    std::vector<Change> propose() && {
        switch (classify(kernel, defect, sources)) {
        case Pattern::LostUpdate:
            useAtomics();
            addBarrier();
            break;
        case Pattern::SharedVariable: makePrivate(); break;
        case Pattern::UnguardedWrite: electWriter(); break;
        case Pattern::WrongFence: addFence(); break;
        case Pattern::NarrowScope: widenScope(); break;
        case Pattern::BetweenSubGroups:
        case Pattern::OverlappingWrites:
        case Pattern::MissingBarrier:
            addBarrier();
            useAtomics();
            break;
        case Pattern::BetweenGroups: useAtomics(); break;
        case Pattern::OffByOne: excludeLimit(); break;
        case Pattern::UncheckedIndex: guardAccess(true); break;
        case Pattern::NegativeIndex:
        case Pattern::UndersizedBuffer:
        case Pattern::ArrayOverrun:
            excludeLimit();
            guardAccess(false);
            break;
        case Pattern::ConditionalBarrier: hoistBarrier(); break;
        default: break;
        }
        return std::move(changes);
    }

private:
    std::optional<TokenIndex> tokenAt(const Position& position) const {
        return position.file == syntax.file().path() ? syntax.tokenAt(position) : std::nullopt;
    }

    std::optional<TokenIndex> tokenOf(ir::SiteId site) const {
        return site == ir::none ? std::nullopt : tokenAt(kernel.sites[site].position);
    }

    unsigned lineOf(TokenIndex token) const { return syntax.file().lineOf(syntax.beginOf(token)); }

    std::string indentOf(TokenIndex token) const {
        const std::string_view line = syntax.file().line(lineOf(token));
        return std::string(line.substr(0, line.find_first_not_of(" \t")));
    }

    /// A break to a line that is indented like that of `token`.
    std::string breakAt(TokenIndex token) const { return lineBreak + indentOf(token); }

    Replacement replace(TokenRange range, std::string text) const {
        return {syntax.beginOf(range.first), syntax.endOf(range.last), std::move(text)};
    }

    Replacement insertBefore(TokenIndex token, std::string text) const {
        return {syntax.beginOf(token), syntax.beginOf(token), std::move(text)};
    }

    Replacement insertAfter(TokenIndex token, std::string text) const {
        return {syntax.endOf(token), syntax.endOf(token), std::move(text)};
    }

    /// Whether it may be evaluated twice.
    bool isPure(TokenRange range) const {
        for (TokenIndex token = range.first; token <= range.last; ++token)
            if (syntax.isAssignment(token) || syntax[token] == "++" || syntax[token] == "--" ||
                (syntax.isName(token) && syntax[token + 1] == "(" && !syntax[token].starts_with("get_")))
                return false;
        return true;
    }

    bool isDeclaration(const Statement& statement) const {
        const TokenIndex first = statement.range.first;
        return syntax.isName(first) && (syntax.isName(first + 1) || syntax[first + 1] == "*");
    }

    /// Puts the innermost statement of `path` under a condition, unless that would hide a name or take over an `else`.
    void putUnder(const std::vector<Statement>& path, const std::string& condition, std::string description) {
        const Statement& statement = path.back();
        if (statement.kind == StatementKind::Simple && !isDeclaration(statement) &&
            syntax[statement.range.last + 1] != "else")
            changes.push_back({std::move(description),
                               {insertBefore(statement.range.first, fmt::format("if ({}){}    ", condition,
                                                                                breakAt(statement.range.first)))}});
    }

    std::string fenceFlag() const { return fenceFlagOf(kernel.objects[defect.object].space); }

    std::string barrier() const { return isCuda ? "__syncthreads()" : fmt::format("barrier({})", fenceFlag()); }

    std::string addressOf(TokenRange target) const {
        while (syntax[target.first] == "(" && syntax.partner(target.first) == target.last)
            target = target.inner();
        return syntax[target.first] == "*" ? std::string(syntax.text({target.first + 1, target.last}))
                                           : fmt::format("&{}", syntax.text(target));
    }

    /// An atomic gives the old value, as only a postfix step does.
    std::optional<std::string> atomicCall(const Update& update) const {
        const auto name = std::ranges::find(atomicNames, update.operation, &AtomicName::operation);
        const bool isPostfix = update.whole.last == update.target.last + 1;
        const bool standsAlone = syntax[update.whole.last + 1] == ";" &&
                                 syntax.enclosing(update.whole.first).back().range.first == update.whole.first;
        if (name == atomicNames.end() || !(isPostfix || standsAlone))
            return std::nullopt;
        const std::string address = addressOf(update.target);
        if (isCuda)
            return fmt::format("atomic{}({}, {})", name->cuda, address, update.operand);
        const char* prefix = defect.events.front().bytes == 8 ? "atom_" : "atomic_";
        if (update.operand == "1" && (update.operation == "+" || update.operation == "-"))
            return fmt::format("{}{}({})", prefix, update.operation == "+" ? "inc" : "dec", address);
        return fmt::format("{}{}({}, {})", prefix, name->openCl, address, update.operand);
    }

    void useAtomics() {
        Change change;
        for (const ir::Event& event : defect.events) {
            if (kernel[event.instruction].op == ir::Op::Atomic)
                continue;
            const std::optional<TokenIndex> token = tokenOf(event.site);
            const std::optional<Update> update = token ? syntax.updateAt(*token) : std::nullopt;
            const std::optional<std::string> call = update ? atomicCall(*update) : std::nullopt;
            if (!call)
                return;
            if (change.replacements.empty())
                change = {fmt::format("use `{}`", *call), {replace(update->whole, *call)}};
            else if (change.replacements.front().begin != syntax.beginOf(update->whole.first))
                change.replacements.push_back(replace(update->whole, *call));
        }
        changes.push_back(std::move(change));
    }

    void makePrivate() {
        const ir::Object& object = kernel.objects[defect.object];
        const std::optional<Place> name = declarationOf(kernel, defect.object, sources);
        const std::vector<Statement> path =
            name && name->syntax == &syntax ? syntax.enclosing(name->token) : std::vector<Statement>{};
        for (const std::string_view qualifier : {"__local", "local", "__shared__"})
            if (const auto token = path.empty() ? std::nullopt : syntax.find(path.back().range, qualifier))
                changes.push_back({fmt::format("drop `{}` at line {}, so that each {} has its own `{}`", qualifier,
                                               lineOf(*token), isCuda ? "thread" : "work-item", object.name),
                                   {{syntax.beginOf(*token), syntax.beginOf(*token + 1), ""}}});
    }

    /// Sound as a repair only where every work-item would store the same constant anyway.
    void electWriter() {
        const std::optional<TokenIndex> token = tokenOf(defect.events.front().site);
        const std::vector<Statement> path = token ? syntax.enclosing(*token) : std::vector<Statement>{};
        const bool isPerGroup = kernel.objects[defect.object].space == ir::Space::Local;
        if (!defect.sameValue || path.size() != 2 || inputsOf(kernel, storedValues()).variesInGroup)
            return;
        std::vector<std::string> tests;
        for (unsigned d = 0; d < subject.launch.dimensions; ++d) {
            const char* test = isCuda ? (isPerGroup ? "threadIdx.{1} == 0" : "threadIdx.{1} == 0 && blockIdx.{1} == 0")
                               : isPerGroup ? "get_local_id({0}) == 0"
                                            : "get_global_id({0}) == 0";
            tests.push_back(fmt::format(fmt::runtime(test), d, "xyz"[d]));
        }
        putUnder(path, llvm::join(tests, " && "),
                 fmt::format("let only one {} run line {}", isCuda ? "thread" : "work-item", lineOf(*token)));
    }

    std::vector<ir::ValueId> storedValues() const {
        std::vector<ir::ValueId> values;
        for (const ir::Instruction& store : kernel.instructions)
            if (store.op == ir::Op::Store && store.operands[0] == defect.events.front().instruction)
                values.push_back(store.operands[1]);
        return values;
    }

    void addFence() {
        const ir::Event& later = *std::ranges::max_element(defect.events, {}, &ir::Event::barrierCount);
        const auto name = later.barriersPassed.empty() ? std::nullopt : tokenOf(later.barriersPassed.back().site);
        if (!name || syntax[*name + 1] != "(")
            return;
        TokenRange flags = TokenRange{*name + 1, syntax.partner(*name + 1)}.inner();
        flags.last = syntax.find(flags, ",").value_or(flags.last + 1) - 1;
        changes.push_back(
            {fmt::format("add `{}` to the barrier at line {}", fenceFlag(), lineOf(*name)),
             {syntax.text(flags) == "0" ? replace(flags, fenceFlag()) : insertAfter(flags.last, " | " + fenceFlag())}});
    }

    void widenScope() {
        std::map<TokenIndex, std::string> words;
        for (const ir::Event& event : defect.events) {
            const std::optional<TokenIndex> name = tokenOf(event.site);
            if (!name)
                return;
            if (llvm::StringRef function = syntax[*name]; function.consume_back("_block"))
                words[*name] = function;
            for (TokenIndex token = *name; token <= syntax.expressionAt(*name).last; ++token)
                if (syntax[token].starts_with("memory_scope_") && syntax[token] != "memory_scope_device")
                    words[token] = "memory_scope_device";
        }
        Change change{"give the atomics the scope of the whole device"};
        for (const auto& [token, word] : words)
            change.replacements.push_back(replace({token, token}, word));
        changes.push_back(std::move(change));
    }

    /// The two accesses, or the calls that lead to them, in the innermost function that runs both.
    std::optional<TokenRange> inCommonFunction() const {
        const ir::Site &a = kernel.sites[defect.events[0].site], &b = kernel.sites[defect.events[1].site];
        const auto at = [](const ir::Site& site, std::size_t depth) {
            return depth < site.callPath.size() ? site.callPath[depth].position : site.position;
        };
        std::size_t depth = 0;
        while (depth < std::min(a.callPath.size(), b.callPath.size()) && at(a, depth) == at(b, depth))
            ++depth;
        const std::optional<TokenIndex> first = tokenAt(at(a, depth)), second = tokenAt(at(b, depth));
        if (!first || !second)
            return std::nullopt;
        return TokenRange{std::min(*first, *second), std::max(*first, *second)};
    }

    /// The statement that holds the later access, in the innermost block that also holds the earlier one.
    void barrierBetween(TokenRange accesses, const std::string& call) {
        const std::vector<Statement> path = syntax.enclosing(accesses.last);
        const auto later = llvm::find_if(path, [&](const Statement& s) { return !s.range.contains(accesses.first); });
        if (later == path.end() || later == path.begin() || (later - 1)->kind != StatementKind::Block)
            return;
        const TokenIndex first = later->range.first;
        changes.push_back({fmt::format("add `{}` before line {}", call, lineOf(first)),
                           {insertBefore(first, call + ';' + breakAt(first))}});
    }

    void barrierAtEndOf(ir::LoopId id, const std::string& call) {
        const std::optional<TokenIndex> token = tokenOf(kernel.loops[id].site);
        std::vector<Statement> path = token ? syntax.enclosing(*token) : std::vector<Statement>{};
        while (!path.empty() && path.back().kind != StatementKind::Loop)
            path.pop_back();
        if (path.empty())
            return;
        const Statement body = syntax.children(path.back()).front();
        const TokenIndex keyword = path.back().range.first;
        Change change{fmt::format("add `{}` at the end of the loop at line {}", call, lineOf(keyword))};
        if (body.kind == StatementKind::Block && lineOf(body.range.last) != lineOf(body.range.last - 1)) {
            const std::size_t brace = syntax.beginOf(body.range.last);
            change.replacements = {{brace - indentOf(body.range.last).size(), brace,
                                    indentOf(body.range.first + 1) + call + ';' + breakAt(body.range.last)}};
        } else if (body.kind == StatementKind::Block) {
            change.replacements = {insertBefore(body.range.last, call + "; ")};
        } else {
            change.replacements = {
                insertAfter(body.range.first - 1, " {"),
                insertAfter(body.range.last, breakAt(body.range.first) + call + ';' + breakAt(keyword) + '}')};
        }
        changes.push_back(std::move(change));
    }

    /// `if (c) a[i] = f(a[j]);` reads into a variable, waits, and then writes.
    void splitStatement(TokenRange accesses) {
        std::vector<Statement> path = syntax.enclosing(accesses.first);
        if (path.size() < 2 || path.back().kind != StatementKind::Simple || !path.back().range.contains(accesses.last))
            return;
        const TokenRange statement = path.back().range;
        const std::vector<TokenIndex> top = syntax.topLevel(statement);
        const auto sign = llvm::find_if(top, [&](TokenIndex token) { return syntax.isAssignment(token); });
        const bool startsAtObject = syntax[statement.first] == kernel.objects[defect.object].name;
        if (sign == top.end() || accesses.last <= *sign || !(isCuda || startsAtObject))
            return;
        const TokenRange target{statement.first, *sign - 1}, value{*sign + 1, statement.last - 1};

        const auto isOnlyChild = [&] { return syntax.children(path[path.size() - 2]).size() == 1; };
        if (path.size() > 3 && path[path.size() - 3].kind == StatementKind::If && isOnlyChild())
            path.pop_back();
        const Statement& parent = path[path.size() - 2];
        const bool isGuarded = parent.kind == StatementKind::If && isOnlyChild() && isPure(*parent.header);
        if (path[path.size() - (isGuarded ? 3 : 2)].kind != StatementKind::Block)
            return;
        const TokenIndex first = isGuarded ? parent.range.first : statement.first;
        const std::string type = !isCuda     ? kernel.objects[defect.object].elementType
                                 : isGuarded ? fmt::format("decltype(+{})", syntax.text(target))
                                             : "auto";
        const std::string read =
            isGuarded ? fmt::format("{} staged;{}if ({}) staged", type, breakAt(first), syntax.text(*parent.header))
                      : type + " staged";
        changes.push_back(
            {fmt::format("at line {}, read first, then wait at `{}`, then write", lineOf(statement.first), barrier()),
             {insertBefore(first,
                           fmt::format("{0} = {1};{2}{3};{2}", read, syntax.text(value), breakAt(first), barrier())),
              replace(value, "staged")}});
    }

    void addBarrier() {
        const ir::Event &a = defect.events[0], &b = defect.events[1];
        if (a.workItem.group != b.workItem.group || a.site == ir::none || b.site == ir::none)
            return;
        ir::LoopId across = ir::none;
        for (const auto& [x, y] : llvm::zip(a.iterations, b.iterations))
            if (across == ir::none && x.loop == y.loop && x.number != y.number)
                across = x.loop;
        const std::optional<TokenRange> accesses = inCommonFunction();
        const auto offer = [&](const std::string& call) {
            if (across != ir::none)
                barrierAtEndOf(across, call);
            if (accesses)
                barrierBetween(*accesses, call);
        };
        offer(barrier());
        if (accesses && across == ir::none)
            splitStatement(*accesses);
        if (isCuda && a.workItem.local[0] / 32 == b.workItem.local[0] / 32)
            offer("__syncwarp()");
    }

    void excludeLimit() {
        const std::optional<TokenIndex> token = tokenOf(defect.events.front().site);
        if (!token)
            return;
        for (const TokenIndex sign : inclusiveComparisons({&syntax, *token})) {
            const std::string strict = syntax[sign] == "<=" ? "<" : ">=";
            changes.push_back({fmt::format("change `{}` to `{}` at line {}", syntax[sign], strict, lineOf(sign)),
                               {replace({sign, sign}, strict)}});
        }
    }

    /// The object's number of elements in terms of the kernel's arguments, or as a number if that is allowed.
    std::optional<std::string> elementCount(bool allowsNumber) const {
        const ir::Object& object = kernel.objects[defect.object];
        const auto startsWithName = [](const std::string& text) { return !text.empty() && !llvm::isDigit(text[0]); };
        for (const specs::BufferSize& buffer : subject.spec.buffers)
            if (buffer.name.text == object.name && !buffer.inBytes && startsWithName(buffer.size.text))
                return buffer.size.text;
        const std::optional<std::uint64_t> bytes = bytesOf(kernel, defect, defect.object);
        if (!bytes)
            return std::nullopt;
        const std::string count = std::to_string(*bytes / object.elementBytes);
        for (const specs::Binding& argument : subject.spec.arguments)
            if (argument.value.text == count)
                return argument.name.text;
        return allowsNumber ? std::optional(count) : std::nullopt;
    }

    /// A guard against a bare number would usually hide a buffer that is too small, so only data gets one.
    void guardAccess(bool isData) {
        const ir::Event& event = defect.events.front();
        const std::optional<TokenIndex> token = tokenOf(event.site);
        const std::optional<TokenRange> index = token ? syntax.subscriptOf(syntax.expressionAt(*token)) : std::nullopt;
        const std::optional<std::string> count = elementCount(isData);
        if (!index || !count || !isPure(*index) || syntax[index->first - 2] != kernel.objects[defect.object].name)
            return;
        const std::vector<Statement> path = syntax.enclosing(*token);
        if (path.size() < 2)
            return;
        const auto bindsLoosely = [&](TokenIndex at) { return llvm::StringRef("&|^?").contains(syntax[at][0]); };
        const std::string subscript = fmt::format(
            fmt::runtime(llvm::any_of(syntax.topLevel(*index), bindsLoosely) ? "({})" : "{}"), syntax.text(*index));
        const bool canReturn = path.size() == 2 && kernel.sites[event.site].callPath.empty() && !isData &&
                               index->first == index->last &&
                               llvm::none_of(kernel.instructions, [](const auto& i) { return i.op == ir::Op::Sync; });
        const TokenIndex first = path.back().range.first;
        for (const bool testsSign : {false, true}) {
            if (!testsSign && defect.offset < 0)
                continue;
            const std::string description = fmt::format("guard line {} against indices outside `{}`", lineOf(first),
                                                        kernel.objects[defect.object].name);
            const char* outside = testsSign ? "if ({0} < 0 || {0} >= {1}) return;{2}" : "if ({0} >= {1}) return;{2}";
            const char* inside = testsSign ? "{0} >= 0 && {0} < {1}" : "{0} < {1}";
            if (canReturn)
                changes.push_back(
                    {description,
                     {insertBefore(first, fmt::format(fmt::runtime(outside), subscript, *count, breakAt(first)))}});
            else
                putUnder(path, fmt::format(fmt::runtime(inside), subscript, *count), description);
        }
    }

    bool assignsAnyOf(TokenRange code, TokenRange names) const {
        for (TokenIndex token = code.first; token <= code.last; ++token)
            if ((syntax.isAssignment(token) || syntax[token] == "++" || syntax[token] == "--") &&
                syntax.find(names, syntax[syntax.expressionAt(token).first]))
                return true;
        return false;
    }

    /// `if (c) { a; barrier(); b; }` becomes `if (c) { a; } barrier(); if (c) { b; }`.
    void hoistBarrier() {
        const std::optional<TokenIndex> token = tokenOf(defect.events.front().site);
        const std::vector<Statement> path = token ? syntax.enclosing(*token) : std::vector<Statement>{};
        if (path.size() < 4 || path.back().range.first != *token)
            return;
        const Statement &call = path.back(), &body = path[path.size() - 2], &branch = path[path.size() - 3];
        if (body.kind != StatementKind::Block || branch.kind != StatementKind::If ||
            path[path.size() - 4].kind != StatementKind::Block || syntax.children(branch).size() != 1 ||
            !isPure(*branch.header) || assignsAnyOf({body.range.first, call.range.first}, *branch.header))
            return;
        const std::string next = breakAt(branch.range.first);
        const bool startsLine = lineOf(*token) != lineOf(*token - 1);
        Replacement closed = replace(call.range, fmt::format("{}}}{}{}", startsLine ? indentOf(branch.range.first) : "",
                                                             next, syntax.text(call.range)));
        closed.begin -= startsLine ? indentOf(*token).size() : 0;
        if (call.range.last + 1 == body.range.last)
            closed.end = syntax.endOf(body.range.last);
        else
            closed.text += fmt::format("{}if ({}) {{", next, syntax.text(*branch.header));
        changes.push_back({fmt::format("move the barrier at line {} out of the `if` at line {}", lineOf(*token),
                                       lineOf(branch.range.first)),
                           {std::move(closed)}});
    }

    const Subject& subject;
    const ir::Kernel& kernel;
    const ir::Defect& defect;
    SourceTexts& sources;
    const Syntax& syntax;
    bool isCuda;
    std::vector<Change> changes;
};

} // namespace

std::vector<Change> proposeChanges(const Subject& subject, const ir::Kernel& kernel, const ir::Defect& defect,
                                   SourceTexts& sources) {
    std::vector<Change> changes = Proposer(subject, kernel, defect, sources).propose();
    // Copied source that spans lines would move them, and a comment in it would swallow the rest of the edit.
    const auto spansLines = [](const Replacement& one) { return one.text.find_first_of("\r\n") != std::string::npos; };
    std::erase_if(changes, [&](const Change& change) {
        return change.replacements.empty() || llvm::any_of(change.replacements, spansLines);
    });
    return changes;
}

} // namespace gridproof::verify
