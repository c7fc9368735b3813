#include "frontend/scope.h"

#include "frontend/kernels.h"

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Parse/Parser.h>
#include <clang/Sema/TemplateDeduction.h>
#include <llvm/ADT/ScopeExit.h>

namespace gridproof::frontend {
namespace {

namespace tok = clang::tok;
using llvm::dyn_cast;

constexpr unsigned mostTokensInExpansion = 200'000;

/// Makes `code` the next thing that the preprocessor gives, then an end of file. Returns where it starts.
clang::SourceLocation inject(clang::Preprocessor& preprocessor, const std::string& code,
                             llvm::function_ref<bool(llvm::StringRef)> mayExpand) {
    clang::SourceManager& sources = preprocessor.getSourceManager();
    const clang::FileID file =
        sources.createFileID(llvm::MemoryBuffer::getMemBufferCopy(code, "<fact>"), clang::SrcMgr::C_User, 0, 0,
                             sources.getLocForEndOfFile(sources.getMainFileID()));
    clang::Lexer lexer(file, sources.getBufferOrFake(file), sources, preprocessor.getLangOpts());
    std::vector<clang::Token> tokens;
    do {
        clang::Token& token = tokens.emplace_back();
        lexer.LexFromRawLexer(token);
        if (token.is(tok::raw_identifier) && !mayExpand(preprocessor.LookUpIdentifierInfo(token)->getName()))
            token.setFlag(clang::Token::DisableExpand);
    } while (tokens.back().isNot(tok::eof));
    preprocessor.EnterTokenStream(llvm::ArrayRef(tokens).copy(preprocessor.getPreprocessorAllocator()), false, false);
    return sources.getLocForStartOfFile(file);
}

Position advance(const specs::Text& text, std::size_t offset) {
    Position position = text.position;
    for (const char character : std::string_view(text.text).substr(0, offset)) {
        if (character == '\n' && position.line != 0)
            position = {position.file, position.line + 1, 1};
        else if (position.column != 0)
            ++position.column;
    }
    return position;
}

/// Takes the errors that Clang reports while it lives, so that they do not count against the file.
class ErrorTrap {
public:
    explicit ErrorTrap(const Parse& parse) : errors(parse.observed().errors), known(errors.size()) {
        parse.compiler().getDiagnostics().Reset(true);
    }
    ErrorTrap(const ErrorTrap&) = delete;
    ~ErrorTrap() { errors.resize(known); }

    const CompileError* first() const { return errors.size() > known ? &errors[known] : nullptr; }

private:
    std::vector<CompileError>& errors;
    std::size_t known;
};

/// What stands for the template parameters of an instantiation.
std::vector<clang::NamedDecl*> templateParameters(clang::FunctionDecl& kernel) {
    std::vector<clang::NamedDecl*> declarations;
    if (kernel.getPrimaryTemplate() == nullptr)
        return declarations;
    clang::ASTContext& context = kernel.getASTContext();
    const clang::FunctionDecl* pattern = kernel.getTemplateInstantiationPattern();
    const auto* generic = pattern != nullptr ? pattern->getDescribedFunctionTemplate() : kernel.getPrimaryTemplate();
    for (const auto& [parameter, argument] :
         llvm::zip(*generic->getTemplateParameters(), kernel.getTemplateSpecializationArgs()->asArray())) {
        const clang::SourceLocation at = parameter->getLocation();
        if (argument.getKind() == clang::TemplateArgument::Type) {
            declarations.push_back(clang::TypedefDecl::Create(context, &kernel, at, at, parameter->getIdentifier(),
                                                              context.getTrivialTypeSourceInfo(argument.getAsType())));
        } else if (argument.getKind() == clang::TemplateArgument::Integral) {
            const llvm::APSInt value = argument.getAsIntegral().extOrTrunc(64);
            const clang::QualType wide = context.getIntTypeForBitwidth(64, value.isSigned() ? 1 : 0);
            const clang::QualType type = argument.getIntegralType();
            auto* variable = clang::VarDecl::Create(context, &kernel, at, at, parameter->getIdentifier(),
                                                    type.withConst(), nullptr, clang::SC_Static);
            variable->setConstexpr(true);
            variable->setInit(clang::ImplicitCastExpr::Create(context, type, clang::CK_IntegralCast,
                                                              clang::IntegerLiteral::Create(context, value, wide, at),
                                                              nullptr, clang::VK_PRValue, {}));
            declarations.push_back(variable);
        }
    }
    return declarations;
}

/// Template parameters, parameters, and the types and constants of the body's outermost block.
std::vector<clang::NamedDecl*> localNames(clang::FunctionDecl& kernel) {
    std::vector<clang::NamedDecl*> names = templateParameters(kernel);
    llvm::append_range(names, kernel.parameters());
    if (const auto* body = llvm::dyn_cast_or_null<clang::CompoundStmt>(kernel.getBody()))
        for (const clang::Stmt* statement : body->body())
            if (const auto* group = dyn_cast<clang::DeclStmt>(statement))
                for (clang::Decl* declaration : group->decls()) {
                    if (const auto* enumeration = dyn_cast<clang::EnumDecl>(declaration))
                        llvm::append_range(names, enumeration->enumerators());
                    if (llvm::isa<clang::VarDecl, clang::TypeDecl>(declaration))
                        names.push_back(llvm::cast<clang::NamedDecl>(declaration));
                }
    llvm::erase_if(names, [](const clang::NamedDecl* name) { return name->getIdentifier() == nullptr; });
    return names;
}

/// While it lives, the parser stands inside the kernel, at the first token of `code`.
class Inside {
public:
    Inside(const Parse& parse, clang::FunctionDecl& kernel, const std::string& code)
        : trap(parse), parser(parse.parser()), sema(parser.getActions()), context(sema, &kernel),
          scope(&parser, clang::Scope::FnScope | clang::Scope::DeclScope | clang::Scope::CompoundStmtScope) {
        sema.PushFunctionScope();
        parser.getCurScope()->setEntity(&kernel);
        if (!kernel.isDependentContext())
            for (clang::NamedDecl* name : localNames(kernel)) {
                parser.getCurScope()->AddDecl(name);
                sema.IdResolver.AddDecl(name);
            }
        // The semicolons keep the parser's look-ahead from running past the end.
        end = inject(sema.getPreprocessor(), code + ";;;", [](llvm::StringRef) {
                  return false;
              }).getLocWithOffset(static_cast<int>(code.size()));
        parser.ConsumeAnyToken();
    }
    Inside(const Inside&) = delete;

