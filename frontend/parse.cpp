#include "frontend/parse.h"

#include "frontend/embedded.h"
#include "frontend/toolkit.h"
#include "support/files.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Basic/Stack.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <clang/Parse/Parser.h>
#include <clang/Serialization/ASTWriter.h>
#include <fmt/format.h>
#include <llvm/Support/BLAKE3.h>
#include <llvm/Support/BuryPointer.h>
#include <llvm/Support/VirtualFileSystem.h>

namespace gridproof::frontend {
namespace {

using clang::SourceLocation;

/// On from the start, as with vendors' compilers, so that a missing pragma is no error.
constexpr const char* enabledExtensions[] = {"cl_khr_fp16",
                                             "cl_khr_fp64",
                                             "cl_khr_3d_image_writes",
                                             "cl_clang_storage_class_specifiers",
                                             "__cl_clang_variadic_functions",

                                             "__cl_clang_bitfields"};

Position positionOf(const clang::SourceManager& sources, SourceLocation location) {
    const clang::PresumedLoc presumed = sources.getPresumedLoc(sources.getFileLoc(location));
    return presumed.isValid() ? Position{presumed.getFilename(), presumed.getLine(), presumed.getColumn()} : Position{};
}

LineRange linesOf(const clang::SourceManager& sources, clang::SourceRange range) {
    const clang::CharSourceRange written = sources.getExpansionRange(range);
    return {sources.getFilename(written.getBegin()).str(), sources.getExpansionLineNumber(written.getBegin()),
            sources.getExpansionLineNumber(written.getEnd())};
}

std::unique_ptr<llvm::MemoryBuffer> readSource(const Source& source) {
    const std::string contents = source.text ? *source.text : readFile(source.path);
    llvm::StringRef text = contents;
    if (text.size() > maximumSourceBytes)
        throw InputError({source.path}, fmt::format("the file is over the limit of {} MiB", maximumSourceBytes >> 20));
    if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
        throw InputError({source.path}, "the file is UTF-16, which compilers do not read; save it as UTF-8");
    text = text.rtrim('\0');
    if (text.contains('\0'))
        throw InputError({source.path}, "this is a binary file, not source text");
    text.consume_front("\xEF\xBB\xBF"); // Clang would count it in the columns of line 1.
    return llvm::MemoryBuffer::getMemBufferCopy(text, source.path);
}

llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> fileSystem() {
    auto embedded = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
    for (const EmbeddedFile& file : embeddedFiles())
        embedded->addFile(llvm::Twine(embeddedRoot) + file.name, 0, llvm::MemoryBuffer::getMemBuffer(file.contents));
    auto both = llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(llvm::vfs::getRealFileSystem());
    both->pushOverlay(embedded);
    return both;
}

class ErrorCollector : public clang::DiagnosticConsumer {
public:
    ErrorCollector(clang::CompilerInstance& instance, Observations& into) : compiler(instance), observed(into) {}

    void HandleDiagnostic(clang::DiagnosticsEngine::Level level, const clang::Diagnostic& diagnostic) override {
        if (level < clang::DiagnosticsEngine::Error)
            return;
        llvm::SmallString<128> message;
        diagnostic.FormatDiagnostic(message);
        CompileError error{.location = diagnostic.getLocation(), .message = message.str().str()};
        error.diagnostic = diagnostic.getID();
        if (error.location.isValid())
            locate(error, diagnostic.getSourceManager());
        observed.errors.push_back(std::move(error));
    }

private:
    void locate(CompileError& error, const clang::SourceManager& sources) const {
        SourceLocation shown = sources.getFileLoc(error.location);
        bool innermost = true;
        if (compiler.hasSema())
            for (const auto& step : llvm::reverse(compiler.getSema().CodeSynthesisContexts)) {
                if (step.Kind == step.TemplateInstantiation && std::exchange(innermost, false))
                    error.instantiation = llvm::dyn_cast_or_null<clang::FunctionDecl>(step.Entity);
                if (sources.isInSystemHeader(shown) && step.PointOfInstantiation.isValid())
                    shown = sources.getFileLoc(step.PointOfInstantiation);
            }
        error.position = positionOf(sources, shown);
    }

    clang::CompilerInstance& compiler;
    Observations& observed;
};

class Observer : public clang::PPCallbacks {
public:
    Observer(clang::Preprocessor& watched, Observations& into)
        : preprocessor(watched), sources(watched.getSourceManager()), observed(into),
          isCuda(watched.getLangOpts().CUDA) {}

    void FileChanged(SourceLocation location, FileChangeReason reason, clang::SrcMgr::CharacteristicKind kind,
                     clang::FileID) override {
        inUserCode = !clang::SrcMgr::isSystem(kind);
        const clang::OptionalFileEntryRef file = sources.getFileEntryRefForID(sources.getFileID(location));
        if (reason != EnterFile || !file || file->getName().starts_with(embeddedRoot))
            return;
        if (!llvm::is_contained(observed.files, file->getName()))
            observed.files.push_back(file->getName().str());
    }

