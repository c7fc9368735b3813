// Runs a kernel once, for a symbolic work-item, along all paths together. flow.cpp walks the blocks, loops.cpp and
// loop_summary.cpp handle loops, effects.cpp memory, and collectives.cpp synchronisation.
#pragma once

#include "encoder/floats.h"
#include "encoder/invariants.h"
#include "encoder/memory.h"

#include <memory>

namespace gridproof::encoder {

class Executor {
public:
    Executor(const ir::Kernel& kernel, const ir::Launch& launch, LaunchTerms& terms, Knowledge& knowledge,
             const Settings& settings);

    /// Runs the blocks up to `last`.
    Summary run(ir::BlockId last);
    Term preconditions() const { return pool_.all(preconditions_); }

private:
    /// One execution of a block: a node in the tree of dominators.
    struct Point {
        const Point* parent = nullptr;
        std::size_t depth = 0;
        ir::BlockId block = 0;
        Term relative; ///< It is reached, given that the parent is.
        Term local;    ///< It is reached, given that the iteration of the innermost summarised loop starts.
        std::shared_ptr<const Context> context;
    };

    struct State {
        Terms clocks; ///< Then, if any Sync has leftLoops, the iteration in which each loop was left.
        Term assumed;
    };

    struct Edge {
        const Point* from = nullptr;
        Term condition;
        ir::BlockId target = ir::none; ///< None where the work-item exits.
        Terms phis;                    ///< For each phi of the target; empty terms for those that do not matter.
        State state;
    };
    using Edges = std::vector<Edge>;

    /// The innermost summarised loop, or the kernel.
    struct Scope {
        Term start;
        Terms iterations;
        std::vector<Terms> iterationStarts;
        bool isTrial = false; ///< Only values are wanted, to find recurrences.
    };

    /// All that running blocks adds to.
    struct Checkpoint {
        std::array<std::size_t, 6> sizes;
        std::map<ir::ObjectId, std::size_t> memory;
    };

    /// Where an Access goes.
    struct Target {
        ir::ObjectId storage;
        Term condition;
        Term offset;
        std::size_t summary; ///< Index into Summary::accesses, if it is there.
    };

    // flow.cpp
    Edges runBlocks(ir::LoopId region, Edge entry, ir::BlockId last);
    Edge merge(const Edges& edges) const;
    Point* enter(const Edge& edge);
    void runBlock(const Edge& entry, const std::function<void(Edge)>& leave);
    void execute(ir::ValueId id);
    Term evaluate(ir::ValueId id);
    Term asStranger(Term term) const;
    Term orUndefined(ir::ValueId id, Partial result);
    Term fresh(ir::ValueId id, Range range, bool isChoice);
    Term fresh(ir::ValueId id, bool isChoice) { return fresh(id, rangeOf(id), isChoice); }
    static Term conditionFrom(const Point* ancestor, const Edge& edge);
    Checkpoint checkpoint() const;
    void rewind(const Checkpoint& checkpoint);

    // loops.cpp and loop_summary.cpp
    Edges runLoop(ir::LoopId loop, const Edge& entry);
    std::optional<Recurrences> discover(ir::LoopId loop, const Edge& entry);
    bool isWorthUnrolling(ir::LoopId loop, const Recurrences& recurrences, const Invariants& invariants) const;
    std::optional<Edges> unroll(ir::LoopId loop, const Edge& entry, unsigned most, bool cut);
    Edges summarise(ir::LoopId loop, const Edge& entry, const Recurrences& recurrences, const Invariants& invariants);
    Term unknownValue(const Recurrences& recurrences, const Recurrence& variable, Term iteration, const Scope& outer);
    void requireAgreement(std::size_t firstMeeting, Agreement agreement);
    void relateToPrevious(const Repetition& repetition, Term iteration, Term entered);
    void orderClock(Term start, Term next, Term initial, Term last);
    Term lastIteration(const Recurrences& recurrences, Term iteration, Term continues, Term reached,
                       const Scope& outer);
    Edges runIteration(ir::LoopId loop, Edge entry, Term start, Term iteration, bool isTrial);
    void forgetWrites(ir::LoopId loop, const Terms& clocks, Term guard);
    void noteExit(ir::LoopId loop, Edge& exit, Term iteration) const;

    // effects.cpp
    void access(ir::ValueId id);
    std::vector<Target> resolve(ir::ValueId id, std::size_t pointerOperand, Access shape);
    Term withoutNeedlessWraps(Term offset);
    void accessImage(ir::ValueId id);
    Term load(ir::ValueId id);
    void store(ir::ValueId id);
    Term atomic(ir::ValueId id);
    void trackLock(ir::ValueId id, Access& shape, Term result);
    void asyncCopy(ir::ValueId id);
    void wait(ir::ValueId id);
    void assume(ir::ValueId id);
    Term perObject(ir::ValueId pointer, const std::function<Term(ir::ObjectId)>& value, Term otherwise);

    // collectives.cpp
    void synchronise(ir::ValueId id);
    Term includes(ir::ValueId sync, Term lane) const;
    Term collective(ir::ValueId id);
    Term shuffle(ir::ValueId id);
    Term sharedValue(ir::ValueId id, Range range);
    Term scan(ir::ValueId id);
    Term sumOverMembers(ir::ValueId id, const std::function<Term(Term)>& share);

    const Context& context() const { return *context_; }
    Term guard() const { return scope_.start & point_->local; }
    Moment moment() const {
        return {guard() & state_.assumed, state_.clocks, scope_.iterations, scope_.iterationStarts};
    }
    Range rangeOf(ir::ValueId id) const;
    /// An operand, read as a number.
    Term number(ir::ValueId id, std::size_t operand, bool isSigned) const;

    const ir::Kernel& kernel_;
    const ir::Launch& launch_;
    LaunchTerms& terms_;
    Knowledge& knowledge_;
    solver::Pool& pool_;
    const Settings& settings_;
    Structure structure_;
    Terms values_;
    Memory memory_;
    Floats floats_;
    Summary summary_;

    std::deque<Point> points_;
    Point* point_ = nullptr;
    const Context* context_ = nullptr;
    State state_;
    Scope scope_;
    std::map<ir::ValueId, std::vector<Target>> targets_;
    std::map<std::size_t, Term> events_; ///< Of the asynchronous copies among the accesses.
    std::set<std::pair<ir::LoopId, bool>> notUnrolled_;
    solver::TermMap<bool> refuted_; ///< Answers to side queries.
    unsigned failedSideQueries_ = 0;
    std::size_t steps_ = 0;
    Terms preconditions_;
};

} // namespace gridproof::encoder
