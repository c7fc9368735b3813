// One run of Clang over one source. The preprocessor, the parser and the AST stay alive afterwards, so that kernels can
// be emitted one at a time and facts can be read in their scope, with no second parse.
#pragma once

#include "frontend/invocation.h"

#include <clang/Basic/SourceLocation.h>

namespace clang {
class ASTContext;
class CompilerInstance;
class FunctionDecl;
class IdentifierInfo;
class Parser;
} // namespace clang

namespace gridproof::frontend {

inline constexpr std::size_t maximumSourceBytes = std::size_t{16} << 20;
inline constexpr std::size_t maximumTokens = 4'000'000; ///< Outside system headers, counting each step of a macro.

struct CompileError {
    clang::SourceLocation location;
    Position position; ///< In the user's code, if the error is in a header that this code led to.
    std::string message;
    const clang::FunctionDecl* instantiation = nullptr; ///< The one that was being made.
    unsigned diagnostic = 0;                            ///< Clang's number for it.
};

/// An identifier that reached the parser from the user's code, other than as a member.
struct Mention {
    const clang::IdentifierInfo* name;
    clang::SourceLocation location;
};

/// What Clang tells on the way and does not keep.
struct Observations {
    std::vector<CompileError> errors;
    std::vector<Mention> mentions;                    ///< CUDA only.
    std::vector<clang::SourceLocation> kernelMarkers; ///< Each `__global__`.
    std::vector<specs::Text> missingHeaders;          ///< CUDA only: host code may need what is not installed.
    std::vector<clang::SourceLocation> launches;      ///< Each `<<<`.
    std::vector<std::string> macros;                  ///< That the user's files define.
    std::vector<std::string> unknownExtensions;       ///< That a pragma enables although their macro is not defined.
    std::vector<clang::IdentifierInfo*> changedMacros;
    std::vector<LineRange> skipped;
    std::vector<std::string> files; ///< On disk.
};

class Parse {
public:
    /// Collects compile errors. Throws InputError only if the file cannot be read or is past a limit.
    Parse(const Source& source, const Invocation& invocation);
    ~Parse();

    clang::CompilerInstance& compiler() const;
    clang::Parser& parser() const;
    clang::ASTContext& context() const;
    Observations& observed() const;

    Position position(clang::SourceLocation location) const;
    LineRange lines(clang::SourceRange range) const;
    bool isUserCode(clang::SourceLocation location) const;

private:
    struct State;
    std::unique_ptr<State> state;
};

/// The precompiled form of a header with this text, or nothing if it has an error.
std::string precompile(const std::string& header, const Invocation& invocation);

/// Runs only the preprocessor's directives, and hashes the options and every file that they lead to.
std::string hashInputs(const Source& source, const Invocation& invocation);

} // namespace gridproof::frontend
