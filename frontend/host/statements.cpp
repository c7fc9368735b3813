#include "frontend/host/interpreter.h"

#include "frontend/kernels.h"

#include <clang/AST/Attr.h>

namespace gridproof::frontend::host {
namespace {

using clang::Stmt;
using llvm::cast;
using llvm::dyn_cast;

/// In bytes. Each element of a `__constant__` variable becomes one fact.
constexpr std::uint64_t largestConstant = 256;

/// Labels must stand in the function's outermost block, after their gotos, and cases in that of their switch.
bool hasPlainJumps(const Stmt* body) {
    std::set<const Stmt*> plain, passed;
    const auto addLabels = [&](const Stmt* block, auto isOfKind) {
        if (llvm::isa<clang::CompoundStmt>(block))
            for (const Stmt* child : block->children())
                for (; isOfKind(child); child = dyn_cast<clang::SwitchCase>(child)
                                                    ? cast<clang::SwitchCase>(child)->getSubStmt()
                                                    : nullptr)
                    plain.insert(child);
    };
    addLabels(body, [](const Stmt* child) { return llvm::isa_and_nonnull<clang::LabelStmt>(child); });
    bool isPlain = true;
    forEachNode(body, [&](const Stmt& node) {
        if (const auto* choice = dyn_cast<clang::SwitchStmt>(&node))
            addLabels(choice->getBody(), [](const Stmt* child) { return llvm::isa<clang::SwitchCase>(child); });
        if (llvm::isa<clang::LabelStmt, clang::SwitchCase>(node)) {
            isPlain &= plain.contains(&node);
            passed.insert(&node);
        }
        const auto* leap = dyn_cast<clang::GotoStmt>(&node);
        isPlain &= !llvm::isa<clang::IndirectGotoStmt, clang::CoroutineBodyStmt>(node) &&
                   (leap == nullptr || !passed.contains(leap->getLabel()->getStmt()));
        if (const auto* reference = dyn_cast<clang::DeclRefExpr>(&node);
            reference && reference->getDecl()->getIdentifier())
            isPlain &= !reference->getDecl()->getName().ends_with("setjmp");
    });
    return isPlain;
}

Block::Kind kindOf(const clang::VarDecl& variable, Block::Kind otherwise) {
    const clang::ASTContext& context = variable.getASTContext();
    const clang::CXXRecordDecl* record = context.getBaseElementType(variable.getType())->getAsCXXRecordDecl();
    return variable.getType().isConstant(context) &&
                   (record == nullptr || (record->isLiteral() && !record->hasMutableFields()))
               ? Block::Kind::Constant
               : otherwise;
}

} // namespace

bool Interpreter::canRun(const clang::FunctionDecl& function) {
    const auto [entry, isNew] = runnable.try_emplace(function.getCanonicalDecl());
    if (!isNew || !function.hasBody() || function.isDependentContext() || !hasPlainJumps(function.getBody()))
        return entry->second;
    if (!damage.inDeclaration(*function.getDefinition()))
        return entry->second = true;
    // Its damaged statements can be told from the others only in a plain block, from which no goto can have been lost.
    const auto* body = dyn_cast<clang::CompoundStmt>(function.getBody());
    damaged.insert(function.getCanonicalDecl());
    return entry->second = !function.getDefinition()->isInvalidDecl() && !llvm::isa<clang::CXXMethodDecl>(function) &&
                           body != nullptr && body->getBeginLoc().isFileID() &&
                           llvm::none_of(body->body(), llvm::IsaPred<clang::LabelStmt>);
}

void Interpreter::runFromOutside(const clang::FunctionDecl& function,
                                 const std::vector<const clang::VarDecl*>& variables, bool isStart) {
    memory.state = {};
    frames = {Frame{}};
    jumps.clear();
    globals.clear();
    deviceCopies.clear();
    steps = depth = summaries = 0;
    for (const clang::VarDecl* variable : variables) {
        memory.position = parse.position(variable->getLocation());
        const Block::Kind kind = kindOf(*variable, Block::Kind::Global);
        const Pointer place{memory.allocate({kind, variable->getNameAsString()})};
        globals[variable->getCanonicalDecl()] = place;
        if (damage.inDeclaration(*variable))
            continue;
        const bool isInitial = kind == Block::Kind::Constant || isStart;
        if (isInitial && variable->hasInit())
            initialise(place, variable->getType(), variable->getInit());
        else if (isInitial && variable->getType()->isIntegralOrEnumerationType())
            memory.store(place, shape(variable->getType()), constant(0));
        if (const Shape& type = shape(variable->getType());
            kind == Block::Kind::Global && variable->hasAttr<clang::CUDAConstantAttr>() &&
            variable->getDeclContext()->isTranslationUnit() && type.bytes <= largestConstant) {
            const Pointer copy{memory.allocate({Block::Kind::Global, variable->getNameAsString()})};
            deviceCopies[place.block] = {variable, copy.block};
            if (memory.state.contents.contains(place.block))
                memory.state.contents[copy.block] = memory.state.contents[place.block];
        }
    }
    if (!isStart)
        memory.clobberEscaped(true);

    std::vector<Value> arguments;
    for (const clang::ParmVarDecl* parameter : function.getDefinition()->parameters()) {
        memory.position = parse.position(parameter->getLocation());
        arguments.push_back(memory.arbitrary(shape(parameter->getType()), parameter->getNameAsString()));
    }
    memory.escape(enter(function, {memory.allocate({Block::Kind::Foreign, "member"})}, arguments));
    memory.clobberEscaped(true); // A function that it left in a global may be called later.
}

void Interpreter::jump(Stmt::StmtClass kind, const clang::LabelDecl* label) {
    if (memory.state.isReachable)
        jumps.push_back({kind, label, std::exchange(memory.state, {.isReachable = false})});
}

void Interpreter::land(std::size_t first, Stmt::StmtClass kind, const clang::LabelDecl* label) {
    // The latest first, as it shares the most guards.
    for (std::size_t i = jumps.size(); i-- > first;)
        if (jumps[i].kind == kind && jumps[i].label == label) {
            memory.merge(std::move(jumps[i].state));
            jumps.erase(jumps.begin() + static_cast<std::ptrdiff_t>(i));
        }
}

void Interpreter::branch(const Expr& test, llvm::function_ref<void()> then, llvm::function_ref<void()> otherwise) {
    if (const std::optional<Integer> known = valueOf(test))
        return *known != 0 ? then() : otherwise();
    const Position position = memory.position;
    State other = memory.state;
    memory.assume(test);
    then();
    std::swap(other, memory.state);
    memory.position = position;
    memory.assume(negationOf(test));
    otherwise();
    std::swap(other, memory.state);
    memory.position = position;
    memory.merge(std::move(other));
}

void Interpreter::declare(const clang::VarDecl& variable) {
    memory.position = parse.position(variable.getLocation());
    if (variable.hasExternalStorage())
        return;
    if (variable.isStaticLocal() && !variable.getType().isConstant(context)) {
        // Its contents stay unknown, but its initialiser may run now.
        if (variable.hasInit())
            branch(truth({}), [&] { memory.escape(evaluate(variable.getInit())); }, [] {});
        return;
    }
    const Pointer place{memory.allocate({kindOf(variable, Block::Kind::Local), variable.getNameAsString()})};
    frames.back().variables[&variable] = place;
    if (variable.isStaticLocal() && variable.hasInit() && !variable.getInit()->isEvaluatable(context))
        branch(truth({}), [&] { initialise(place, variable.getType(), variable.getInit()); }, [] {});
    else if (variable.hasInit())
        initialise(place, variable.getType(), variable.getInit());
    if (llvm::isa<clang::DecompositionDecl>(variable)) // Its bindings are unknown places.
        memory.escape(place);
}

/// Code that did not compile may change whatever it names, call whatever it names, and leave by any jump.
void Interpreter::runUnread(const std::vector<Mention>& names, const Stmt* remains) {
    if (!memory.state.isReachable)
        return;
    forEachNode(remains, [&](const Stmt& node) {
        if (const auto* reference = dyn_cast<clang::DeclRefExpr>(&node);
            reference && reference->getDecl()->getAsFunction())
            memory.escape(placeOf(*reference->getDecl()));
    });
    for (const auto& [variable, place] : frames.back().variables)
        if (llvm::any_of(names,
                         [name = variable->getIdentifier()](const Mention& mention) { return mention.name == name; }))
            memory.escape(place);
    memory.clobberEscaped(true);
    if (remains != nullptr && llvm::isa<clang::Expr, clang::DeclStmt>(remains))
        return;
    for (const Stmt::StmtClass kind : {Stmt::BreakStmtClass, Stmt::ContinueStmtClass, Stmt::ReturnStmtClass})
        jumps.push_back({kind, nullptr, memory.state});
}

void Interpreter::runBlock(const clang::CompoundStmt& block) {
    const std::size_t first = jumps.size();
    std::vector<std::pair<Pointer, bool>> destroyed; // With whether the destructor is the program's own.
    const bool isSuspect = frames.back().isDamaged && block.getBeginLoc().isFileID() && block.getEndLoc().isFileID();
    clang::SourceLocation passed = block.getLBracLoc();
    const auto runDropped = [&](clang::SourceLocation next) {
        if (const auto names = isSuspect ? damage.droppedBetween(passed, next) : std::nullopt)
            runUnread(*names, nullptr);
    };
    for (const Stmt* child : block.body()) {
        runDropped(child->getBeginLoc());
        passed = child->getEndLoc();
        if (const auto names = isSuspect ? damage.inStatement(*child) : std::nullopt) {
            memory.position = parse.position(child->getBeginLoc());
            runUnread(*names, child);
            continue;
        }
        if (const auto* label = dyn_cast<clang::LabelStmt>(child)) {
            land(first, Stmt::GotoStmtClass, label->getDecl());
            child = label->getSubStmt();
        }
        const bool wasReachable = memory.state.isReachable;
        run(child);
        if (const auto* group = dyn_cast<clang::DeclStmt>(child); group != nullptr && wasReachable)
            for (const clang::Decl* declaration : group->decls())
                if (const auto* variable = dyn_cast<clang::VarDecl>(declaration);
                    variable && variable->hasLocalStorage())
                    if (const auto* record =
                            variable->getType().getNonReferenceType()->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
                        record != nullptr && record->hasDefinition() && !record->hasTrivialDestructor() &&
                        (!variable->getType()->isReferenceType() ||
                         llvm::isa_and_nonnull<clang::ExprWithCleanups>(variable->getInit())))
                        destroyed.emplace_back(placeOf(*variable), parse.isUserCode(record->getLocation()));
    }
    runDropped(block.getRBracLoc());
    // Destructors are unknown code, which runs on every way out.
    for (const auto& [object, isOwn] : destroyed)
        for (std::size_t way = first; way <= jumps.size(); ++way) {
            State& leaving = way < jumps.size() ? jumps[way].state : memory.state;
            std::swap(leaving, memory.state);
            memory.escape(object);
            memory.clobberEscaped(isOwn);
            std::swap(leaving, memory.state);
        }
}

void Interpreter::runSwitch(const clang::SwitchStmt& choice) {
    run(choice.getInit());
    run(choice.getConditionVariableDeclStmt());
    const Expr selector = integerFrom(evaluate(choice.getCond()), choice.getCond()->getType());
    const auto matches = [&](const clang::CaseStmt& label) {
        const auto bound = [&](const clang::Expr* value) { return integerFrom(evaluate(value), value->getType()); };
        return label.getRHS() == nullptr ? apply(Kind::Eq, selector, bound(label.getLHS()))
                                         : apply(Kind::And, apply(Kind::Le, bound(label.getLHS()), selector),
                                                 apply(Kind::Le, selector, bound(label.getRHS())));
    };
    std::map<const Stmt*, Expr> tests;
    Expr unmatched = constant(1);
    for (const clang::SwitchCase* label = choice.getSwitchCaseList(); label; label = label->getNextSwitchCase())
        if (const auto* valued = dyn_cast<clang::CaseStmt>(label))
            unmatched = apply(Kind::And, unmatched, negationOf(tests[label] = matches(*valued)));

    const std::size_t first = jumps.size();
    const State entry = std::exchange(memory.state, {.isReachable = false});
    const auto enterWhere = [&](const Expr& test) {
        State fallen = std::exchange(memory.state, entry);
        memory.assume(test);
        memory.merge(std::move(fallen));
    };
    if (llvm::isa<clang::CompoundStmt>(choice.getBody()))
        for (const Stmt* child : choice.getBody()->children()) {
            for (; llvm::isa<clang::SwitchCase>(child); child = cast<clang::SwitchCase>(child)->getSubStmt()) {
                memory.position = parse.position(child->getBeginLoc());
                enterWhere(tests.contains(child) ? tests[child] : std::exchange(unmatched, constant(0)));
            }
            run(child);
        }
    enterWhere(unmatched);
    land(first, Stmt::BreakStmtClass);
}

/// A handler may start from anywhere in the block, so it starts from knowing nothing.
void Interpreter::runTry(const clang::CXXTryStmt& attempt) {
    const State entry = memory.state;
    run(attempt.getTryBlock());
    for (unsigned i = 0; i < attempt.getNumHandlers(); ++i) {
        State others = std::exchange(memory.state, entry);
        memory.clobberAll();
        run(attempt.getHandler(i)->getHandlerBlock());
        memory.merge(std::move(others));
    }
}

void Interpreter::run(const Stmt* statement) {
    if (statement == nullptr || !memory.state.isReachable)
        return;
    if (parse.isUserCode(statement->getBeginLoc()))
        memory.position = parse.position(statement->getBeginLoc());
    if (const auto* expression = dyn_cast<clang::Expr>(statement)) {
        evaluate(expression);
    } else if (const auto* block = dyn_cast<clang::CompoundStmt>(statement)) {
        runBlock(*block);
    } else if (const auto* group = dyn_cast<clang::DeclStmt>(statement)) {
        for (const clang::Decl* declaration : group->decls())
            if (const auto* variable = dyn_cast<clang::VarDecl>(declaration))
                declare(*variable);
    } else if (const auto* test = dyn_cast<clang::IfStmt>(statement)) {
        run(test->getInit());
        run(test->getConditionVariableDeclStmt());
        branch(condition(test->getCond()), [&] { run(test->getThen()); }, [&] { run(test->getElse()); });
    } else if (const auto* counted = dyn_cast<clang::ForStmt>(statement)) {
        run(counted->getInit());
        runLoop({counted,
                 counted->getConditionVariableDeclStmt(),
                 counted->getCond(),
                 {counted->getBody()},
                 counted->getInc()});
    } else if (const auto* each = dyn_cast<clang::CXXForRangeStmt>(statement)) {
        for (const Stmt* part : std::array<const Stmt*, 4>{each->getInit(), each->getRangeStmt(), each->getBeginStmt(),
                                                           each->getEndStmt()})
            run(part);
        runLoop({each, nullptr, each->getCond(), {each->getLoopVarStmt(), each->getBody()}, each->getInc()});
    } else if (const auto* before = dyn_cast<clang::WhileStmt>(statement)) {
        runLoop({before, before->getConditionVariableDeclStmt(), before->getCond(), {before->getBody()}, nullptr});
    } else if (const auto* after = dyn_cast<clang::DoStmt>(statement)) {
        runLoop({after, nullptr, after->getCond(), {after->getBody()}, nullptr, false});
    } else if (const auto* choice = dyn_cast<clang::SwitchStmt>(statement)) {
        runSwitch(*choice);
    } else if (const auto* attempt = dyn_cast<clang::CXXTryStmt>(statement)) {
        runTry(*attempt);
    } else if (const auto* exit = dyn_cast<clang::ReturnStmt>(statement)) {
        if (exit->getRetValue() != nullptr)
            initialise(Pointer(frames.back().result), frames.back().function->getReturnType(), exit->getRetValue());
        jump(Stmt::ReturnStmtClass);
    } else if (const auto* leap = dyn_cast<clang::GotoStmt>(statement)) {
        jump(Stmt::GotoStmtClass, leap->getLabel());
    } else if (llvm::isa<clang::BreakStmt, clang::ContinueStmt>(statement)) {
        jump(statement->getStmtClass());
    } else if (const auto* attributed = dyn_cast<clang::AttributedStmt>(statement)) {
        run(attributed->getSubStmt());
    } else if (!llvm::isa<clang::NullStmt>(statement)) {
        memory.clobberAll(); // Assembly.
    }
}

} // namespace gridproof::frontend::host
