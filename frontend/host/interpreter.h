// Runs host code on symbols. Branches are merged where they meet, calls are followed, and a loop is unrolled if its
// count is small and known, and else run once for all its iterations. Five files hold its parts.
#pragma once

#include "frontend/damage.h"
#include "frontend/host/launch.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/StmtCXX.h>

namespace gridproof::frontend::host {

/// Functions are known by their canonical declarations.
using Functions = std::set<const clang::FunctionDecl*>;

/// Thrown when the host code takes too many steps.
struct TooLong {};

class Interpreter {
public:
    /// `launching` has the kernels, and the functions that lead to one.
    Interpreter(const Parse& file, const Damage& known, const Functions& launching, Memory& into)
        : parse(file), context(file.context()), damage(known), leadsToLaunch(launching), memory(into) {}

    /// Whether it has a body, with no jump that the run cannot follow.
    bool canRun(const clang::FunctionDecl& function);

    /// With unknown arguments. At the start of the program, the globals have their initial values.
    void runFromOutside(const clang::FunctionDecl& function, const std::vector<const clang::VarDecl*>& variables,
                        bool isStart);

    std::vector<Launch> launches;
    bool mayUnroll = true;

private:
    struct Frame {
        const clang::FunctionDecl* function = nullptr;
        std::map<const clang::ValueDecl*, Pointer> variables;
        Pointer self, result;
        bool isDamaged = false;
    };

    /// A state on its way to the end of a loop, a switch or the function, or to a label.
    struct Jump {
        clang::Stmt::StmtClass kind;
        const clang::LabelDecl* label;
        State state;
    };

    struct Loop {
        const clang::Stmt* whole;
        const clang::Stmt* declaration; ///< Runs before each test.
        const clang::Expr* condition;
        std::array<const clang::Stmt*, 2> body;
        const clang::Expr* step;
        bool testsFirst = true;
    };

    /// The device pointers that differ from the head's in some iterations, as when two buffers take turns.
    using Turn = std::map<CellKey, Pointer>;

    struct Iteration {
        Expr condition;
        State end;
    };

    // statements.cpp
    void run(const clang::Stmt* statement);
    void runBlock(const clang::CompoundStmt& block);
    void runUnread(const std::vector<Mention>& names, const clang::Stmt* remains);
    void runSwitch(const clang::SwitchStmt& choice);
    void runTry(const clang::CXXTryStmt& attempt);
    void declare(const clang::VarDecl& variable);
    void branch(const Expr& condition, llvm::function_ref<void()> then, llvm::function_ref<void()> otherwise);
    void jump(clang::Stmt::StmtClass kind, const clang::LabelDecl* label = nullptr);
    void land(std::size_t first, clang::Stmt::StmtClass kind, const clang::LabelDecl* label = nullptr);

    // loops.cpp
    void runLoop(const Loop& loop);
    Expr iterate(const Loop& loop);
    bool unroll(const Loop& loop, bool launchesKernels);
    void summarise(const Loop& loop, bool launchesKernels);
    Turn takeTurn(const State& head, State& back, BlockId firstInside, std::uint32_t firstSymbol) const;
    void assumeProgress(const Varying& varying, const std::vector<Iteration>& iterations, std::uint32_t firstSymbol);

    // expressions.cpp and operators.cpp. The value of an lvalue is a Pointer to it.
    Value evaluate(const clang::Expr* expression);
    void destroyTemporaries(const clang::ExprWithCleanups& full);
    Value evaluateOther(const clang::Expr& expression);
    Value read(const clang::Expr* lvalue);
    void nameAfterField(const Value& value, const clang::Expr& lvalue, std::size_t firstSymbol);
    Pointer pointerFrom(const Value& value);
    Pointer address(const clang::Expr* expression) { return pointerFrom(evaluate(expression)); }
    Expr integerFrom(const Value& value, clang::QualType type);
    Expr condition(const clang::Expr* expression);
    Expr truth(const Value& value);
    Pointer placeOf(const clang::ValueDecl& declaration);
    Pointer fieldOf(const Pointer& object, const clang::FieldDecl& field);
    Pointer temporary(std::string name = {}) { return {memory.allocate({Block::Kind::Local, std::move(name)})}; }
    void initialise(const Pointer& target, clang::QualType type, const clang::Expr* initialiser);
    void initialiseList(const Pointer& target, const clang::InitListExpr& list);
    Value choose(const clang::ConditionalOperator& choice, bool isRead);
    Value convert(const clang::CastExpr& cast);
    Value converted(const Value& value, clang::QualType from, clang::QualType to);
    Value unary(const clang::UnaryOperator& operation);
    Value binary(const clang::BinaryOperator& operation);
    Value arithmetic(clang::BinaryOperatorKind operation, const Value& left, const Value& right, clang::QualType type,
                     clang::QualType pointee);
    Value rounded(const Quotient& quotient, int direction);
    const Shape& shape(clang::QualType type);
    const Shape& shapeOfValue(const clang::Expr& expression);

    // calls.cpp
    std::vector<Value> evaluateAll(llvm::ArrayRef<const clang::Expr*> expressions);
    Value call(const clang::CallExpr& call);
    void construct(const Pointer& target, const clang::CXXConstructExpr& construction);
    void launch(const clang::CUDAKernelCallExpr& call);
    Value enter(const clang::FunctionDecl& function, const Pointer& self, const std::vector<Value>& arguments);
    bool shouldEnter(const clang::FunctionDecl& function);
    void callUnseen(const clang::FunctionDecl* function, const std::optional<Pointer>& self,
                    llvm::ArrayRef<const clang::Expr*> expressions, const std::vector<Value>& arguments);
    void copyToSymbol(const std::vector<Value>& arguments);
    bool holdsZeros(const Value& source, const Expr& bytes) const;
    std::optional<Value> callRuntime(llvm::StringRef name, const clang::CallExpr& call,
                                     const std::vector<Value>& arguments);
    std::optional<Value> callLibrary(llvm::StringRef name, const clang::CallExpr& call,
                                     const std::vector<Value>& arguments);
    std::optional<Value> callVector(const clang::CXXMethodDecl& method, const Pointer& self, const clang::Expr& call);

    const Parse& parse;
    clang::ASTContext& context;
    const Damage& damage;
    const Functions& leadsToLaunch;
    Memory& memory;

    std::vector<Frame> frames;
    std::vector<Jump> jumps;
    std::map<const clang::Decl*, Pointer> globals; ///< Functions too.
    /// For each small `__constant__` variable, by its block on the host: it, and its block on the device.
    std::map<BlockId, std::pair<const clang::VarDecl*, BlockId>> deviceCopies;
    std::map<const clang::Type*, Shape> shapes;
    std::map<const clang::FunctionDecl*, bool> runnable;
    Functions damaged;
    std::size_t steps = 0;
    unsigned depth = 0;     ///< Of the expression at hand.
    unsigned summaries = 0; ///< Loops around the statement at hand that run once for all their iterations.
};

} // namespace gridproof::frontend::host
