#include "frontend/host/interpreter.h"

#include "frontend/kernels.h"

#include <clang/AST/RecordLayout.h>
#include <llvm/Support/SaveAndRestore.h>

namespace gridproof::frontend::host {
namespace {

using clang::QualType;
using clang::Stmt;
using llvm::cast;
using llvm::dyn_cast;

constexpr std::size_t mostSteps = 300'000;
constexpr unsigned deepest = 400;
constexpr std::uint64_t mostElements = 256;

/// Sheds what only marks or stands in for another expression.
const clang::Expr* essence(const clang::Expr* expression) {
    for (;;) {
        expression = expression->IgnoreParens();
        if (const auto* full = dyn_cast<clang::FullExpr>(expression))
            expression = full->getSubExpr();
        else if (const auto* argument = dyn_cast<clang::CXXDefaultArgExpr>(expression))
            expression = argument->getExpr();
        else if (const auto* member = dyn_cast<clang::CXXDefaultInitExpr>(expression))
            expression = member->getExpr();
        else if (const auto* parameter = dyn_cast<clang::SubstNonTypeTemplateParmExpr>(expression))
            expression = parameter->getReplacement();
        else if (const auto* bound = dyn_cast<clang::CXXBindTemporaryExpr>(expression))
            expression = bound->getSubExpr();
        else if (const auto* conversion = dyn_cast<clang::CastExpr>(expression);
                 conversion &&
                 llvm::is_contained({clang::CK_NoOp, clang::CK_ConstructorConversion, clang::CK_UserDefinedConversion},
                                    conversion->getCastKind()))
            expression = conversion->getSubExpr();
        else
            return expression;
    }
}

Value constantOf(const clang::Expr& expression, const clang::ASTContext& context) {
    clang::Expr::EvalResult result;
    if (!expression.getType()->isScalarType() || !expression.EvaluateAsRValue(result, context) || result.HasSideEffects)
        return {};
    if (result.Val.isFloat() && context.getTypeSize(expression.getType()) <= 64)
        return result.Val.getFloat().convertToDouble();
    if (result.Val.isLValue() && result.Val.isNullPointer())
        return Pointer{};
    if (!result.Val.isInt() || result.Val.getInt().getBitWidth() > 64)
        return {};
    const llvm::APSInt& value = result.Val.getInt();
    return constant(value.isSigned() ? Integer{value.getSExtValue()} : Integer{value.getZExtValue()});
}

} // namespace

const Shape& Interpreter::shape(QualType type) {
    const auto [entry, isNew] = shapes.try_emplace(type.getCanonicalType().getTypePtr());
    if (isNew)
        entry->second = shapeOf(context, type.getCanonicalType());
    return entry->second;
}

const Shape& Interpreter::shapeOfValue(const clang::Expr& expression) {
    return shape(expression.isGLValue() ? context.VoidPtrTy : expression.getType());
}

Pointer Interpreter::pointerFrom(const Value& value) {
    const auto* pointer = std::get_if<Pointer>(&value);
    return pointer != nullptr ? *pointer : Pointer{memory.allocate({Block::Kind::Foreign})};
}

Expr Interpreter::integerFrom(const Value& value, QualType type) {
    if (const auto* term = std::get_if<Expr>(&value))
        return *term;
    const Value any = memory.arbitrary(shape(type));
    return std::holds_alternative<Expr>(any) ? std::get<Expr>(any) : memory.fresh(rangeOfType(64, true));
}

Expr Interpreter::truth(const Value& value) {
    if (const auto* term = std::get_if<Expr>(&value))
        return truthOf(*term);
    if (const auto* real = std::get_if<double>(&value))
        return constant(*real != 0);
    if (const auto* pointer = std::get_if<Pointer>(&value);
        pointer != nullptr &&
        (pointer->block == ir::none || memory.blocks[pointer->block].kind != Block::Kind::Foreign))
        return constant(pointer->block != ir::none);
    return truthOf(memory.fresh({0, 1}));
}

Expr Interpreter::condition(const clang::Expr* expression) { return truth(evaluate(expression)); }

Pointer Interpreter::placeOf(const clang::ValueDecl& declaration) {
    const auto local = frames.back().variables.find(&declaration);
    Pointer place = local != frames.back().variables.end() ? local->second : Pointer();
    if (place.block == ir::none) {
        const auto [entry, isNew] = globals.try_emplace(declaration.getCanonicalDecl());
        const auto* function = dyn_cast<clang::FunctionDecl>(&declaration);
        if (isNew && function != nullptr)
            entry->second = {
                memory.allocate({.kind = Block::Kind::Function, .function = function->getCanonicalDecl()})};
        else if (isNew)
            entry->second = {memory.allocate({Block::Kind::Foreign, declaration.getNameAsString()})};
        place = entry->second;
    }
    return declaration.getType()->isReferenceType() ? pointerFrom(memory.load(place, shape(context.VoidPtrTy))) : place;
}

/// A bit-field lies at an unknown offset, so that it is never taken for a whole cell.
Pointer Interpreter::fieldOf(const Pointer& object, const clang::FieldDecl& field) {
    if (field.isBitField() || field.getParent()->isInvalidDecl())
        return object + memory.fresh({0, powerOfTwo(32)});
    return object + constant(context.getFieldOffset(&field) / 8);
}

void Interpreter::nameAfterField(const Value& value, const clang::Expr& lvalue, std::size_t firstSymbol) {
    const auto* member = dyn_cast<clang::MemberExpr>(&lvalue);
    if (const auto* term = std::get_if<Expr>(&value);
        member && term && term->kind == Kind::Let && term->index >= firstSymbol)
        memory.symbols[term->index].name = member->getMemberDecl()->getNameAsString();
}

Value Interpreter::read(const clang::Expr* lvalue) {
    lvalue = essence(lvalue);
    if (const auto* choice = dyn_cast<clang::ConditionalOperator>(lvalue))
        return choose(*choice, true);
    if (const auto* reference = dyn_cast<clang::DeclRefExpr>(lvalue); reference && lvalue->getType().isConstQualified())
        if (Value known = constantOf(*lvalue, context);
            known.index() != 0 && !damage.inDeclaration(*reference->getDecl()))
            return known;
    const Pointer place = address(lvalue);
    const std::size_t firstSymbol = memory.symbols.size();
    Value value = memory.load(place, shape(lvalue->getType()));
    nameAfterField(value, *lvalue, firstSymbol);
    if (!lvalue->getType().isVolatileQualified())
        return value;
    memory.escape(value);
    return memory.arbitrary(shape(lvalue->getType()));
}

Value Interpreter::choose(const clang::ConditionalOperator& choice, bool isRead) {
    const Shape& type = isRead ? shape(choice.getType()) : shapeOfValue(choice);
    const Pointer result = temporary();
    const auto take = [&](const clang::Expr* arm) { memory.store(result, type, isRead ? read(arm) : evaluate(arm)); };
    branch(condition(choice.getCond()), [&] { take(choice.getTrueExpr()); }, [&] { take(choice.getFalseExpr()); });
    return memory.load(result, type);
}

void Interpreter::initialise(const Pointer& target, QualType type, const clang::Expr* initialiser) {
    if (const auto* full = dyn_cast<clang::ExprWithCleanups>(initialiser)) {
        initialise(target, type, full->getSubExpr());
        return destroyTemporaries(*full);
    }
    initialiser = essence(initialiser);
    const auto* list = dyn_cast<clang::InitListExpr>(initialiser);
    if (const auto* construction = dyn_cast<clang::CXXConstructExpr>(initialiser)) {
        construct(target, *construction);
    } else if (list != nullptr && (list->isTransparent() || (!type->isAggregateType() && list->getNumInits() == 1))) {
        initialise(target, type, list->getInit(0));
    } else if (list != nullptr && (type->isArrayType() || type->isRecordType())) {
        initialiseList(target, *list);
    } else {
        const Value value = evaluate(initialiser);
        // An array's value is a pointer to its string literal.
        memory.store(target, shape(type), type->isArrayType() ? Value() : value);
        if (type->isRecordType() && !type.isTriviallyCopyableType(context))
            memory.escape(target); // It was built in place, and may have given its address away.
    }
}

void Interpreter::initialiseList(const Pointer& target, const clang::InitListExpr& list) {
    const clang::CXXRecordDecl* record = list.getType()->getAsCXXRecordDecl();
    if (const clang::ArrayType* array = context.getAsArrayType(list.getType())) {
        const Shape& element = shape(array->getElementType());
        for (unsigned i = 0; i < list.getNumInits(); ++i)
            if (i < mostElements || !array->getElementType()->isArithmeticType() ||
                list.getInit(i)->HasSideEffects(context))
                initialise(target + constant(i * element.bytes), array->getElementType(), list.getInit(i));
        if (list.hasArrayFiller() && !llvm::isa<clang::ImplicitValueInitExpr>(list.getArrayFiller()))
            evaluateOther(*list.getArrayFiller());
    } else if (record != nullptr && !record->isUnion() && record->getNumBases() == 0 &&
               std::distance(record->field_begin(), record->field_end()) == list.getNumInits()) {
        for (const clang::FieldDecl* field : record->fields())
            initialise(fieldOf(target, *field), field->getType(), list.getInit(field->getFieldIndex()));
    } else {
        for (const clang::Expr* part : list.inits())
            memory.escape(evaluate(part));
    }
}

Value Interpreter::convert(const clang::CastExpr& conversion) {
    const clang::Expr* operand = conversion.getSubExpr();
    if (conversion.getCastKind() == clang::CK_LValueToRValue)
        return read(operand);
    Value value = evaluate(operand);
    switch (conversion.getCastKind()) {
    case clang::CK_BitCast:
    case clang::CK_LValueBitCast:
    case clang::CK_AddressSpaceConversion:
    case clang::CK_ArrayToPointerDecay:
    case clang::CK_FunctionToPointerDecay: return std::holds_alternative<Pointer>(value) ? value : Value();
    case clang::CK_NullToPointer: return Pointer{};
    case clang::CK_ToVoid: return {};
    case clang::CK_IntegralCast:
    case clang::CK_IntegralToBoolean:
    case clang::CK_PointerToBoolean:
    case clang::CK_IntegralToFloating:
    case clang::CK_FloatingToIntegral:
    case clang::CK_FloatingCast: return converted(value, operand->getType(), conversion.getType());
    case clang::CK_DerivedToBase:
    case clang::CK_UncheckedDerivedToBase: {
        const QualType from = operand->getType();
        const auto* derived = (from->isPointerType() ? from->getPointeeType() : from)->getAsCXXRecordDecl();
        if (!std::holds_alternative<Pointer>(value) || derived->getNumVBases() != 0 || derived->isInvalidDecl())
            break;
        for (const clang::CXXBaseSpecifier* base : conversion.path()) {
            const auto& layout =
                context.getASTRecordLayout(std::exchange(derived, base->getType()->getAsCXXRecordDecl()));
            value = std::get<Pointer>(value) + constant(layout.getBaseClassOffset(derived).getQuantity());
        }
        return value;
    }
    default: break;
    }
    memory.escape(value);
    return memory.arbitrary(shapeOfValue(conversion));
}

/// Their destructors are unknown code. The temporaries themselves escaped when they were made.
void Interpreter::destroyTemporaries(const clang::ExprWithCleanups& full) {
    forEachNode(&full, [&](const Stmt& node) {
        if (const auto* bound = dyn_cast<clang::CXXBindTemporaryExpr>(&node);
            bound && bound->getTemporary()->getDestructor())
            memory.clobberEscaped(parse.isUserCode(bound->getTemporary()->getDestructor()->getLocation()));
    });
}

/// Of anything else: its parts may or may not run, and whatever they name may change or be called.
Value Interpreter::evaluateOther(const clang::Expr& expression) {
    if (Value known = expression.isPRValue() ? constantOf(expression, context) : Value(); known.index() != 0)
        return known;
    forEachNode(&expression, [&](const Stmt& node) {
        if (const auto* reference = dyn_cast<clang::DeclRefExpr>(&node))
            memory.escape(placeOf(*reference->getDecl()));
        else if (const auto* member = dyn_cast<clang::MemberExpr>(&node);
                 member && member->getMemberDecl()->getAsFunction())
            memory.escape(placeOf(*member->getMemberDecl()));
        else if (const auto* construction = dyn_cast<clang::CXXConstructExpr>(&node))
            memory.escape(placeOf(*construction->getConstructor()));
        else if (llvm::isa<clang::CXXThisExpr>(node))
            memory.escape(frames.back().self);
    });
    if (expression.HasSideEffects(context))
        memory.clobberEscaped(true);
    return memory.arbitrary(shapeOfValue(expression));
}

Value Interpreter::evaluate(const clang::Expr* whole) {
    if (!memory.state.isReachable)
        return {};
    const llvm::SaveAndRestore nested(depth, depth + 1);
    if (++steps > mostSteps || depth > deepest)
        throw TooLong();
    if (const auto* full = dyn_cast<clang::ExprWithCleanups>(whole)) {
        Value value = evaluate(full->getSubExpr());
        destroyTemporaries(*full);
        return value;
    }
    const clang::Expr& expression = *essence(whole);
    if (const auto* conversion = dyn_cast<clang::CastExpr>(&expression))
        return convert(*conversion);
    if (const auto* operation = dyn_cast<clang::BinaryOperator>(&expression))
        return binary(*operation);
    if (const auto* invocation = dyn_cast<clang::CallExpr>(&expression))
        return call(*invocation);
    switch (expression.getStmtClass()) {
    case Stmt::UnaryOperatorClass: return unary(cast<clang::UnaryOperator>(expression));
    case Stmt::ConditionalOperatorClass: return choose(cast<clang::ConditionalOperator>(expression), false);
    case Stmt::CXXThisExprClass: return frames.back().self;
    case Stmt::StringLiteralClass:
    case Stmt::PredefinedExprClass: return Pointer{memory.allocate({Block::Kind::Constant})};
    case Stmt::DeclRefExprClass:
        if (const clang::ValueDecl* named = cast<clang::DeclRefExpr>(expression).getDecl();
            !llvm::isa<clang::EnumConstantDecl>(named))
            return placeOf(*named);
        break;
    case Stmt::MemberExprClass: {
        const auto& member = cast<clang::MemberExpr>(expression);
        const auto* field = dyn_cast<clang::FieldDecl>(member.getMemberDecl());
        if (field == nullptr || member.isPRValue())
            break;
        const Pointer place = fieldOf(address(member.getBase()), *field);
        return field->getType()->isReferenceType() ? memory.load(place, shape(context.VoidPtrTy)) : place;
    }
    case Stmt::ArraySubscriptExprClass: {
        const auto& element = cast<clang::ArraySubscriptExpr>(expression);
        const Value base = evaluate(element.getBase());
        return arithmetic(clang::BO_Add, base, evaluate(element.getIdx()), context.VoidPtrTy, element.getType());
    }
    case Stmt::MaterializeTemporaryExprClass: {
        Pointer place = temporary();
        initialise(place, expression.getType(), cast<clang::MaterializeTemporaryExpr>(expression).getSubExpr());
        return place;
    }
    case Stmt::InitListExprClass:
        if (!expression.getType()->isRecordType() || expression.isGLValue())
            break;
        [[fallthrough]];
    case Stmt::CXXConstructExprClass:
    case Stmt::CXXTemporaryObjectExprClass: {
        const Pointer place = temporary();
        initialise(place, expression.getType(), &expression);
        if (!expression.getType().isTriviallyCopyableType(context)) { // It stands for an object that is elsewhere.
            memory.escape(place);
            memory.blocks[place.block].kind = Block::Kind::Foreign;
        }
        return memory.load(place, shape(expression.getType()));
    }
    case Stmt::LambdaExprClass: {
        const auto& lambda = cast<clang::LambdaExpr>(expression);
        const Pointer closure = temporary();
        for (const auto& [field, capture] : llvm::zip(lambda.getLambdaClass()->fields(), lambda.capture_inits()))
            if (capture != nullptr)
                initialise(fieldOf(closure, *field), field->getType(), capture);
        return memory.load(closure, shape(expression.getType()));
    }
    case Stmt::CXXNewExprClass: {
        const auto& allocation = cast<clang::CXXNewExpr>(expression);
        if (allocation.getNumPlacementArgs() != 0 ||
            (allocation.isArray() && !allocation.getAllocatedType().isTrivialType(context)))
            break;
        Pointer place = temporary();
        if (const std::optional<const clang::Expr*> count = allocation.getArraySize())
            evaluate(*count);
        if (allocation.hasInitializer())
            initialise(place, allocation.getInitializer()->getType(), allocation.getInitializer());
        return place;
    }
    case Stmt::CXXDeleteExprClass:
        if (!cast<clang::CXXDeleteExpr>(expression).getDestroyedType().isTrivialType(context))
            break;
        evaluate(cast<clang::CXXDeleteExpr>(expression).getArgument());
        return {};
    case Stmt::CXXThrowExprClass:
        evaluateOther(expression);
        memory.state.isReachable = false;
        return {};
    case Stmt::StmtExprClass:
        if (!expression.getType()->isVoidType())
            break;
        run(cast<clang::StmtExpr>(expression).getSubStmt());
        return {};
    default: break;
    }
    return evaluateOther(expression);
}

} // namespace gridproof::frontend::host
