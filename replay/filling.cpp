#include "replay/filling.h"

#include <algorithm>
#include <array>
#include <limits>

namespace gridproof::replay {
namespace {

constexpr std::int64_t lowestIndex = std::numeric_limits<std::int64_t>::min();
constexpr std::int64_t highestIndex = std::numeric_limits<std::int64_t>::max();

Filling::Piece lineThrough(std::int64_t first, std::int64_t index, std::uint64_t value, std::int64_t slope) {
    return {first, value - static_cast<std::uint64_t>(slope) * static_cast<std::uint64_t>(index), slope};
}

} // namespace

std::uint64_t scramble(std::uint64_t seed, std::uint64_t index) {
    std::uint64_t bits = seed * 0xd1342543de82ef95 + (index + 1) * 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

std::uint64_t Generator::at(std::uint64_t index, unsigned width) const {
    const auto number = [&](std::uint64_t whole, double real) {
        return isFloat && width >= 16 ? ir::floatBits(real, width) : ir::lowBits(whole, width);
    };
    const auto word = [&](std::uint64_t which) { return words.empty() ? 0 : words[which % words.size()]; };
    const std::uint64_t dice = scramble(seed, index);
    switch (pattern) {
    case Pattern::Zero:
    case Pattern::Nearest: return 0;
    case Pattern::One: return number(1, 1);
    case Pattern::MinusOne: return number(~0ULL, -1);
    case Pattern::Huge: return number(ir::lowBits(~0ULL, width - 1), width == 16 ? 6e4 : 1e30);
    case Pattern::Index: return number(index, static_cast<double>(index));
    case Pattern::Small: return number(dice % 4, static_cast<double>(dice % 257) / 64 - 2);
    case Pattern::Random: return ir::lowBits(dice, width);
    case Pattern::Word: return ir::lowBits(word(seed), width);
    case Pattern::Mixed: break;
    }
    // Each seed draws on few patterns, so that neighbours often agree and often differ.
    constexpr auto choices = static_cast<unsigned>(Pattern::Mixed);
    const std::uint64_t choice = scramble(seed + 1, dice % (2 + seed % 3)) % (choices + 2);
    if (choice >= choices)
        return ir::lowBits(word(dice >> 8) + (dice >> 40) % 3 - 1, width);
    return Generator{static_cast<Pattern>(choice), dice, isFloat, words}.at(index, width);
}

Filling::Filling(unsigned unit, Pins given, Shape wanted, const Generator& generator)
    : unit(unit), pins(std::move(given)), shape(wanted), generator(generator), nextFresh(wanted.value) {
    if (shape.kind == Shape::Kind::Generated && shape.value == 0 && generator.isConstant()) {
        const bool follows = generator.pattern == Pattern::Nearest && !pins.empty();
        shape = {follows ? Shape::Kind::Follow : Shape::Kind::Constant, generator.at(0, unit * 8)};
    }
    std::int64_t first = lowestIndex;
    for (auto pin = pins.cbegin(); pin != pins.cend(); ++pin) {
        if (first < pin->first)
            fillGap(first, pin);
        pieces.push_back({pin->first, pin->second});
        if (pin->first == highestIndex)
            return;
        first = pin->first + 1;
    }
    fillGap(first, pins.cend());
}

void Filling::fillGap(std::int64_t first, Pins::const_iterator next) {
    const bool leads = next == pins.begin() || (shape.kind == Shape::Kind::Lead && next != pins.end());
    switch (shape.kind) {
    case Shape::Kind::Generated: pieces.push_back({.first = first, .isGenerated = true}); break;
    case Shape::Kind::Constant: pieces.push_back({first, shape.value}); break;
    case Shape::Kind::Fresh: fillFresh(first, next == pins.end() ? highestIndex : next->first); break;
    case Shape::Kind::Follow:
    case Shape::Kind::Lead:
        if (pins.empty()) {
            pieces.push_back({first, shape.value, shape.slope});
        } else {
            const auto anchor = leads ? next : std::prev(next);
            pieces.push_back(lineThrough(first, anchor->first, anchor->second, shape.slope));
        }
    }
}

void Filling::fillFresh(std::int64_t first, std::int64_t end) {
    if (first < 0) {
        pieces.push_back({first});
        first = 0;
    }
    while (first < end) {
        auto run = static_cast<std::uint64_t>(end - first);
        for (const auto& pin : pins)
            run = std::min(run, ir::lowBits(pin.second - nextFresh, unit * 8));
        if (run == 0 && nextFresh - shape.value < ir::lowBits(~0ULL, unit * 8)) {
            ++nextFresh;
            continue;
        }
        // Once the values have run out, the cells repeat, and the check of distinctness says so.
        if (run == 0)
            run = static_cast<std::uint64_t>(end - first);
        pieces.push_back(lineThrough(first, first, nextFresh, 1));
        first += static_cast<std::int64_t>(run);
        nextFresh += run;
    }
}

const Filling::Piece& Filling::pieceAt(std::int64_t index) const {
    return *std::prev(std::ranges::upper_bound(pieces, index, {}, &Piece::first));
}

std::uint64_t Filling::cell(std::int64_t index) const {
    const Piece& piece = pieceAt(index);
    const auto position = static_cast<std::uint64_t>(index);
    if (!piece.isGenerated)
        return ir::lowBits(piece.intercept + static_cast<std::uint64_t>(piece.slope) * position, unit * 8);
    const std::uint64_t value = generator.at(position, unit * 8);
    return shape.value == 0 ? value : value % shape.value;
}

std::uint64_t Filling::read(std::int64_t offset, unsigned bytes) const {
    std::uint64_t value = 0;
    for (unsigned done = 0; done < bytes;) {
        const std::uint64_t at = static_cast<std::uint64_t>(offset) + done;
        const unsigned skipped = at & (unit - 1);
        value |= cell(indexOf(static_cast<std::int64_t>(at))) >> skipped * 8 << done * 8;
        done += unit - skipped;
    }
    return ir::lowBits(value, bytes * 8);
}

std::optional<std::uint64_t> Filling::background() const {
    return shape.kind == Shape::Kind::Constant ? std::optional(ir::lowBits(shape.value, unit * 8)) : std::nullopt;
}

bool Filling::isDistinct(std::int64_t first, std::int64_t end) const {
    const Integer modulus = powerOfTwo(unit * 8);
    std::vector<std::pair<Integer, Integer>> ranges;
    for (std::size_t index = 0; index < pieces.size(); ++index) {
        const std::int64_t from = std::max(first, pieces[index].first);
        const std::int64_t to = index + 1 < pieces.size() ? std::min(end, pieces[index + 1].first) : end;
        if (from >= to)
            continue;
        const Integer rise = (Integer{to} - from - 1) * magnitude(pieces[index].slope);
        if ((rise == 0 && from + 1 < to) || rise >= modulus)
            return false;
        const Integer low = cell(pieces[index].slope < 0 ? to - 1 : from);
        ranges.emplace_back(low, std::min(low + rise, modulus - 1));
        if (low + rise >= modulus)
            ranges.emplace_back(0, low + rise - modulus);
    }
    std::ranges::sort(ranges);
    const auto overlap = [](const auto& lower, const auto& upper) { return lower.second >= upper.first; };
    return std::ranges::adjacent_find(ranges, overlap) == ranges.end();
}

} // namespace gridproof::replay