    void InclusionDirective(SourceLocation hash, const clang::Token&, llvm::StringRef name, bool,
                            clang::CharSourceRange, clang::OptionalFileEntryRef file, llvm::StringRef, llvm::StringRef,
                            const clang::Module*, bool, clang::SrcMgr::CharacteristicKind) override {
        if (file && static_cast<std::size_t>(file->getSize()) > maximumSourceBytes)
            throw InputError(positionOf(sources, hash),
                             fmt::format("{} is over the limit of {} MiB", name.str(), maximumSourceBytes >> 20));
    }

    bool FileNotFound(llvm::StringRef name) override {
        if (isCuda)
            observed.missingHeaders.push_back({name.str(), positionOf(sources, latest)});
        return isCuda;
    }

    void HasInclude(SourceLocation, llvm::StringRef name, bool, clang::OptionalFileEntryRef file,
                    clang::SrcMgr::CharacteristicKind) override {
        if (file)
            probed += name;
    }

    void MacroUndefined(const clang::Token& name, const clang::MacroDefinition& old,
                        const clang::MacroDirective*) override {
        if (old && inUserCode)
            observed.changedMacros.push_back(name.getIdentifierInfo());
    }

    void MacroDefined(const clang::Token& name, const clang::MacroDirective* directive) override {
        if (isCuda && inUserCode && !sources.isWrittenInCommandLineFile(name.getLocation()))
            observed.macros.push_back(name.getIdentifierInfo()->getName().str());
        if (directive->getPrevious() != nullptr && inUserCode)
            observed.changedMacros.push_back(name.getIdentifierInfo());
    }

    void PragmaOpenCLExtension(SourceLocation, const clang::IdentifierInfo* name, SourceLocation, unsigned) override {
        if (name->getName().starts_with("cl_") && !name->hasMacroDefinition())
            observed.unknownExtensions.push_back(name->getName().str());
    }

    void SourceRangeSkipped(clang::SourceRange range, SourceLocation end) override {
        if (inUserCode)
            observed.skipped.push_back(linesOf(sources, {range.getBegin(), end}));
    }

    /// Sees every token, also those of directives and of macro arguments on their way.
    void see(const clang::Token& token) {
        const bool reachesParser = std::exchange(delivered, preprocessor.getTokenCount()) != delivered;
        latest = token.getLocation();
        if (!inUserCode)
            return;
        if (++tokens > maximumTokens)
            throw InputError(
                positionOf(sources, sources.getExpansionLoc(latest)),
                fmt::format("the source expands to over the limit of {} tokens; does a macro explode?", maximumTokens));
        if (!reachesParser)
            return;
        const clang::tok::TokenKind before = std::exchange(previous, token.getKind());
        if (!isCuda) {
            if (before == clang::tok::period && token.is(clang::tok::identifier))
                spellUpperLane(const_cast<clang::Token&>(token));
            return;
        }
        if (token.is(clang::tok::identifier) && before != clang::tok::period && before != clang::tok::arrow) {
            observed.mentions.push_back({token.getIdentifierInfo(), latest});
            if (token.getIdentifierInfo()->isStr("global") && latest.isMacroID() &&
                preprocessor.getImmediateMacroName(latest) == "__global__")
                observed.kernelMarkers.push_back(latest);
        }
        if (token.is(clang::tok::lesslessless))
            observed.launches.push_back(latest);
    }

    std::string probed; ///< The headers that __has_include found.

private:
    /// Qualcomm names the upper lanes of a float32 `sg` to `sv`. Clang knows `sh` as `hi.s1`.
    void spellUpperLane(clang::Token& lane) {
        const llvm::StringRef name = lane.getIdentifierInfo()->getName();
        if (name.size() != 2 || name[0] != 's' || name[1] < 'g' || name[1] > 'v' ||
            !preprocessor.isMacroDefined("cl_qcom_extra_vector_types"))
            return;
        std::array rest{lane, lane};
        rest[0].setKind(clang::tok::period);
        rest[0].setIdentifierInfo(nullptr);
        rest[1].setIdentifierInfo(preprocessor.getIdentifierInfo(fmt::format("s{:x}", name[1] - 'g')));
        lane.setIdentifierInfo(preprocessor.getIdentifierInfo("hi"));
        preprocessor.EnterTokenStream(llvm::ArrayRef(rest).copy(preprocessor.getPreprocessorAllocator()), true, false);
    }

