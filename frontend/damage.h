// Which parts of a CUDA file its compile errors may have changed. Host code often needs libraries that are not
// installed, and must not block the kernels; but Clang recovers from an error by guessing, and no proof may rest on a
// guess. So a declaration is damaged if it holds an error, or spells the name of a damaged one:
//
//     typedef missing_t real;                 an error
//     struct Pair { real a, b; };             damaged by `real`
//     __global__ void swap(Pair* p) { ... }   damaged by `Pair`
//
// Going by spelling needs no trust in the recovered AST, and errs towards damage.
#pragma once

#include "frontend/parse.h"

#include <map>
#include <unordered_map>

namespace clang {
class Decl;
class Stmt;
} // namespace clang

namespace gridproof::frontend {

class Damage {
public:
    /// Throws the first error that could have changed anything, or hidden a kernel.
    explicit Damage(const Parse& parse);

    /// An error that affects the kernel or anything that it uses.
    std::optional<CompileError> inKernel(const clang::FunctionDecl& kernel) const;

    /// An error that affects this declaration itself.
    std::optional<CompileError> inDeclaration(const clang::Decl& declaration) const;

    /// The names that a statement spells, if it is damaged outside the blocks within it, which answer for themselves.
    std::optional<std::vector<Mention>> inStatement(const clang::Stmt& statement) const;

    /// The names in a stretch of source from which the parser has kept nothing. Nothing if it is empty.
    std::optional<std::vector<Mention>> droppedBetween(clang::SourceLocation after, clang::SourceLocation before) const;

    /// The places in damaged code that spell the kernel's name, and that Clang could not resolve to a function.
    std::vector<clang::SourceLocation> lostUses(const clang::FunctionDecl& kernel) const;

    /// With the headers that are missing, which are the usual cause.
    InputError explain(const CompileError& error) const;

private:
    /// Offsets into Clang's space of source locations, in which each inclusion of a file is one run.
    struct Span {
        unsigned first = 0, last = 0;
    };

    unsigned offset(clang::SourceLocation location) const;
    Span span(clang::SourceRange range) const;
    bool holds(Span span, clang::SourceLocation location) const;
    std::vector<Mention> mentionsIn(Span span) const;

    void classify(const CompileError& error);
    bool breakNames(const clang::Decl& declaration, const CompileError& error);

    const Parse& parse;
    std::vector<CompileError> errors;
    std::vector<std::pair<unsigned, Mention>> mentions; ///< By offset.
    std::vector<std::pair<const clang::Decl*, Span>> declarations;
    std::map<const clang::IdentifierInfo*, CompileError> brokenNames;
    /// For each place asked about: its offset, and those of the #include lines that lead to it.
    mutable std::unordered_map<unsigned, std::vector<unsigned>> inclusions;
};

} // namespace gridproof::frontend
