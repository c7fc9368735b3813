#include "frontend/host/memory.h"

#include <algorithm>

namespace gridproof::frontend::host {
namespace {

/// Larger terms become unknowns, and larger guards are dropped.
constexpr std::size_t largestTerm = 160, largestGuard = 80;
constexpr std::uint64_t largestMaterialised = 512;

bool isAggregate(const Shape& shape) {
    return shape.kind == Shape::Kind::Record || shape.kind == Shape::Kind::Array || shape.kind == Shape::Kind::Vector;
}

std::optional<std::int64_t> fixedOffset(const Pointer& pointer) {
    const std::optional<Integer> offset = valueOf(pointer.offset);
    return pointer.block != ir::none && offset && magnitude(*offset) < powerOfTwo(48)
               ? std::optional<std::int64_t>(*offset)
               : std::nullopt;
}

std::int64_t endOf(const Cells::value_type& entry) {
    return entry.first + static_cast<std::int64_t>(entry.second.bytes);
}

/// The cells with a byte in [offset, offset + bytes).
auto overlapping(const Cells& cells, std::int64_t offset, std::uint64_t bytes) {
    auto first = cells.lower_bound(offset);
    if (first != cells.begin() && endOf(*std::prev(first)) > offset)
        --first;
    return std::ranges::subrange(first, cells.lower_bound(offset + static_cast<std::int64_t>(bytes)));
}

bool isInside(const Cells::value_type& entry, std::int64_t offset, std::uint64_t bytes) {
    return entry.first >= offset && endOf(entry) <= offset + static_cast<std::int64_t>(bytes);
}

Range rangeOfCell(const Cell& cell) { return rangeOfType(cell.bytes * 8, cell.isSigned); }

} // namespace

bool same(const Value& first, const Value& second) {
    if (first.index() != second.index())
        return false;
    if (const auto* term = std::get_if<Expr>(&first))
        return same(*term, std::get<Expr>(second));
    if (const auto* pointer = std::get_if<Pointer>(&first)) {
        const auto& other = std::get<Pointer>(second);
        return pointer->block == other.block && same(pointer->offset, other.offset);
    }
    return std::holds_alternative<double>(first) && std::get<double>(first) == std::get<double>(second);
}

const Cell* findCell(const State& state, CellKey key) {
    const auto block = state.contents.find(key.first);
    if (block == state.contents.end())
        return nullptr;
    const auto cell = block->second->find(key.second);
    return cell != block->second->end() ? &cell->second : nullptr;
}

BlockId Memory::allocate(Block block) {
    block.position = position;
    if (block.kind == Block::Kind::Global)
        globals.push_back(blocks.size());
    blocks.push_back(std::move(block));
    return blocks.size() - 1;
}

Expr Memory::fresh(Range range, std::string name) {
    symbols.push_back({std::move(name), position});
    ranges.push_back(range);
    return unknown(Kind::Let, symbols.size() - 1);
}

Value Memory::arbitrary(const Shape& shape, const std::string& name) {
    switch (shape.kind) {
    case Shape::Kind::Bool: return fresh({0, 1}, name);
    case Shape::Kind::Integer: return fresh(rangeOfType(shape.bytes * 8, shape.isSigned), name);
    case Shape::Kind::Pointer: return Pointer{allocate({Block::Kind::Foreign, name})};
    default: return {};
    }
}

Cells& Memory::cellsOf(BlockId block) {
    Aggregate& shared = state.contents[block];
    if (shared.use_count() != 1)
        shared = shared ? std::make_shared<Cells>(*shared) : std::make_shared<Cells>();
    return const_cast<Cells&>(*shared); // Made as non-constant, and seen by no other state.
}

void Memory::materialise(const Pointer& at, const Shape& shape, const std::string& name) {
    if (shape.kind == Shape::Kind::Record) {
        for (const Shape& field : shape.members)
            materialise(at + constant(field.offset), field, name + "_" + field.name);
    } else if (isAggregate(shape)) {
        for (std::uint64_t i = 0; i < shape.count && shape.bytes <= largestMaterialised; ++i)
            materialise(at + constant(i * shape.members[0].bytes), shape.members[0], name);
    } else if (const auto known = state.contents.find(at.block);
               known == state.contents.end() || overlapping(*known->second, *fixedOffset(at), shape.bytes).empty()) {
        if (Value value = arbitrary(shape, name); value.index() != 0)
            cellsOf(at.block)[*fixedOffset(at)] = {shape.bytes, shape.isSigned, std::move(value)};
    }
}

Value Memory::load(const Pointer& from, const Shape& shape) {
    const std::optional<std::int64_t> offset = fixedOffset(from);
    if (from.block == ir::none || blocks[from.block].kind == Block::Kind::Device)
        return arbitrary(shape);
    if (offset)
        materialise(from, shape, std::string(blocks[from.block].name));
    const auto known = state.contents.find(from.block);
    if (known == state.contents.end())
        return arbitrary(shape);
    const Aggregate cells = known->second;
    if (!offset) {
        escape(cells);
        return arbitrary(shape);
    }

    Cells copy;
    for (const auto& entry : overlapping(*cells, *offset, shape.bytes)) {
        const Value& value = entry.second.value;
        const bool isWhole = entry.first == *offset && entry.second.bytes == shape.bytes;
        if (isAggregate(shape) && isInside(entry, *offset, shape.bytes))
            copy.emplace(entry.first - *offset, entry.second);
        else if (const auto* term = std::get_if<Expr>(&value); term && isWhole && shape.kind <= Shape::Kind::Bool)
            return entry.second.isSigned == shape.isSigned ? *term
                                                           : wrapped(*term, shape.bytes * 8, shape.isSigned, ranges);
        else if (isWhole && (std::holds_alternative<Pointer>(value) ? shape.kind == Shape::Kind::Pointer
                                                                    : !term && shape.kind == Shape::Kind::Float))
            return value;
        else
            escape(value);
    }
    return isAggregate(shape) ? std::make_shared<const Cells>(std::move(copy)) : arbitrary(shape);
}

void Memory::store(const Pointer& to, const Shape& shape, Value value) {
    const std::optional<std::int64_t> offset = fixedOffset(to);
    if (!offset || blocks[to.block].kind == Block::Kind::Device || shape.bytes == 0) {
        escape(value);
        return clobber(to.block);
    }
    clobberAliases(to.block);
    const Block::Kind kind = blocks[to.block].kind;
    if (kind == Block::Kind::Foreign || state.escaped.contains(to.block))
        escape(value);
    if (auto* term = std::get_if<Expr>(&value)) {
        if (size(*term) > largestTerm)
            *term = fresh(rangeOf(*term, ranges));
        if (term->kind == Kind::Let && symbols[term->index].name.empty())
            symbols[term->index].name = blocks[to.block].name;
    }

    Cells& cells = cellsOf(to.block);
    std::vector<Value> torn;
    const auto old = overlapping(cells, *offset, shape.bytes);
    for (const auto& entry : old)
        if (!isInside(entry, *offset, shape.bytes))
            torn.push_back(entry.second.value);
    cells.erase(old.begin(), old.end());
    if (const auto* parts = std::get_if<Aggregate>(&value)) {
        for (const auto& [at, cell] : **parts)
            cells[*offset + at] = cell;
    } else if (value.index() != 0) {
        cells[*offset] = {shape.bytes, shape.isSigned, std::move(value)};
    }
    for (const Value& lost : torn)
        escape(lost);
}

void Memory::escape(const Value& value) {
    if (const auto* parts = std::get_if<Aggregate>(&value))
        for (const auto& [offset, cell] : **parts)
            escape(cell.value);
    const auto* pointer = std::get_if<Pointer>(&value);
    if (pointer == nullptr || pointer->block == ir::none)
        return;
    const Block& block = blocks[pointer->block];
    if (block.function != nullptr)
        escapedFunctions.insert(block.function);
    if (block.kind <= Block::Kind::Constant && state.escaped.insert(pointer->block).second)
        if (const auto known = state.contents.find(pointer->block); known != state.contents.end())
            escape(known->second);
}

void Memory::forget(BlockId block) {
    if (blocks[block].kind == Block::Kind::Constant)
        return;
    if (const auto node = state.contents.extract(block))
        escape(node.mapped());
}

void Memory::clobberAliases(BlockId block) {
    const bool isForeign = block == ir::none || blocks[block].kind == Block::Kind::Foreign;
    if (isForeign)
        state.zeroed.clear();
    if (!isForeign && !state.escaped.contains(block))
        return;
    std::vector<BlockId> aliases;
    for (const auto& [other, cells] : state.contents)
        if (other != block &&
            (blocks[other].kind == Block::Kind::Foreign || (isForeign && state.escaped.contains(other))))
            aliases.push_back(other);
    for (const BlockId other : aliases)
        forget(other);
}

void Memory::clobber(BlockId block) {
    if (block == ir::none)
        return;
    state.zeroed.erase(block);
    clobberAliases(block);
    forget(block);
}

void Memory::clobberEscaped(bool andGlobals) {
    if (andGlobals)
        for (const BlockId block : globals)
            if (!state.escaped.contains(block))
                escape(Pointer{block});
    clobberAliases(ir::none);
}

void Memory::clobberAll() {
    // Any other block is reached, if at all, through the cells of these.
    for (BlockId block = 0; block < blocks.size(); ++block)
        if (blocks[block].kind == Block::Kind::Local && (!blocks[block].name.empty() || state.contents.contains(block)))
            escape(Pointer{block});
    clobberEscaped(true);
}

void Memory::assume(Expr condition, std::uint32_t subject) {
    const Range range = rangeOf(condition, ranges);
    if (range.high == 0)
        state.isReachable = false;
    else if (range.low == 0)
        state.guards.push_back(std::make_shared<const Guard>(Guard{std::move(condition), position, subject}));
}

/// Keeps the guards of both states, and returns a condition that is 1 on this state's paths and 0 on the other's.
Expr Memory::mergeGuards(const State& other) {
    const auto [own, others] = std::ranges::mismatch(state.guards, other.guards);
    const auto all = [](auto first, auto last) {
        Expr conjunction = constant(1);
        for (; first != last; ++first)
            conjunction = apply(Kind::And, std::move(conjunction), (*first)->condition);
        return conjunction;
    };
    const bool areOpposite = own != state.guards.end() && others != other.guards.end() &&
                             same(negationOf((*own)->condition), (*others)->condition);
    Expr choice = areOpposite ? (*own)->condition : truthOf(fresh({0, 1}, "path"));
    const Expr mine = all(own + (areOpposite ? 1 : 0), state.guards.end());
    const Expr theirs = all(others + (areOpposite ? 1 : 0), other.guards.end());
    state.guards.erase(own, state.guards.end());
    if (Expr either = apply(Kind::Select, {choice, mine, theirs}); size(either) <= largestGuard)
        assume(std::move(either));
    return choice;
}

Value Memory::choose(const Expr& condition, const Cell& first, const Cell& second, const std::string& name) {
    if (first.bytes == second.bytes && first.isSigned == second.isSigned) {
        if (same(first.value, second.value))
            return first.value;
        const auto select = [&](const Expr& a, const Expr& b) {
            Expr term = same(a, b) ? a : apply(Kind::Select, {condition, a, b});
            // A definition is a fact on every path, so it must have a value on every path.
            if (term.kind != Kind::Select || (mayBeUndefined(term) && size(term) <= largestTerm))
                return term;
            Expr symbol = fresh(rangeOf(term, ranges), name);
            if (size(term) <= largestTerm)
                symbols.back().definition = std::move(term);
            return symbol;
        };
        if (std::holds_alternative<Expr>(first.value) && std::holds_alternative<Expr>(second.value))
            return select(std::get<Expr>(first.value), std::get<Expr>(second.value));
        const auto *a = std::get_if<Pointer>(&first.value), *b = std::get_if<Pointer>(&second.value);
        if (a != nullptr && b != nullptr && a->block == b->block)
            return Pointer{a->block, select(a->offset, b->offset)};
    }
    escape(first.value);
    escape(second.value);
    return {};
}

void Memory::merge(State other) {
    if (!other.isReachable)
        return;
    if (!state.isReachable) {
        state = std::move(other);
        return;
    }
    const Expr choice = mergeGuards(other);
    state.escaped.merge(other.escaped);
    state.freed.merge(other.freed);
    std::erase_if(state.zeroed, [&](const auto& entry) { return !other.zeroed.contains(entry.first); });

    std::map<BlockId, Aggregate> merged;
    std::vector<Value> lost;
    for (const auto& [block, cells] : state.contents) {
        if (const auto theirs = other.contents.find(block); theirs != other.contents.end() && theirs->second == cells) {
            merged[block] = cells;
            other.contents.erase(theirs);
            continue;
        }
        auto both = std::make_shared<Cells>();
        for (const auto& [offset, cell] : *cells) {
            const Cell* counterpart = findCell(other, {block, offset});
            if (counterpart == nullptr)
                lost.push_back(cell.value);
            else if (Value value = choose(choice, cell, *counterpart, blocks[block].name); value.index() != 0)
                both->emplace(offset, Cell{cell.bytes, cell.isSigned, std::move(value)});
        }
        if (!both->empty())
            merged[block] = std::move(both);
    }
    state.contents = std::move(merged);
    for (const auto& [block, cells] : other.contents)
        for (const auto& [offset, cell] : *cells)
            if (findCell(state, {block, offset}) == nullptr)
                lost.push_back(cell.value);
    for (const Value& value : lost)
        escape(value);
}

/// The head's cell, made to cover the value that comes back too. Nothing if it must be forgotten.
std::optional<Cell> Memory::widened(const CellKey& key, const Cell& head, const Cell* back, Varying& varying) {
    if (back == nullptr || back->bytes != head.bytes || back->value.index() != head.value.index())
        return std::nullopt;
    const auto* pointer = std::get_if<Pointer>(&head.value);
    if (pointer != nullptr && pointer->block != std::get<Pointer>(back->value).block)
        return std::nullopt;
    if (same(head.value, back->value) || varying.contains(key))
        return head;
    const auto* term = pointer != nullptr ? &pointer->offset : std::get_if<Expr>(&head.value);
    if (term == nullptr)
        return std::nullopt;
    const Expr symbol = fresh(pointer != nullptr ? rangeOfType(64, true) : rangeOfCell(head), blocks[key.first].name);
    varying[key] = {symbol, *term};
    return Cell{head.bytes, head.isSigned, pointer != nullptr ? Value(Pointer{pointer->block, symbol}) : symbol};
}

bool Memory::widen(State back, BlockId firstInside, Varying& varying) {
    if (!back.isReachable)
        return false;
    const auto measure = [&] {
        return std::tuple(std::distance(state.escaped.begin(), state.escaped.lower_bound(firstInside)),
                          state.freed.size(), state.zeroed.size(), varying.size());
    };
    const auto before = measure();
    state.escaped.insert(back.escaped.begin(), back.escaped.lower_bound(firstInside));
    state.freed.insert(back.freed.begin(), back.freed.lower_bound(firstInside));
    std::erase_if(state.zeroed, [&](const auto& entry) { return !back.zeroed.contains(entry.first); });

    std::vector<Value> lost;
    for (const auto& [block, cells] : std::map(state.contents)) {
        if (const auto theirs = back.contents.find(block); theirs != back.contents.end() && theirs->second == cells)
            continue;
        for (const auto& [offset, cell] : *cells) {
            if (std::optional<Cell> wider = widened({block, offset}, cell, findCell(back, {block, offset}), varying)) {
                cellsOf(block)[offset] = std::move(*wider);
            } else {
                lost.push_back(cell.value);
                cellsOf(block).erase(offset);
            }
        }
    }
    const bool forgot = !lost.empty();
    // The next iteration finds these through unknown cells, or through blocks that it does not know.
    for (const auto& [block, cells] : back.contents)
        for (const auto& [offset, cell] : *cells)
            if (findCell(state, {block, offset}) == nullptr)
                lost.push_back(cell.value);
    for (const Value& value : lost)
        escape(value);
    return forgot || measure() != before;
}

} // namespace gridproof::frontend::host