    clang::Preprocessor& preprocessor;
    const clang::SourceManager& sources;
    Observations& observed;
    const bool isCuda;
    bool inUserCode = true;
    std::size_t tokens = 0;
    unsigned delivered = 0;
    SourceLocation latest;
    clang::tok::TokenKind previous = clang::tok::unknown;
};

/// A compiler whose preprocessor is about to enter the source.
struct Session {
    Observations observed;
    std::unique_ptr<clang::CompilerInstance> compiler = std::make_unique<clang::CompilerInstance>();
    std::unique_ptr<clang::Parser> parser;
    Observer* observer = nullptr;

    Session(const Source& source, const Invocation& invocation, clang::TranslationUnitKind kind = clang::TU_Complete) {
        std::unique_ptr<llvm::MemoryBuffer> text = readSource(source);
        std::vector<const char*> arguments;
        arguments.reserve(invocation.arguments.size());
        for (const std::string& argument : invocation.arguments)
            arguments.push_back(argument.c_str());
        ErrorCollector collector(*compiler, observed);
        clang::DiagnosticsEngine early(new clang::DiagnosticIDs, new clang::DiagnosticOptions, &collector, false);
        if (!clang::CompilerInvocation::CreateFromArgs(compiler->getInvocation(), arguments, early))
            throw InputError({source.path}, "bad build options: " + observed.errors.at(0).message);
        compiler->getCodeGenOpts().MainFileName = source.path;
        compiler->createDiagnostics(new ErrorCollector(*compiler, observed));
        compiler->getDiagnostics().setFatalsAsError(source.language == Language::Cuda);
        compiler->createTarget();
        compiler->createSourceManager(*compiler->createFileManager(fileSystem()));

        clang::SourceManager& sources = compiler->getSourceManager();
        const clang::FileEntryRef file =
            compiler->getFileManager().getVirtualFileRef(source.path, static_cast<off_t>(text->getBufferSize()), 0);
        sources.overrideFileContents(file, std::move(text));
        sources.setMainFileID(sources.createFileID(file, {}, clang::SrcMgr::C_User));

        compiler->createPreprocessor(kind);
        clang::Preprocessor& preprocessor = compiler->getPreprocessor();
        auto callbacks = std::make_unique<Observer>(preprocessor, observed);
        observer = callbacks.get();
        preprocessor.addPPCallbacks(std::move(callbacks));
        preprocessor.setPreprocessToken(true);
        preprocessor.setTokenWatcher([this](const clang::Token& token) { observer->see(token); });
    }

    /// False if the precompiled header that it was given is stale or damaged.
    bool prepare(const std::string& precompiledHeader, std::unique_ptr<clang::ASTConsumer> consumer) {
        clang::Preprocessor& preprocessor = compiler->getPreprocessor();
        compiler->createASTContext();
        if (precompiledHeader.empty()) {
            preprocessor.getBuiltinInfo().initializeBuiltins(preprocessor.getIdentifierTable(),
                                                             compiler->getLangOpts());
        } else {
            compiler->createPCHExternalASTSource(precompiledHeader, {}, false, nullptr, false);
            if (compiler->getASTContext().getExternalSource() == nullptr)
                return false;
        }
        compiler->getASTContext().setASTMutationListener(consumer->GetASTMutationListener());
        compiler->setASTConsumer(std::move(consumer));
        compiler->createSema(preprocessor.TUKind, nullptr);
        parser = std::make_unique<clang::Parser>(preprocessor, compiler->getSema(), false);
        return true;
    }

    /// With `allOnDevice`, a variable of the program needs no `__device__`.
    void parse(bool allOnDevice) {
        clang::noteBottomOfStack();
        clang::Sema& sema = compiler->getSema();
        compiler->getPreprocessor().EnterMainSourceFile();
        parser->Initialize();
        clang::Parser::DeclGroupPtrTy group;
        clang::Sema::ModuleImportState imports{};
        for (bool done = parser->ParseFirstTopLevelDecl(group, imports); !done;
             done = parser->ParseTopLevelDecl(group, imports)) {
            if (sema.getLangOpts().OpenCL) // Each time, as Clang's own header ends by disabling all.
                for (const char* extension : enabledExtensions)
                    sema.getOpenCLOptions().enable(extension);
            if (allOnDevice && group)
                for (clang::Decl* declaration : group.get())
                    if (llvm::isa<clang::VarDecl>(declaration) && !declaration->hasAttrs() &&
                        !llvm::cast<clang::VarDecl>(declaration)->getType().isConstQualified())
                        declaration->addAttr(clang::CUDADeviceAttr::Create(sema.Context, declaration->getLocation()));
        }
        sema.TUScope = parser->getCurScope(); // Facts are parsed in it later.
    }