    ~Inside() {
        while (parser.getCurToken().isNot(tok::eof))
            parser.ConsumeAnyToken();
        scope.Exit();
        sema.PopFunctionScopeInfo();
    }

    clang::Expr* expression() {
        const clang::ExprResult result = parser.ParseConstantExpression();
        return result.isUsable() && isComplete() && !result.get()->containsErrors() ? result.get() : nullptr;
    }

    clang::QualType type() {
        const clang::TypeResult result = parser.ParseTypeName();
        return result.isUsable() && isComplete() ? clang::Sema::GetTypeFromParser(result.get()) : clang::QualType();
    }

private:
    bool isComplete() const { return trap.first() == nullptr && parser.getCurToken().getLocation() == end; }

    ErrorTrap trap;
    clang::Parser& parser;
    clang::Sema& sema;
    clang::Sema::ContextRAII context;
    clang::Parser::ParseScope scope;
    clang::SourceLocation end;
};

/// Brings back each macro that was undefined or redefined after the kernel began.
void rewindMacros(const Parse& parse, const clang::FunctionDecl& kernel) {
    clang::Preprocessor& preprocessor = parse.compiler().getPreprocessor();
    const clang::SourceManager& sources = preprocessor.getSourceManager();
    const clang::SourceRange body = sources.getExpansionRange(kernel.getSourceRange()).getAsRange();
    for (clang::IdentifierInfo* name : parse.observed().changedMacros) {
        const clang::MacroDirective* history = preprocessor.getLocalMacroDirectiveHistory(name);
        for (const clang::SourceLocation at : {body.getEnd(), body.getBegin()}) {
            auto then = history->findDirectiveAtLoc(at, sources);
            if (!then)
                continue;
            // Placed at the end of the file, it does not alter the history that other kernels see.
            if (then.getMacroInfo() != preprocessor.getMacroInfo(name))
                preprocessor.appendDefMacroDirective(name, then.getMacroInfo(),
                                                     sources.getLocForEndOfFile(sources.getMainFileID()));
            break;
        }
    }
}

Token::Kind kindOf(const clang::Token& token) {
    if (token.is(tok::identifier))
        return Token::Kind::Identifier;
    if (token.isLiteral())
        return Token::Kind::Literal;
    return tok::getKeywordSpelling(token.getKind()) != nullptr ? Token::Kind::Keyword : Token::Kind::Punctuation;
}

} // namespace

std::vector<Token> Scope::expand(const specs::Text& text, const std::vector<std::string>& reserved) const {
    clang::Preprocessor& preprocessor = parse.compiler().getPreprocessor();
    const ErrorTrap trap(parse);
    rewindMacros(parse, kernel);
    const clang::SourceLocation start =
        inject(preprocessor, text.text, [&](llvm::StringRef name) { return !llvm::is_contained(reserved, name); });
    const auto position = [&](clang::SourceLocation location) {
        return advance(text,
                       preprocessor.getSourceManager().getFileLoc(location).getRawEncoding() - start.getRawEncoding());
    };

    const auto unwatch = llvm::make_scope_exit([&] { preprocessor.setTokenWatcher(nullptr); });
    preprocessor.setTokenWatcher([&, seen = 0U](const clang::Token&) mutable {
        if (++seen > mostTokensInExpansion)
            throw InputError(text.position, "a macro here expands to too many tokens");
    });
    std::vector<Token> tokens;
    clang::Token token;
    for (preprocessor.Lex(token); token.isNot(tok::eof); preprocessor.Lex(token)) {
        // `and` and `not` arrive as what they stand for.
        const char* punctuation = tok::getPunctuatorSpelling(token.getKind());
        if (!token.isAnnotation())
            tokens.push_back({kindOf(token), punctuation != nullptr ? punctuation : preprocessor.getSpelling(token),
                              position(token.getLocation())});
    }
    if (const CompileError* error = trap.first())
        throw InputError(position(error->location), error->message);
    tokens.push_back({Token::Kind::End, "", advance(text, text.text.size())});
    return tokens;
}

std::optional<Number> Scope::constant(const std::string& code) const {
    Inside inside(parse, kernel, code);
    const clang::Expr* expression = inside.expression();
    clang::Expr::EvalResult result;
    if (expression == nullptr || expression->isValueDependent() ||
        !expression->EvaluateAsRValue(result, parse.context(), true) || result.HasSideEffects)
        return std::nullopt;
    if (result.Val.isFloat())
        return result.Val.getFloat().convertToDouble();
    if (!result.Val.isInt() || result.Val.getInt().getBitWidth() > 64)
        return std::nullopt;
    const llvm::APSInt& value = result.Val.getInt();
    return value.isSigned() ? Integer{value.getSExtValue()} : Integer{value.getZExtValue()};
}

std::optional<Shape> Scope::type(const std::string& code) const {
    const clang::QualType found = Inside(parse, kernel, code).type();
    return found.isNull() ? std::nullopt : std::optional(shapeOf(parse.context(), found));
}

std::optional<Shape> Scope::variable(const std::string& code) const {
    const clang::Expr* expression = Inside(parse, kernel, code).expression();
    const auto* reference = dyn_cast_or_null<clang::DeclRefExpr>(expression ? expression->IgnoreImplicit() : nullptr);
    if (reference == nullptr || !llvm::isa<clang::VarDecl>(reference->getDecl()))
        return std::nullopt;
    return shapeOf(parse.context(), reference->getDecl()->getType());
}

std::vector<std::string> Scope::names() const {
    std::vector<std::string> found;
    const auto add = [&](const clang::NamedDecl& declaration) {
        const auto* variable = dyn_cast<clang::VarDecl>(&declaration);
        if (variable == nullptr || variable->hasGlobalStorage() || variable->getType().isConstQualified())
            found.push_back(declaration.getNameAsString());
    };
    for (const clang::NamedDecl* name : localNames(kernel))
        add(*name);
    forEachDeclaration(parse, [&](const clang::Decl& declaration) {
        if (!parse.isUserCode(declaration.getLocation()))
            return;
        if (const auto* enumeration = dyn_cast<clang::EnumDecl>(&declaration))
            for (const clang::EnumConstantDecl* enumerator : enumeration->enumerators())
                add(*enumerator);
        else if (const auto* global = dyn_cast<clang::VarDecl>(&declaration))
            add(*global);
    });
    const clang::Preprocessor& preprocessor = parse.compiler().getPreprocessor();
    for (const auto& [name, state] : preprocessor.macros(false))
        if (const clang::MacroInfo* macro = preprocessor.getMacroInfo(name);
            macro != nullptr && !name->getName().starts_with("_") && parse.isUserCode(macro->getDefinitionLoc()))
            found.push_back(name->getName().str());
    std::ranges::sort(found);
    return found;
}

clang::FunctionDecl* Scope::instantiate(const std::string& arguments) const {
    clang::Sema& sema = parse.compiler().getSema();
    clang::FunctionDecl* instance = nullptr;
    {
        Inside inside(parse, kernel, "&" + kernel.getNameAsString() + arguments);
        clang::Expr* address = inside.expression();
        if (address == nullptr)
            return nullptr;
        forEachNode(address, [&](const clang::Stmt& node) {
            if (const auto* reference = dyn_cast<clang::DeclRefExpr>(&node); reference != nullptr && !instance)
                instance = const_cast<clang::FunctionDecl*>(reference->getDecl()->getAsFunction());
            const auto* overloads = dyn_cast<clang::OverloadExpr>(&node);
            if (overloads == nullptr)
                return;
            clang::TemplateArgumentListInfo written;
            overloads->copyTemplateArgumentsInto(written);
            clang::sema::TemplateDeductionInfo deduction(kernel.getLocation());
            if (sema.DeduceTemplateArguments(kernel.getDescribedFunctionTemplate(), &written, instance, deduction,
                                             true) != clang::TemplateDeductionResult::Success)
                instance = nullptr;
        });
    }
    if (instance == nullptr)
        return nullptr;
    sema.InstantiateFunctionDefinition(kernel.getLocation(), instance, true);
    sema.PerformPendingInstantiations();
    return instance->isDefined() ? instance->getDefinition() : instance;
}

} // namespace gridproof::frontend
