#include "frontend/damage.h"

#include "frontend/kernels.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/StmtCXX.h>
#include <clang/Basic/SourceManager.h>
#include <fmt/format.h>

namespace gridproof::frontend {
namespace {

using llvm::dyn_cast;

const clang::Decl& asWritten(const clang::Decl& declaration) {
    const auto* function = dyn_cast<clang::FunctionDecl>(&declaration);
    const clang::FunctionDecl* pattern = function != nullptr ? function->getTemplateInstantiationPattern() : nullptr;
    return pattern != nullptr ? *pattern : declaration;
}

/// Whether a declaration's own parameter, local or field hides `name`.
bool declares(const clang::Decl& declaration, const clang::IdentifierInfo* name) {
    const auto* generic = dyn_cast<clang::TemplateDecl>(&declaration);
    const auto* scope =
        llvm::dyn_cast_or_null<clang::DeclContext>(generic ? generic->getTemplatedDecl() : &declaration);
    return scope != nullptr && llvm::any_of(scope->decls(), [&](const clang::Decl* member) {
               return llvm::isa<clang::VarDecl, clang::FieldDecl>(member) &&
                      llvm::cast<clang::NamedDecl>(member)->getIdentifier() == name;
           });
}

} // namespace

Damage::Damage(const Parse& file) : parse(file), errors(file.observed().errors) {
    if (errors.empty())
        return;
    for (const Mention& mention : parse.observed().mentions)
        mentions.emplace_back(offset(mention.location), mention);
    llvm::sort(mentions, llvm::less_first());
    forEachDeclaration(parse, [&](const clang::Decl& declaration) {
        if (declaration.getSourceRange().isValid() && !declaration.isImplicit())
            declarations.emplace_back(&declaration, span(declaration.getSourceRange()));
    });
    for (const CompileError& error : errors)
        classify(error);

    for (const clang::SourceLocation marker : parse.observed().kernelMarkers) {
        const bool isDeclared = llvm::any_of(declarations, [&](const auto& entry) {
            const clang::FunctionDecl* function = entry.first->getAsFunction();
            return function != nullptr && llvm::any_of(function->specific_attrs<clang::CUDAGlobalAttr>(),
                                                       [&](const auto* mark) { return mark->getLocation() == marker; });
        });
        // Inside a class it is a friend's declaration.
        const auto isInClass = [&](const auto& entry) {
            return llvm::isa<clang::RecordDecl, clang::ClassTemplateDecl>(entry.first) && holds(entry.second, marker) &&
                   llvm::none_of(errors, [&](const auto& error) { return holds(entry.second, error.location); });
        };
        if (!isDeclared && llvm::none_of(declarations, isInClass)) {
            const auto after =
                llvm::find_if(errors, [&](const auto& error) { return offset(error.location) >= offset(marker); });
            CompileError error = after != errors.end() ? *after : errors.front();
            error.message += fmt::format(" (so the kernel at line {} cannot be read)", parse.position(marker).line);
            throw explain(error);
        }
    }

    for (bool grew = true; grew;) {
        grew = false;
        for (const auto& [declaration, range] : declarations)
            if (declaration->getAsFunction() == nullptr && parse.isUserCode(declaration->getLocation()))
                for (const Mention& mention : mentionsIn(range))
                    if (const auto broken = brokenNames.find(mention.name);
                        broken != brokenNames.end() && !declares(*declaration, mention.name))
                        grew |= breakNames(*declaration, broken->second);
    }
}

unsigned Damage::offset(clang::SourceLocation location) const {
    return parse.context().getSourceManager().getExpansionLoc(location).getRawEncoding();
}

Damage::Span Damage::span(clang::SourceRange range) const {
    const clang::CharSourceRange written = parse.context().getSourceManager().getExpansionRange(range);
    return {written.getBegin().getRawEncoding(), written.getEnd().getRawEncoding()};
}

bool Damage::holds(Span range, clang::SourceLocation location) const {
    const auto [path, isNew] = inclusions.try_emplace(location.getRawEncoding());
    const clang::SourceManager& sources = parse.context().getSourceManager();
    for (bool more = isNew; more && location.isValid(); location = sources.getIncludeLoc(sources.getFileID(location))) {
        location = sources.getExpansionLoc(location);
        path->second.push_back(location.getRawEncoding());
    }
    return llvm::any_of(path->second, [&](unsigned at) { return range.first <= at && at <= range.last; });
}

std::vector<Mention> Damage::mentionsIn(Span range) const {
    std::vector<Mention> found;
    for (auto entry = llvm::partition_point(mentions, [&](const auto& each) { return each.first < range.first; });
         entry != mentions.end() && entry->first <= range.last; ++entry)
        found.push_back(entry->second);
    return found;
}

bool Damage::breakNames(const clang::Decl& declaration, const CompileError& error) {
    const std::size_t before = brokenNames.size();
    if (const auto* named = dyn_cast<clang::NamedDecl>(&declaration); named != nullptr && named->getIdentifier())
        brokenNames.try_emplace(named->getIdentifier(), error);
    if (const auto* enumeration = dyn_cast<clang::EnumDecl>(&declaration))
        for (const clang::EnumConstantDecl* enumerator : enumeration->enumerators())
            brokenNames.try_emplace(enumerator->getIdentifier(), error);
    return brokenNames.size() > before;
}

void Damage::classify(const CompileError& error) {
    if (error.instantiation != nullptr)
        return;
    bool isPlaced = false;
    Span gap{0, ~0U};
    const unsigned at = offset(error.location);
    for (const auto& [declaration, range] : declarations) {
        if (!holds(range, error.location)) {
            if (range.last < at)
                gap.first = std::max(gap.first, range.last + 1);
            else
                gap.last = std::min(gap.last, range.first - 1);
            continue;
        }
        isPlaced = true;
        // A function's body is reached by calls. A broken signature may have sent a call to another overload.
        const clang::FunctionDecl* function = declaration->getAsFunction();
        const bool isInBody =
            function && function->getBody() && holds(span(function->getBody()->getSourceRange()), error.location);
        if (function == nullptr ||
            (!isInBody && (function->hasAttr<clang::CUDADeviceAttr>() || function->isConstexpr())))
            breakNames(*declaration, error);
    }
    if (isPlaced)
        return;
    const bool isFromPreprocessor =
        error.diagnostic >= clang::diag::DIAG_START_LEX && error.diagnostic < clang::diag::DIAG_START_PARSE;
    if (error.location.isInvalid() || (isFromPreprocessor && parse.isUserCode(error.location)))
        throw explain(error);
    // The parser skipped this stretch. If it was device code, what it declared is lost.
    const std::vector<Mention> skipped = mentionsIn(gap);
    if (llvm::any_of(skipped, [](const Mention& mention) { return mention.name->isStr("device"); }))
        for (const Mention& mention : skipped)
            if (!mention.location.isMacroID() ||
                parse.isUserCode(parse.context().getSourceManager().getSpellingLoc(mention.location)))
                brokenNames.try_emplace(mention.name, error);
}

std::optional<CompileError> Damage::inDeclaration(const clang::Decl& declaration) const {
    if (errors.empty())
        return std::nullopt;
    const clang::Decl& written = asWritten(declaration);
    const Span range = span(written.getSourceRange());
    for (const CompileError& error : errors) {
        const bool isOwn = error.instantiation == nullptr ||
                           error.instantiation->getCanonicalDecl() == declaration.getCanonicalDecl() ||
                           &asWritten(*error.instantiation) != &written;
        if (isOwn && (holds(range, error.location) || error.instantiation == &declaration))
            return error;
    }
    for (const Mention& mention : mentionsIn(range))
        if (const auto broken = brokenNames.find(mention.name);
            broken != brokenNames.end() && !declares(written, mention.name))
            return broken->second;

    // An error is reported once, but what it broke may be used again in silence.
    bool isRecovered = declaration.isInvalidDecl();
    forEachNode(declaration.getBody(), [&](const clang::Stmt& node) {
        const auto* expression = dyn_cast<clang::Expr>(&node);
        isRecovered |= expression != nullptr && expression->containsErrors();
    });
    if (const auto* function = dyn_cast<clang::FunctionDecl>(&declaration);
        function != nullptr && &written != function) {
        const std::string name = describe(parse, *function).name;
        for (const auto& [broken, error] : brokenNames)
            for (const char* before : {"<", " ", ":"})
                for (const char* after : {">", ",", " ", "<"})
                    if (name.find(before + broken->getName().str() + after) != std::string::npos)
                        return error;
    }
    return isRecovered ? std::optional(errors.front()) : std::nullopt;
}

std::optional<CompileError> Damage::inKernel(const clang::FunctionDecl& kernel) const {
    if (!errors.empty())
        for (const clang::Decl* used : usedBy(kernel))
            if (std::optional<CompileError> error = inDeclaration(*used))
                return error;
    return std::nullopt;
}

std::optional<std::vector<Mention>> Damage::inStatement(const clang::Stmt& statement) const {
    std::vector<Span> blocks;
    bool isDamaged = false;
    for (std::vector<const clang::Stmt*> pending{&statement}; !pending.empty();) {
        const clang::Stmt* node = pending.back();
        pending.pop_back();
        if (llvm::isa<clang::CompoundStmt>(node) && node->getBeginLoc().isFileID() && node->getEndLoc().isFileID()) {
            blocks.push_back(span(node->getSourceRange()));
        } else if (llvm::isa<clang::IfStmt, clang::ForStmt, clang::WhileStmt, clang::DoStmt, clang::CXXForRangeStmt>(
                       node)) {
            llvm::copy_if(node->children(), std::back_inserter(pending), std::identity());
        } else {
            forEachNode(node, [&](const clang::Stmt& part) {
                isDamaged |= llvm::isa<clang::Expr>(part) && llvm::cast<clang::Expr>(part).containsErrors();
                if (const auto* group = dyn_cast<clang::DeclStmt>(&part))
                    isDamaged |= llvm::any_of(group->decls(), std::mem_fn(&clang::Decl::isInvalidDecl));
            });
        }
    }
    const Span range = span(statement.getSourceRange());
    const auto isOwn = [&](clang::SourceLocation location) {
        return holds(range, location) && llvm::none_of(blocks, [&](Span block) { return holds(block, location); });
    };
    std::vector<Mention> names = mentionsIn(range);
    isDamaged |= llvm::any_of(errors, [&](const CompileError& error) { return isOwn(error.location); }) ||
                 llvm::any_of(names, [&](const Mention& name) {
                     return brokenNames.contains(name.name) && isOwn(name.location);
                 });
    return isDamaged ? std::optional(std::move(names)) : std::nullopt;
}

std::optional<std::vector<Mention>> Damage::droppedBetween(clang::SourceLocation after,
                                                           clang::SourceLocation before) const {
    const Span gap{span(after).last + 1, offset(before) - 1};
    std::vector<Mention> names = mentionsIn(gap);
    const bool isEmpty =
        names.empty() && llvm::none_of(errors, [&](const CompileError& error) { return holds(gap, error.location); });
    return isEmpty ? std::nullopt : std::optional(std::move(names));
}

std::vector<clang::SourceLocation> Damage::lostUses(const clang::FunctionDecl& kernel) const {
    std::vector<clang::SourceLocation> lost;
    const clang::SourceManager& sources = parse.context().getSourceManager();
    llvm::DenseSet<clang::SourceLocation> understood;
    const auto understand = [&](const clang::Decl& declaration) {
        understood.insert(declaration.getLocation());
        const bool isIntact = !inDeclaration(declaration);
        forEachNode(declaration.getBody(), [&](const clang::Stmt& node) {
            if (const auto* reference = dyn_cast<clang::DeclRefExpr>(&node);
                reference && !declaration.hasAttr<clang::CUDAGlobalAttr>())
                understood.insert(reference->getLocation());
        });
        return isIntact;
    };
    for (const auto& [at, mention] : mentions) {
        if (mention.name != kernel.getIdentifier())
            continue;
        const auto around =
            llvm::find_if(declarations, [&](const auto& entry) { return holds(entry.second, mention.location); });
        bool isIntact = around != declarations.end();
        if (isIntact) {
            const clang::FunctionDecl* function = around->first->getAsFunction();
            isIntact = understand(function != nullptr ? *function : *around->first);
            if (const auto* generic = dyn_cast<clang::FunctionTemplateDecl>(around->first))
                for (const clang::FunctionDecl* instance : generic->specializations())
                    isIntact &= understand(*instance);
        }
        if (!isIntact && !understood.contains(mention.location))
            lost.push_back(sources.getFileLoc(mention.location));
    }
    return lost;
}

InputError Damage::explain(const CompileError& error) const {
    std::vector<std::string_view> missing;
    for (const specs::Text& header : parse.observed().missingHeaders)
        if (!llvm::is_contained(missing, header.text))
            missing.emplace_back(header.text);
    return {error.position, missing.empty()
                                ? error.message
                                : fmt::format("{} (not found: {})", error.message, fmt::join(missing, ", "))};
}

} // namespace gridproof::frontend