    /// A limit ends `work` by an exception. Clang is built without them and is left half-way, so it is abandoned.
    void guarded(llvm::function_ref<void()> work) {
        const void* stack = llvm::SavePrettyStackState();
        try {
            work();
        } catch (const InputError&) {
            llvm::RestorePrettyStackState(stack);
            llvm::BuryPointer(std::move(parser));
            llvm::BuryPointer(std::move(compiler));
            throw;
        }
    }
};

/// What other compilers accept, and what Clang goes on to read as they do.
bool isHarmless(const CompileError& error, const Parse& parse, const Source& source) {
    if (error.diagnostic == clang::diag::err_redefinition_different_typedef && source.gpuVerifyDialect) {
        const llvm::StringRef rest = parse.compiler().getSourceManager().getCharacterData(error.location);
        return rest.starts_with("size_t"); // GPUVerify's has 32 bits.
    }
    // `__device__ __shared__` in a function.
    return error.diagnostic == clang::diag::err_cuda_nonstatic_constdev &&
           llvm::any_of(parse.observed().mentions, [&](const Mention& mention) {
               return mention.name->isStr("shared") && parse.position(mention.location).line == error.position.line &&
                      parse.position(mention.location).file == error.position.file;
           });
}

} // namespace

struct Parse::State : Session {
    using Session::Session;
};

Parse::Parse(const Source& source, const Invocation& invocation) : state(std::make_unique<State>(source, invocation)) {
    if (!state->prepare(invocation.precompiledHeader, std::make_unique<clang::ASTConsumer>())) {
        std::remove(invocation.precompiledHeader.c_str());
        state = std::make_unique<State>(source, invocation);
        state->prepare({}, std::make_unique<clang::ASTConsumer>());
    }
    state->guarded([&] { state->parse(source.gpuVerifyDialect && source.language == Language::Cuda); });
    compiler().getPreprocessor().setTokenWatcher(nullptr);
    std::erase_if(observed().errors, [&](const CompileError& error) { return isHarmless(error, *this, source); });
    for (CompileError& error : observed().errors)
        if (error.position.file.empty())
            error.position.file = source.path;
}

Parse::~Parse() = default;

clang::CompilerInstance& Parse::compiler() const { return *state->compiler; }
clang::Parser& Parse::parser() const { return *state->parser; }
clang::ASTContext& Parse::context() const { return compiler().getASTContext(); }
Observations& Parse::observed() const { return state->observed; }

Position Parse::position(SourceLocation location) const { return positionOf(compiler().getSourceManager(), location); }
LineRange Parse::lines(clang::SourceRange range) const { return linesOf(compiler().getSourceManager(), range); }

bool Parse::isUserCode(SourceLocation location) const {
    return location.isValid() && !compiler().getSourceManager().isInSystemHeader(location);
}

std::string precompile(const std::string& header, const Invocation& invocation) {
    Session session(
        {.path = fmt::format("{}libraries.h", embeddedRoot), .language = invocation.language, .text = header},
        invocation, clang::TU_Prefix);
    clang::CompilerInstance& compiler = *session.compiler;
    const auto buffer = std::make_shared<clang::PCHBuffer>();
    session.prepare({}, std::make_unique<clang::PCHGenerator>(compiler.getPreprocessor(), compiler.getModuleCache(),
                                                              "-", "", buffer, std::nullopt));
    session.guarded([&] { session.parse(false); });
    if (!session.observed.errors.empty())
        return {};
    compiler.getASTConsumer().HandleTranslationUnit(compiler.getASTContext());
    return {buffer->Data.begin(), buffer->Data.end()};
}

std::string hashInputs(const Source& source, const Invocation& invocation) {
    Session session(source, invocation);
    clang::Preprocessor& preprocessor = session.compiler->getPreprocessor();
    preprocessor.getBuiltinInfo().initializeBuiltins(preprocessor.getIdentifierTable(), preprocessor.getLangOpts());
    preprocessor.SetMacroExpansionOnlyInDirectives();
    session.guarded([&] {
        preprocessor.EnterMainSourceFile();
        preprocessor.LexTokensUntilEOF();
    });

    llvm::BLAKE3 hash;
    const auto add = [&](llvm::StringRef text) {
        hash.update(fmt::format("{}:", text.size()));
        hash.update(text);
    };
    for (const std::string& argument : invocation.arguments)
        add(argument);
    add(invocation.uniformGroups ? "uniform" : "partial");
    add(session.observer->probed);
    if (source.language == Language::Cuda)
        add(toolkitIdentity(findToolkit(invocation.toolkitHint)));
    for (const std::string& path : session.observed.files) {
        add(path);
        if (const auto file = session.compiler->getFileManager().getOptionalFileRef(path))
            if (const auto text = preprocessor.getSourceManager().getMemoryBufferForFileOrNone(*file))
                add(text->getBuffer());
    }
    return llvm::toHex(hash.final(), true);
}

} // namespace gridproof::frontend
