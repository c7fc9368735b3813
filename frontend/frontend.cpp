#include "frontend/frontend.h"

#include "frontend/damage.h"
#include "frontend/emit.h"
#include "frontend/host/program.h"
#include "frontend/resolve.h"
#include "frontend/toolkit.h"
#include "support/spelling.h"

#include <clang/AST/DeclTemplate.h>
#include <fmt/format.h>

namespace gridproof::frontend {
namespace {

std::string withoutSpaces(std::string text) {
    std::erase(text, ' ');
    return text;
}

/// Whether `wanted` is the name, with or without its namespaces.
bool isCalled(const std::string& name, const std::string& wanted) {
    return ("::" + withoutSpaces(name)).ends_with(wanted.starts_with("::") ? wanted : "::" + wanted);
}

std::string withoutArguments(const std::string& name) { return name.substr(0, name.find('<')); }

class ClangUnit final : public Unit {
public:
    ClangUnit(const Source& source, Invocation options)
        : invocation(std::move(options)), parse(source, invocation),
          rules{invocation.uniformGroups, !source.gpuVerifyDialect},
          unknownCalls(source.gpuVerifyDialect ? UnknownCalls::AssumedPure : UnknownCalls::Unmodelled) {}

    /// Finds the kernels. Apart from the constructor, so that what the parse saw outlives an error.
    void open(const Source& source) {
        const std::vector<CompileError>& errors = parse.observed().errors;
        if (source.language == Language::OpenCl && !errors.empty())
            throw InputError(errors[0].position, errors[0].message);
        all = findKernels(parse);
        const std::vector<clang::FunctionDecl*> chosen = source.kernel && !all.empty() ? choose(*source.kernel) : all;
        damage.emplace(parse);
        if (all.empty() && !errors.empty())
            throw damage->explain(errors[0]);
        if (all.empty())
            throw InputError({source.path}, fmt::format("no kernel found: the file defines no {} function",
                                                        source.language == Language::Cuda ? "__global__" : "__kernel"));
        for (clang::FunctionDecl* function : chosen)
            list(*function);
    }

    const Observations& observed() const { return parse.observed(); }

    /// How many kernels compile errors keep from being verified.
    std::size_t faults() const {
        return llvm::count_if(functions, [&](const clang::FunctionDecl* function) {
            return damage->inKernel(*function) || (function->isTemplated() && !damage->lostUses(*function).empty());
        });
    }

    const std::vector<KernelInfo>& kernels() const override { return infos; }

    Outline outline() const override {
        Outline result{.skipped = parse.observed().skipped};
        for (const clang::FunctionDecl* function : all)
            if (!function->isTemplateInstantiation()) {
                const KernelInfo info = describe(parse, *function);
                result.kernels.push_back({parse.lines(function->getLocation()).file, info.firstLine, info.lastLine});
            }
        return result;
    }

    ir::Kernel lower(std::size_t kernel) override {
        const clang::FunctionDecl& function = *functions.at(kernel);
        if (const std::optional<CompileError> error = damage->inKernel(function))
            throw damage->explain(*error);
        if (!infos[kernel].obstacle.empty())
            throw InputError(infos[kernel].position, infos[kernel].obstacle);
        return emitAndLower(parse, function, signatureOf(infos[kernel], interfaceOf(parse, function), invocation),
                            unknownCalls);
    }

    ir::Launch resolve(std::size_t kernel, const ir::Kernel& lowered, const specs::LaunchSpec& spec) override {
        clang::FunctionDecl& function = *functions.at(kernel);
        ir::Launch launch = resolveLaunch(Scope(parse, function), interfaceOf(parse, function), lowered, spec, rules);
        // It could define a macro that the kernel tests.
        for (const specs::Text& header : parse.observed().missingHeaders)
            launch.facts.push_back({{.value = 1},
                                    fmt::format("{}, which was not found, changes nothing in the kernel", header.text),
                                    header.position});
        return launch;
    }

    std::vector<specs::LaunchSpec> hostLaunches(std::size_t kernel) override {
        const clang::FunctionDecl& function = *functions.at(kernel);
        if (invocation.language != Language::Cuda || function.isTemplated() || damage->inKernel(function))
            return {};
        if (!program)
            program.emplace(parse, *damage);
        return program->launchesOf(
            function, program->knowsConstants() ? lower(kernel)
                                                : signatureOf(infos[kernel], interfaceOf(parse, function), invocation));
    }

