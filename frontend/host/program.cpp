#include "frontend/host/program.h"

#include "frontend/host/interpreter.h"
#include "frontend/kernels.h"

#include <clang/AST/Attr.h>
#include <clang/AST/DeclFriend.h>
#include <fmt/format.h>

namespace gridproof::frontend::host {
namespace {

using clang::FunctionDecl;
using llvm::dyn_cast;

/// With more, loops are run once for all their iterations.
constexpr std::size_t mostUnrolledLaunches = 256;

bool isKernel(const FunctionDecl& function) { return function.hasAttr<clang::CUDAGlobalAttr>(); }

/// Who names whom, among the user's functions.
class Survey {
public:
    explicit Survey(const Parse& file) : parse(file) {
        forEachDeclaration(parse, [&](const clang::Decl& declaration) { add(declaration); });
        for (std::size_t before = ~std::size_t{0}; std::exchange(before, launching.size()) != launching.size();)
            for (const auto& [function, named] : references)
                if (llvm::any_of(named, [&](const auto& use) { return launching.contains(use.first); }))
                    launching.insert(function);
    }

    using References = std::vector<std::pair<const FunctionDecl*, clang::SourceLocation>>;

    std::vector<const FunctionDecl*> functions; ///< In source order.
    std::map<const FunctionDecl*, References> references;
    std::vector<const clang::VarDecl*> globals;
    References atStart; ///< What the initialisers of the globals name.
    Functions launching;

private:
    void add(const clang::Decl& declaration) {
        if (!parse.isUserCode(declaration.getLocation()))
            return;
        if (const auto* generic = dyn_cast<clang::FunctionTemplateDecl>(&declaration)) {
            for (const FunctionDecl* instance : generic->specializations())
                add(*instance);
        } else if (const auto* family = dyn_cast<clang::ClassTemplateDecl>(&declaration)) {
            for (const clang::CXXRecordDecl* instance : family->specializations())
                add(*instance);
        } else if (const auto* befriended = dyn_cast<clang::FriendDecl>(&declaration);
                   befriended && befriended->getFriendDecl()) {
            if (befriended->getFriendDecl()->getAsFunction() != nullptr)
                add(*befriended->getFriendDecl());
        } else if (declaration.isTemplated()) {
            return;
        } else if (const auto* record = dyn_cast<clang::CXXRecordDecl>(&declaration)) {
            for (const clang::Decl* member : record->decls())
                add(*member);
        } else if (const auto* function = dyn_cast<FunctionDecl>(&declaration)) {
            addFunction(*function);
        } else if (const auto* variable = dyn_cast<clang::VarDecl>(&declaration);
                   variable && variable->isFileVarDecl() && variable->isThisDeclarationADefinition() &&
                   !variable->isInvalidDecl()) {
            const auto* device = variable->getAttr<clang::CUDADeviceAttr>();
            if (device == nullptr || device->isImplicit())
                globals.push_back(variable);
            scan(variable->getInit(), atStart);
        }
    }

    void addFunction(const FunctionDecl& function) {
        const FunctionDecl* key = function.getCanonicalDecl();
        if (isKernel(function))
            launching.insert(key);
        if (isKernel(function) || !function.isDefined() || !references.try_emplace(key).second)
            return;
        functions.push_back(key);
        scan(function.getBody(), references[key]);
        if (const auto* constructor = dyn_cast<clang::CXXConstructorDecl>(function.getDefinition()))
            for (const clang::CXXCtorInitializer* part : constructor->inits())
                scan(part->getInit(), references[key]);
    }

    void scan(const clang::Stmt* code, References& named) {
        const auto name = [&](const clang::Decl* declaration, const clang::Stmt& node) {
            if (const auto* function = dyn_cast<FunctionDecl>(declaration))
                named.emplace_back(function->getCanonicalDecl(), node.getBeginLoc());
        };
        forEachNode(code, [&](const clang::Stmt& node) {
            if (const auto* reference = dyn_cast<clang::DeclRefExpr>(&node))
                name(reference->getDecl(), node);
            else if (const auto* member = dyn_cast<clang::MemberExpr>(&node))
                name(member->getMemberDecl(), node);
            else if (const auto* construction = dyn_cast<clang::CXXConstructExpr>(&node))
                name(construction->getConstructor(), node);
            else if (const auto* lambda = dyn_cast<clang::LambdaExpr>(&node))
                add(*lambda->getLambdaClass());
            else if (const auto* group = dyn_cast<clang::DeclStmt>(&node))
                for (const clang::Decl* local : group->decls())
                    if (llvm::isa<clang::CXXRecordDecl>(local))
                        add(*local);
        });
    }

    const Parse& parse;
};

/// Runs each function that can be entered unseen, until every way to a kernel is covered.
class Search {
public:
    Search(const Parse& file, const Damage& known, const Survey& functions, Memory& into, bool mayUnroll)
        : parse(file), damage(known), survey(functions), memory(into),
          interpreter(file, known, functions.launching, into) {
        interpreter.mayUnroll = mayUnroll;
    }

    std::vector<Launch> run() {
        Functions named;
        for (const auto& [function, references] : survey.references)
            for (const auto& [callee, location] : references)
                if (callee != function)
                    named.insert(callee);
        for (const FunctionDecl* function : survey.functions) {
            const auto* method = dyn_cast<clang::CXXMethodDecl>(function);
            if (!named.contains(function) || function->isMain() || (method != nullptr && method->isVirtual()))
                start(function, function->isMain());
        }
        for (const auto& [function, location] : survey.atStart)
            startOrLeaveOpen(function, location, "a global variable holds the kernel's address");
        for (const FunctionDecl* function : survey.launching)
            for (const clang::SourceLocation location : damage.lostUses(*function))
                startOrLeaveOpen(function, location, "the host code around it does not compile");
        for (const FunctionDecl* function : survey.functions) // Those that only name each other.
            if (!covered.contains(function))
                start(function, false);
        return std::move(interpreter.launches);
    }

