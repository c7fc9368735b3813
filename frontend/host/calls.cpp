#include "frontend/host/interpreter.h"

#include <clang/AST/Attr.h>
#include <clang/AST/RecordLayout.h>
#include <llvm/Support/SaveAndRestore.h>

#include <cmath>

namespace gridproof::frontend::host {
namespace {

using clang::FunctionDecl;
using clang::QualType;
using llvm::dyn_cast;
using llvm::is_contained;
using llvm::StringRef;

constexpr std::size_t deepestCall = 24;

StringRef nameOf(const clang::NamedDecl& declaration) {
    return declaration.getIdentifier() != nullptr ? declaration.getName() : "";
}

bool isOneOf(StringRef name, std::initializer_list<StringRef> names) { return is_contained(names, name); }

bool isStandardVector(const clang::CXXRecordDecl& record) {
    return nameOf(record) == "vector" && record.isInStdNamespace();
}

/// Whether the callee may write through the argument.
bool isWritable(const clang::Expr& argument) {
    const QualType type = argument.isGLValue() ? argument.getType() : argument.getType()->getPointeeType();
    return !type.isNull() && !type.isConstQualified();
}

} // namespace

/// Of the libraries, only small functions whose effect matters are followed.
bool Interpreter::shouldEnter(const FunctionDecl& function) {
    const auto* method = dyn_cast<clang::CXXMethodDecl>(&function);
    const bool isWanted = parse.isUserCode(function.getLocation()) ||
                          (nameOf(function).starts_with("make_") && !function.isInStdNamespace()) ||
                          nameOf(function) == "swap" || (method != nullptr && nameOf(*method->getParent()) == "dim3");
    const bool isRunning = llvm::any_of(frames, [&](const Frame& frame) {
        return frame.function != nullptr && frame.function->getCanonicalDecl() == function.getCanonicalDecl();
    });
    const bool isOpen =
        method != nullptr && (method->isVirtual() || method->isLambdaStaticInvoker() ||
                              (method->getParent()->isLambda() && llvm::isa<clang::CXXConversionDecl>(method)));
    return isWanted && !isRunning && !isOpen && frames.size() < deepestCall && !function.isVariadic() &&
           canRun(function);
}

Value Interpreter::enter(const FunctionDecl& declared, const Pointer& self, const std::vector<Value>& arguments) {
    const FunctionDecl& function = *declared.getDefinition();
    const llvm::SaveAndRestore caller(memory.position);
    const std::size_t firstJump = jumps.size();
    const Pointer result = temporary();
    frames.push_back({&function, {}, self, result, damaged.contains(function.getCanonicalDecl())});
    for (const auto& [parameter, argument] : llvm::zip(function.parameters(), arguments)) {
        const Pointer place = frames.back().variables[parameter] = temporary(parameter->getNameAsString());
        memory.store(place, shape(parameter->getType()), argument);
    }
    const auto* method = dyn_cast<clang::CXXMethodDecl>(&function);
    if (method != nullptr && method->getParent()->isLambda()) {
        for (const auto& [capture, field] : llvm::zip(method->getParent()->captures(), method->getParent()->fields())) {
            // The variable of a reference holds a pointer, and any other holds the value.
            Pointer place = fieldOf(self, *field);
            const bool holdsPointer =
                field->getType()->isReferenceType() || (capture.capturesThis() && field->getType()->isPointerType());
            if (holdsPointer)
                place = pointerFrom(memory.load(place, shape(context.VoidPtrTy)));
            if (capture.capturesVariable() && capture.getCapturedVar()->getType()->isReferenceType()) {
                const Pointer referent = std::exchange(place, temporary());
                memory.store(place, shape(context.VoidPtrTy), referent);
            }
            if (capture.capturesVariable())
                frames.back().variables[capture.getCapturedVar()] = place;
            else if (capture.capturesThis())
                frames.back().self = place;
        }
    }
    if (const auto* constructor = dyn_cast<clang::CXXConstructorDecl>(&function))
        for (const clang::CXXCtorInitializer* part : constructor->inits()) {
            const clang::Expr* value = part->getInit();
            if (part->isMemberInitializer()) {
                initialise(fieldOf(self, *part->getMember()), part->getMember()->getType(), value);
            } else if (part->isDelegatingInitializer()) {
                initialise(self, value->getType(), value);
            } else if (part->isBaseInitializer() && !part->isBaseVirtual()) {
                const auto offset = context.getASTRecordLayout(method->getParent())
                                        .getBaseClassOffset(part->getBaseClass()->getAsCXXRecordDecl());
                initialise(self + constant(offset.getQuantity()), value->getType(), value);
            } else {
                memory.escape(self);
                evaluateOther(*value);
                memory.clobber(self.block);
            }
        }
    run(function.getBody());
    land(firstJump, clang::Stmt::ReturnStmtClass);
    jumps.resize(firstJump);
    Value value =
        function.getReturnType()->isVoidType() ? Value() : memory.load(result, shape(function.getReturnType()));
    for (const auto& [variable, place] : frames.back().variables)
        if (variable->getDeclContext() == &function && !llvm::cast<clang::VarDecl>(variable)->isStaticLocal())
            memory.state.contents.erase(place.block);
    memory.state.contents.erase(result.block);
    frames.pop_back();
    return value;
}

/// A library writes only through what it is given. C's library and the streams keep no pointer; the rest may.
void Interpreter::callUnseen(const FunctionDecl* function, const std::optional<Pointer>& self,
                             llvm::ArrayRef<const clang::Expr*> expressions, const std::vector<Value>& arguments) {
    const auto* method = llvm::dyn_cast_or_null<clang::CXXMethodDecl>(function);
    bool runsProgram = function == nullptr ||
                       (parse.isUserCode(function->getLocation()) && function->getBuiltinID() == 0) ||
                       (method != nullptr && method->isVirtual());
    const auto mayCall = [&](const clang::CXXRecordDecl* record) {
        if (record != nullptr && record->isLambda())
            memory.escape(placeOf(*record->getLambdaCallOperator()));
        runsProgram |= record != nullptr && record->hasDefinition() &&
                       (record->isLambda() || nameOf(*record) == "function" ||
                        (parse.isUserCode(record->getLocation()) && !record->isCLike()));
    };
    mayCall(method != nullptr ? method->getParent() : nullptr);
    for (const clang::Expr* argument : expressions) {
        mayCall(argument->getType()->getAsCXXRecordDecl());
        const auto* named = dyn_cast<clang::DeclRefExpr>(argument->IgnoreImplicit());
        if (named == nullptr || parse.isUserCode(named->getDecl()->getLocation())) // Not for `std::endl`.
            runsProgram |= argument->getType()->isFunctionPointerType() || argument->getType()->isFunctionType();
    }
    const bool isStream = function != nullptr && is_contained({clang::OO_LessLess, clang::OO_GreaterGreater},
                                                              function->getOverloadedOperator());
    const bool isPlain = !runsProgram && (function->isExternC() || isStream || nameOf(*function).starts_with("cuda"));
    if (function != nullptr)
        memory.escape(placeOf(*function));

    const auto pass = [&](const Value& value, bool writable) {
        const auto* pointer = std::get_if<Pointer>(&value);
        if (pointer == nullptr || runsProgram || (writable && !isPlain) ||
            (pointer->block != ir::none && memory.blocks[pointer->block].function != nullptr))
            memory.escape(value);
        else if (const auto cells = memory.state.contents.find(pointer->block); cells != memory.state.contents.end())
            memory.escape(Aggregate(cells->second));
        if (pointer != nullptr && writable)
            memory.clobber(pointer->block);
    };
    if (self && !isStream)
        pass(*self, !method->isConst());
    for (const auto& [expression, argument] : llvm::zip(expressions, arguments)) {
        // Streams, files and CUDA's events are handles that lead to none of the program's variables.
        const QualType pointee =
            expression->isGLValue() ? expression->getType() : expression->getType()->getPointeeType();
        const clang::RecordDecl* record = pointee.isNull() ? nullptr : pointee->getAsRecordDecl();
        const auto* pointer = std::get_if<Pointer>(&argument);
        const bool isHandle = isPlain && record != nullptr && !parse.isUserCode(record->getLocation()) &&
                              pointer != nullptr && pointer->block != ir::none &&
                              memory.blocks[pointer->block].kind == Block::Kind::Foreign;
        if (!isHandle)
            pass(argument, isWritable(*expression) && !(function != nullptr && nameOf(*function).ends_with("printf") &&
                                                        expression != expressions.front()));
    }
    if (!isPlain)
        memory.clobberEscaped(runsProgram);
    if (function != nullptr &&
        (function->isNoReturn() || isOneOf(nameOf(*function), {"exit", "abort", "__assert_fail"})))
        memory.state.isReachable = false;
}

/// (symbol, source, bytes[, offset...]). With anything less clear, every `__constant__` variable may change from now
/// on.
void Interpreter::copyToSymbol(const std::vector<Value>& arguments) {
    const auto number = [&](std::size_t i) {
        const auto* term = i < arguments.size() ? std::get_if<Expr>(&arguments[i]) : nullptr;
        return i >= arguments.size() ? 0 : term != nullptr ? valueOf(*term).value_or(-1) : -1;
    };
    const Pointer symbol = pointerFrom(arguments.at(0));
    const auto copy = deviceCopies.find(symbol.block);
    if (copy == deviceCopies.end() && symbol.block != ir::none &&
        memory.blocks[symbol.block].kind == Block::Kind::Global)
        return;
    if (copy == deviceCopies.end() || valueOf(symbol.offset) != 0 || number(2) <= 0 || number(3) != 0 ||
        number(2) > shape(copy->second.first->getType()).bytes) {
        for (const auto& [host, device] : deviceCopies)
            memory.escape(Pointer{device.second});
        return memory.clobberEscaped(false);
    }
    const Shape& type = shape(copy->second.first->getType());
    const Shape bytes{.kind = Shape::Kind::Array, .bytes = static_cast<std::uint64_t>(number(2))};
    const Shape& copied = bytes.bytes == type.bytes ? type : bytes;
    memory.store({copy->second.second}, copied, memory.load(pointerFrom(arguments[1]), copied));
    memory.blocks[copy->second.second].position = memory.position;
}

bool Interpreter::holdsZeros(const Value& source, const Expr& bytes) const {
    const auto* pointer = std::get_if<Pointer>(&source);
    if (pointer == nullptr || valueOf(pointer->offset) != 0 || !valueOf(bytes))
        return false;
    for (std::int64_t offset = 0; offset < bytes.value;) {
        const Cell* cell = findCell(memory.state, {pointer->block, offset});
        if (cell == nullptr || !same(cell->value, constant(0)))
            return false;
        offset += static_cast<std::int64_t>(cell->bytes);
    }
    return true;
}

/// CUDA's runtime. An allocation is taken to succeed; the status that it returns stays unknown.
std::optional<Value> Interpreter::callRuntime(StringRef name, const clang::CallExpr& call,
                                              const std::vector<Value>& arguments) {
    const auto integer = [&](unsigned i) { return integerFrom(arguments[i], call.getArg(i)->getType()); };
    const auto allocate = [&](Expr bytes) {
        const Pointer holder = pointerFrom(arguments[0]);
        const std::string holderName = holder.block != ir::none ? memory.blocks[holder.block].name : "";
        memory.store(holder, shape(context.VoidPtrTy),
                     Pointer{memory.allocate({Block::Kind::Device, holderName, {}, std::move(bytes)})});
    };
    const auto* first = arguments.empty() ? nullptr : std::get_if<Pointer>(arguments.data());
    if (isOneOf(name, {"cudaMalloc", "cudaMallocManaged", "cudaMallocAsync", "cudaMallocHost", "cudaHostAlloc"}) &&
        arguments.size() >= 2) {
        allocate(integer(1));
    } else if (name == "cudaMallocPitch" && arguments.size() == 4) {
        // Every device pads rows to a multiple of at least 32 bytes.
        const Expr pitch = memory.fresh({0, powerOfTwo(31) - 1}, "pitch");
        memory.assume(apply(Kind::And, apply(Kind::Le, integer(2), pitch),
                            apply(Kind::Eq, apply(Kind::Rem, pitch, constant(32)), constant(0))),
                      pitch.index);
        memory.store(pointerFrom(arguments[1]), shape(context.getSizeType()), pitch);
        allocate(apply(Kind::Mul, pitch, integer(3)));
    } else if (isOneOf(name, {"cudaFree", "cudaFreeHost", "cudaFreeAsync"})) {
        if (first != nullptr && first->block != ir::none)
            memory.state.freed.insert(first->block);
    } else if (isOneOf(name, {"cudaMemset", "cudaMemcpy"}) && arguments.size() >= 3 && first != nullptr &&
               first->block != ir::none && memory.blocks[first->block].bytes) {
        const Expr bytes = *memory.blocks[first->block].bytes;
        memory.clobber(first->block);
        if (valueOf(first->offset) == 0 && same(bytes, integer(2)) &&
            (same(arguments[1], constant(0)) || holdsZeros(arguments[1], bytes)))
            memory.state.zeroed[first->block] = memory.position;
    } else if (name == "cudaMemcpyToSymbol" && arguments.size() >= 3) {
        copyToSymbol(arguments);
    } else if (name.starts_with("cuda") && name.contains("Symbol") && !name.contains("FromSymbol")) {
        copyToSymbol({Value()});
        return std::nullopt;
    } else if (isOneOf(name, {"cudaFuncSetAttribute", "cudaFuncSetCacheConfig", "cudaFuncSetSharedMemConfig"})) {
        // These take a kernel without launching it.
    } else if (name == "cudaFuncGetAttributes" || name.starts_with("cudaOccupancy")) {
        for (const Value& argument : arguments)
            if (const auto* result = std::get_if<Pointer>(&argument))
                memory.clobber(result->block);
    } else {
        return std::nullopt;
    }
    return memory.arbitrary(shapeOfValue(call));
}

std::optional<Value> Interpreter::callLibrary(StringRef name, const clang::CallExpr& call,
                                              const std::vector<Value>& arguments) {
    const QualType type = call.getType();
    if (isOneOf(name, {"malloc", "calloc", "aligned_alloc"}))
        return temporary();
    if (name == "free")
        return Value();
    if (isOneOf(name, {"move", "forward", "addressof", "__builtin_expect"}) && !arguments.empty() &&
        arguments.size() < 3)
        return arguments[0];
    if (isOneOf(name, {"min", "max"}) && arguments.size() == 2 && type->isIntegerType()) {
        const auto operand = [&](unsigned i) {
            const QualType given = call.getArg(i)->getType();
            const Value value =
                call.getArg(i)->isGLValue() ? memory.load(pointerFrom(arguments[i]), shape(given)) : arguments[i];
            return integerFrom(converted(value, given, type), type);
        };
        const Expr a = operand(0), b = operand(1);
        Expr extreme = name == "min" ? smaller(a, b) : larger(a, b);
        if (!call.isGLValue())
            return extreme;
        Pointer place = temporary();
        memory.store(place, shape(type), extreme);
        return place;
    }
    if (isOneOf(name, {"ceil", "ceilf", "floor", "floorf"}) && arguments.size() == 1) {
        const bool isUp = name.starts_with("ceil");
        if (const auto* real = std::get_if<double>(arguments.data()))
            return isUp ? std::ceil(*real) : std::floor(*real);
        if (const auto* quotient = std::get_if<Quotient>(arguments.data()))
            return Quotient{std::get<Expr>(rounded(*quotient, isUp ? 1 : -1)), constant(1), quotient->exactBits};
    }
    return callRuntime(name, call, arguments);
}

/// A std::vector is its size, in its first cell. Its elements are never known.
std::optional<Value> Interpreter::callVector(const clang::CXXMethodDecl& method, const Pointer& self,
                                             const clang::Expr& call) {
    if (nameOf(method) == "size")
        return memory.load(self, shape(context.getSizeType()));
    if (method.getOverloadedOperator() != clang::OO_Subscript &&
        !isOneOf(nameOf(method), {"data", "at", "front", "back", "begin", "end"}))
        return std::nullopt;
    if (shapeOfValue(call).kind != Shape::Kind::Pointer)
        return Value();
    const Pointer elements = temporary();
    memory.escape(elements);
    return elements + memory.fresh({0, powerOfTwo(48)});
}

std::vector<Value> Interpreter::evaluateAll(llvm::ArrayRef<const clang::Expr*> expressions) {
    std::vector<Value> values;
    values.reserve(expressions.size());
    for (const clang::Expr* expression : expressions)
        values.push_back(evaluate(expression));
    return values;
}

void Interpreter::construct(const Pointer& target, const clang::CXXConstructExpr& construction) {
    const clang::CXXConstructorDecl& constructor = *construction.getConstructor();
    const Shape& type = shape(construction.getType());
    if (constructor.isTrivial()) {
        if (construction.getNumArgs() == 1)
            memory.store(target, type, read(construction.getArg(0)));
        return;
    }
    const llvm::ArrayRef expressions(construction.getArgs(), construction.getNumArgs());
    const std::vector<Value> arguments = evaluateAll(expressions);
    if (isStandardVector(*constructor.getParent()) && !expressions.empty() &&
        expressions[0]->getType()->isIntegerType() && expressions[0]->isPRValue() &&
        construction.getType()->isRecordType() && llvm::all_of(expressions.drop_front(), [](const clang::Expr* rest) {
            return rest->isDefaultArgument() || rest->getType()->isArithmeticType();
        }))
        memory.store(target, shape(context.getSizeType()), arguments[0]);
    else if (!construction.getType()->isArrayType() && shouldEnter(constructor))
        enter(constructor, target, arguments);
    else
        callUnseen(&constructor, target, expressions, arguments);
}

void Interpreter::launch(const clang::CUDAKernelCallExpr& call) {
    const Pointer callee = address(call.getCallee());
    Launch made{.position = parse.position(call.getBeginLoc())};
    const std::vector<Value> configuration = evaluateAll({call.getConfig()->getArgs(), call.getConfig()->getNumArgs()});
    made.arguments = evaluateAll({call.getArgs(), call.getNumArgs()});
    if (!memory.state.isReachable)
        return;
    made.kernel = callee.block != ir::none ? memory.blocks[callee.block].function : nullptr;
    made.grid = configuration.at(0);
    made.block = configuration.at(1);
    made.sharedBytes = configuration.at(2);
    made.state = {
        .guards = memory.state.guards, .freed = memory.state.freed, .zeroed = std::exchange(memory.state.zeroed, {})};
    for (const auto& [host, device] : deviceCopies)
        if (const auto cells = memory.state.contents.find(device.second); cells != memory.state.contents.end())
            made.constants.push_back({device.first->getNameAsString(), shape(device.first->getType()), cells->second,
                                      memory.blocks[device.second].position});
    // It may write what the host has read through a pointer of unknown origin.
    for (const Value& argument : made.arguments)
        if (const auto* pointer = std::get_if<Pointer>(&argument))
            memory.state.contents.erase(pointer->block);
    if (made.kernel != nullptr) // If it is unknown, its address has escaped.
        launches.push_back(std::move(made));
}

Value Interpreter::call(const clang::CallExpr& call) {
    if (const auto* kernelCall = dyn_cast<clang::CUDAKernelCallExpr>(&call)) {
        launch(*kernelCall);
        return {};
    }
    const FunctionDecl* function = call.getDirectCallee();
    const auto* method = llvm::dyn_cast_or_null<clang::CXXMethodDecl>(function);
    const auto* memberCall = dyn_cast<clang::CXXMemberCallExpr>(&call);
    if ((memberCall != nullptr && method == nullptr) || call.isUnevaluatedBuiltinCall(context))
        return evaluateOther(call);
    if (const Pointer callee = function == nullptr ? address(call.getCallee()) : Pointer(); callee.block != ir::none)
        function = memory.blocks[callee.block].function;

    llvm::ArrayRef expressions(call.getArgs(), call.getNumArgs());
    std::optional<Pointer> self;
    if (memberCall != nullptr) {
        self = address(memberCall->getImplicitObjectArgument());
    } else if (method != nullptr && llvm::isa<clang::CXXOperatorCallExpr>(call)) {
        self = address(expressions.front());
        expressions = expressions.drop_front();
    }
    if (self && method->isTrivial() && expressions.size() == 1) { // An assignment.
        memory.store(*self, shape(expressions[0]->getType()), read(expressions[0]));
        return *self;
    }
    const std::vector<Value> arguments = evaluateAll(expressions);
    if (!memory.state.isReachable)
        return {};

    if (function != nullptr && (!parse.isUserCode(function->getLocation()) || function->getBuiltinID() != 0)) {
        std::optional<Value> known = method == nullptr ? callLibrary(nameOf(*function), call, arguments)
                                     : self && isStandardVector(*method->getParent()) ? callVector(*method, *self, call)
                                                                                      : std::nullopt;
        if (known)
            return std::move(*known);
    }
    if (function != nullptr && shouldEnter(*function))
        return enter(*function, self.value_or(Pointer()), arguments);
    callUnseen(function, self, expressions, arguments);
    return memory.arbitrary(shapeOfValue(call));
}

} // namespace gridproof::frontend::host