    std::vector<std::string> files() const override {
        std::vector<std::string> paths = parse.observed().files;
        paths.insert(paths.end(), invocation.filesRead.begin(), invocation.filesRead.end());
        return paths;
    }

private:
    std::vector<clang::FunctionDecl*> choose(const specs::Text& name) const {
        const std::string wanted = withoutSpaces(name.text);
        const bool hasArguments = wanted.find('<') != std::string::npos;
        std::vector<clang::FunctionDecl*> chosen, templates;
        std::vector<std::string> known;
        for (clang::FunctionDecl* function : all) {
            const std::string full = describe(parse, *function).name;
            if (isCalled(hasArguments ? full : withoutArguments(full), wanted))
                chosen.push_back(function);
            if (function->getDescribedFunctionTemplate() != nullptr && isCalled(full, withoutArguments(wanted)))
                templates.push_back(function);
            if (!llvm::is_contained(known, withoutArguments(full)))
                known.push_back(withoutArguments(full));
        }
        if (!chosen.empty())
            return chosen;
        if (templates.empty()) {
            const std::string near = didYouMean(withoutArguments(wanted), known);
            throw InputError(
                name.position,
                fmt::format("no kernel {}named `{}`{}", hasArguments ? "template " : "", withoutArguments(wanted),
                            near.empty() ? fmt::format("; the file has {}", fmt::join(known, ", ")) : near));
        }
        for (clang::FunctionDecl* generic : templates)
            if (auto* instance = Scope(parse, *generic).instantiate(name.text.substr(name.text.find('<'))))
                chosen.push_back(instance);
        if (chosen.empty())
            throw InputError(name.position, fmt::format("`{}` does not fit the template at line {}", name.text,
                                                        parse.position(templates[0]->getLocation()).line));
        return chosen;
    }

    /// A template is listed beside its instantiations only if they may not be all of them.
    void list(clang::FunctionDecl& function) {
        KernelInfo info = describe(parse, function);
        if (const clang::FunctionTemplateDecl* generic = function.getDescribedFunctionTemplate()) {
            const std::vector<clang::SourceLocation> lost = damage->lostUses(function);
            const bool isInstantiated = llvm::any_of(generic->specializations(), [](const auto* instance) {
                return instance->isTemplateInstantiation() && (instance->isDefined() || instance->isUsed());
            });
            if (isInstantiated && lost.empty())
                return;
            const std::string cause =
                lost.empty() ? "nothing instantiates this template"
                             : fmt::format("the host code that uses this template at line {} does not compile",
                                           parse.position(lost[0]).line);
            if (!damage->inDeclaration(function))
                info.obstacle = fmt::format("{}; name an instantiation with --kernel '{}<...>'", cause, info.name);
        }
        // Clang has no dynamic parallelism, and says so in terms of overloads.
        if (const std::optional<CompileError> error = damage->inKernel(function))
            for (const clang::SourceLocation launch : parse.observed().launches)
                if (const Position at = parse.position(launch);
                    at.line == error->position.line && at.file == error->position.file)
                    info.obstacle = fmt::format("it launches a kernel at line {}, which is not modelled", at.line);
        functions.push_back(&function);
        infos.push_back(std::move(info));
    }

    Invocation invocation;
    Parse parse;
    LaunchRules rules;
    UnknownCalls unknownCalls;
    std::optional<Damage> damage;
    std::optional<host::Program> program;
    std::vector<clang::FunctionDecl*> all, functions;
    std::vector<KernelInfo> infos; ///< One for each of `functions`.
};

struct Attempt {
    Attempt(const Source& source, const Invocation& invocation)
        : unit(std::make_unique<ClangUnit>(source, invocation)) {
        try {
            unit->open(source);
            faults = unit->faults();
        } catch (const InputError& thrown) {
            error = thrown;
            faults = unit->observed().errors.empty() ? 0 : ~std::size_t{0};
        }
    }

    std::unique_ptr<ClangUnit> unit;
    std::optional<InputError> error;
    std::size_t faults = 0;
};

} // namespace

std::unique_ptr<Unit> compile(const Source& source) {
    Invocation invocation = invocationFor(source);
    Attempt attempt(source, invocation);
    // A source that fails without a vendor's extension is meant for a device that has it, and the prelude may declare
    // it.
    if (attempt.faults != 0 && !attempt.unit->observed().unknownExtensions.empty()) {
        for (const std::string& extension : attempt.unit->observed().unknownExtensions)
            invocation.arguments.push_back("-D" + extension);
        attempt = Attempt(source, invocation);
    }
    if (attempt.faults != 0 && source.language == Language::Cuda && !source.gpuVerifyDialect)
        if (const std::string toolkit = findToolkit(invocation.toolkitHint); !toolkit.empty()) {
            const std::size_t missing = attempt.unit->observed().missingHeaders.size();
            Attempt second(source, withToolkit(source, toolkit, attempt.unit->observed()));
            // With as many faults, the errors that remain once the headers are found say more.
            if (std::pair(second.faults, second.unit->observed().missingHeaders.size()) <
                std::pair(attempt.faults, missing))
                attempt = std::move(second);
        }
    if (attempt.error)
        throw InputError(*attempt.error);
    return std::move(attempt.unit);
}

std::string fingerprint(const Source& source) { return hashInputs(source, invocationFor(source)); }

} // namespace gridproof::frontend