    bool ranOut = false;

private:
    void cover(const FunctionDecl* function) {
        if (const auto known = survey.references.find(function);
            covered.insert(function).second && known != survey.references.end())
            for (const auto& [callee, location] : known->second)
                cover(callee);
    }

    void startOrLeaveOpen(const FunctionDecl* function, clang::SourceLocation location, const std::string& obstacle) {
        if (!isKernel(*function))
            start(function, false);
        else if (leftOpen.insert(function).second)
            interpreter.launches.push_back({function, parse.position(location), obstacle});
    }

    void start(const FunctionDecl* function, bool isProgram) {
        if (!survey.launching.contains(function) || !started.insert(function).second)
            return;
        cover(function);
        const std::string name = function->getNameAsString();
        std::string obstacle = damage.inDeclaration(*function->getDefinition())
                                   ? fmt::format("`{}` does not compile", name)
                                   : fmt::format("`{}` has jumps that are not followed", name);
        if (interpreter.canRun(*function)) {
            const std::size_t before = interpreter.launches.size();
            try {
                // A global's initialiser that calls the program could change any other.
                const bool isPristine = isProgram && llvm::none_of(survey.atStart, [&](const auto& use) {
                                            return survey.references.contains(use.first) && !use.first->isConstexpr();
                                        });
                interpreter.runFromOutside(*function, survey.globals, isPristine);
                return followEscaped();
            } catch (const TooLong&) {
                interpreter.launches.resize(before);
                ranOut = true;
                obstacle = fmt::format("`{}` is too long to follow", name);
            }
        }
        for (const auto& [callee, location] : survey.references.at(function))
            startOrLeaveOpen(callee, location, obstacle);
    }

    void followEscaped() {
        const Functions escaped = std::exchange(memory.escapedFunctions, {});
        for (const FunctionDecl* function : survey.functions) {
            const auto* method = dyn_cast<clang::CXXMethodDecl>(function);
            const bool isLambda = method != nullptr && method->getParent()->isLambda();
            if (escaped.contains(function) ||
                (isLambda && escaped.contains(method->getParent()->getLambdaCallOperator())))
                start(function, false);
            for (const auto& [callee, location] : survey.references.at(function))
                if (isKernel(*callee) && escaped.contains(callee))
                    startOrLeaveOpen(callee, location, "the kernel is handed to code that is not followed");
        }
    }

    const Parse& parse;
    const Damage& damage;
    const Survey& survey;
    Memory& memory;
    Interpreter interpreter;
    Functions started, covered, leftOpen;
};

std::string identity(const specs::LaunchSpec& spec) {
    std::string key = fmt::format("{}:{}", spec.origin.line, spec.sharedBytes.value_or(specs::Text()).text);
    for (const auto* texts : {&spec.groups, &spec.local, &spec.requirements, &spec.lets}) {
        key += "|";
        for (const specs::Text& text : *texts)
            key += text.text + ";";
    }
    for (const specs::Binding& binding : spec.arguments)
        key += fmt::format("{}={};", binding.name.text, binding.value.text);
    for (const specs::BufferSize& buffer : spec.buffers)
        key += fmt::format("{}[{}]{};", buffer.name.text, buffer.size.text, buffer.inBytes);
    for (const specs::Window& window : spec.windows)
        key += fmt::format("{}@{}+{};", window.name.text, window.storage.text, window.byteOffset.text);
    return key;
}

} // namespace

Program::Program(const Parse& parse, const Damage& damage) {
    const Survey survey(parse);
    for (const bool mayUnroll : {true, false}) {
        memory = {};
        Search search(parse, damage, survey, memory, mayUnroll);
        launches = search.run();
        std::map<const FunctionDecl*, std::size_t> counts;
        const bool areFew = llvm::all_of(
            launches, [&](const Launch& launch) { return ++counts[launch.kernel] <= mostUnrolledLaunches; });
        if (areFew && !search.ranOut)
            break;
    }
}

bool Program::knowsConstants() const {
    return llvm::any_of(launches, [](const Launch& launch) { return !launch.constants.empty(); });
}

std::vector<specs::LaunchSpec> Program::launchesOf(const FunctionDecl& kernel, const ir::Kernel& signature) const {
    std::vector<specs::LaunchSpec> specs;
    std::set<std::string> seen;
    const bool hasDynamicShared = llvm::any_of(usedBy(kernel), [](const clang::Decl* used) {
        return used->hasAttr<clang::CUDASharedAttr>() && llvm::cast<clang::VarDecl>(used)->hasExternalStorage();
    });
    for (const Launch& launch : launches)
        if (launch.kernel == kernel.getCanonicalDecl())
            if (std::optional<specs::LaunchSpec> spec = describeLaunch(launch, memory, signature)) {
                if (!hasDynamicShared && spec->sharedBytes && spec->sharedBytes->text == "0")
                    spec->sharedBytes.reset();
                if (seen.insert(identity(*spec)).second)
                    specs.push_back(std::move(*spec));
            }
    return specs;
}

} // namespace gridproof::frontend::host
