// What is known of the host's memory at one point of its program, over all the paths that lead there.
//
// Memory is blocks of cells. A byte with no cell is unknown, so forgetting is always sound, provided that the blocks to
// which the forgotten cells pointed are marked as escaped: any unknown pointer may then lead to them.
#pragma once

#include "frontend/host/terms.h"
#include "frontend/shape.h"

#include <map>
#include <memory>

namespace clang {
class FunctionDecl;
}

namespace gridproof::frontend::host {

using BlockId = std::uint32_t;

struct Block {
    enum class Kind : std::uint8_t {
        Local,    ///< A variable or a host allocation, which only known pointers reach until it escapes.
        Global,   ///< Also changed by the program's other functions.
        Constant, ///< Never changed.
        Device,
        Foreign, ///< What an unknown pointer leads to. It may be any escaped block, or another Foreign one.
        Function,
    };

    Kind kind = Kind::Local;
    std::string name;
    Position position;
    std::optional<Expr> bytes; ///< Of a Device block.
    const clang::FunctionDecl* function = nullptr;
};

struct Pointer {
    BlockId block = ir::none; ///< None for null.
    Expr offset;

    Pointer operator+(Expr bytes) const { return {block, apply(Kind::Add, offset, std::move(bytes))}; }
};

/// A float that is the rounded quotient of two integers, as in `ceil(n / 256.0)`.
struct Quotient {
    Expr numerator, denominator;
    unsigned exactBits = 0; ///< Below this size, rounding cannot carry it to or past an integer.
};

struct Cell;
using Cells = std::map<std::int64_t, Cell>;
using Aggregate = std::shared_ptr<const Cells>;
using Value = std::variant<std::monostate, Expr, double, Quotient, Pointer, Aggregate>;

struct Cell {
    std::uint64_t bytes = 0;
    bool isSigned = false;
    Value value;
};

struct Guard {
    Expr condition;
    Position position;
    std::uint32_t subject = ir::none; ///< The symbol that it describes, if that is not its newest.
};

struct State {
    bool isReachable = true;
    std::vector<std::shared_ptr<const Guard>> guards;
    std::map<BlockId, Aggregate> contents;
    std::set<BlockId> escaped, freed;
    std::map<BlockId, Position> zeroed; ///< Device blocks that hold only zeros, with the line that cleared them.
};

struct Symbol {
    std::string name;
    Position position;
    std::optional<Expr> definition; ///< For a value that depends on the path taken.
};

using CellKey = std::pair<BlockId, std::int64_t>;

/// For each integer cell that a loop changes: the symbol for its value at the head, and its value before the loop.
using Varying = std::map<CellKey, std::pair<Expr, Expr>>;

bool same(const Value& first, const Value& second);
const Cell* findCell(const State& state, CellKey key);

/// The state at the current point, and the blocks and symbols that all states share.
class Memory {
public:
    BlockId allocate(Block block);
    Expr fresh(Range range, std::string name = {});
    Value arbitrary(const Shape& shape, const std::string& name = {});

    /// An unknown cell gets a new symbol, which later loads see too.
    Value load(const Pointer& from, const Shape& shape);
    void store(const Pointer& to, const Shape& shape, Value value);

    void escape(const Value& value);
    /// The block is written in an unknown way.
    void clobber(BlockId block);
    /// Unknown code runs. That of the program itself can reach its globals.
    void clobberEscaped(bool andGlobals);
    void clobberAll();

    void assume(Expr condition, std::uint32_t subject = ir::none);
    /// The state becomes one that covers both itself and `other`.
    void merge(State other);
    /// The state, at a loop's head, is widened to cover `back` too. Returns whether it changed. Blocks from
    /// `firstInside` on belong to one iteration.
    bool widen(State back, BlockId firstInside, Varying& varying);

    State state;
    Position position; ///< Of the statement at hand.
    std::vector<Block> blocks;
    std::vector<Symbol> symbols;
    Ranges ranges;
    std::set<const clang::FunctionDecl*> escapedFunctions;

private:
    std::vector<BlockId> globals;

    void materialise(const Pointer& at, const Shape& shape, const std::string& name);
    void forget(BlockId block);
    /// What may be the same memory as `block`, which is none for an unknown one.
    void clobberAliases(BlockId block);
    Cells& cellsOf(BlockId block);
    Expr mergeGuards(const State& other);
    Value choose(const Expr& condition, const Cell& first, const Cell& second, const std::string& name);
    std::optional<Cell> widened(const CellKey& key, const Cell& head, const Cell* back, Varying& varying);
};

} // namespace gridproof::frontend::host
