#include "frontend/emit.h"

#include "frontend/kernels.h"
#include "frontend/lower/lower.h"

#include <clang/AST/Attr.h>
#include <clang/AST/GlobalDecl.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Frontend/CompilerInstance.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>

namespace gridproof::frontend {
namespace {

using Declarations = llvm::SetVector<const clang::Decl*>;

/// Unoptimised, a C99 `inline` function has a body only if it must be inlined.
void demandBody(clang::FunctionDecl& function) {
    clang::ASTContext& context = function.getASTContext();
    if (!function.isDefined() || context.GetGVALinkageForFunction(&function) != clang::GVA_AvailableExternally)
        return;
    function.dropAttr<clang::NoInlineAttr>();
    if (!function.hasAttr<clang::AlwaysInlineAttr>())
        function.addAttr(clang::AlwaysInlineAttr::CreateImplicit(context));
}

std::unique_ptr<clang::CodeGenerator> generate(const Parse& parse, const clang::FunctionDecl& kernel,
                                               const Declarations& declarations, llvm::LLVMContext& context) {
    clang::CompilerInstance& compiler = parse.compiler();
    compiler.getDiagnostics().Reset(true); // Errors elsewhere in the file would stop the generator.
    std::vector<CompileError>& errors = parse.observed().errors;
    const std::size_t known = errors.size();

    std::unique_ptr<clang::CodeGenerator> generator(clang::CreateLLVMCodeGen(
        compiler.getDiagnostics(), "kernel", &compiler.getVirtualFileSystem(), compiler.getHeaderSearchOpts(),
        compiler.getPreprocessorOpts(), compiler.getCodeGenOpts(), context));
    generator->Initialize(parse.context());
    for (const clang::Decl* used : declarations) {
        auto* declaration = const_cast<clang::Decl*>(used);
        auto* variable = llvm::dyn_cast<clang::VarDecl>(declaration);
        if (auto* function = llvm::dyn_cast<clang::FunctionDecl>(declaration))
            demandBody(*function);
        if (variable != nullptr && variable->isThisDeclarationADefinition() == clang::VarDecl::TentativeDefinition)
            generator->CompleteTentativeDefinition(variable);
        else if (variable != nullptr ? variable->isFileVarDecl() : declaration->hasBody())
            generator->HandleTopLevelDecl(clang::DeclGroupRef(declaration));
    }
    generator->GetAddrOfGlobal(&kernel, false);
    generator->HandleTranslationUnit(parse.context());

    if (errors.size() > known) {
        const CompileError error = errors[known];
        errors.resize(known);
        throw InputError(error.position, error.message);
    }
    return generator;
}

/// Adds the definitions that the module refers to although the AST does not name them, such as a base's destructor.
bool addMissing(clang::CodeGenerator& generator, Declarations& declarations) {
    const std::size_t before = declarations.size();
    for (const llvm::Function& function : generator.GetModule()->functions())
        if (function.isDeclaration())
            if (const clang::Decl* missing = generator.GetDeclForMangledName(function.getName());
                missing != nullptr && missing->hasBody())
                for (const clang::Decl* used : usedBy(*missing))
                    declarations.insert(used);
    return declarations.size() > before;
}

} // namespace

ir::Kernel emitAndLower(const Parse& parse, const clang::FunctionDecl& kernel, ir::Kernel signature,
                        UnknownCalls unknownCalls) {
    const std::vector<const clang::Decl*> named = usedBy(kernel);
    Declarations declarations(named.begin(), named.end());
    for (;;) {
        llvm::LLVMContext context;
        const std::unique_ptr<clang::CodeGenerator> generator = generate(parse, kernel, declarations, context);
        if (addMissing(*generator, declarations))
            continue;
        llvm::Function* function = generator->GetModule()->getFunction(generator->GetMangledName(&kernel));
        if (function == nullptr || function->isDeclaration())
            throw InputError(signature.position, "Clang gives this kernel no body");
        return lowerKernel(*function, std::move(signature), unknownCalls);
    }
}

} // namespace gridproof::frontend
