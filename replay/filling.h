// The initial contents of a buffer of any size, as a few straight pieces through the cells that are pinned.
//
// With row[3] = 10 and row[8] = 40 pinned, the shape Follow with slope 0 is 10 up to index 7 and 40 from there on,
// which is sorted; Fresh from 0 is 0 1 2 10 3 4 5 6 40 7 8 9 11 ..., which is distinct.
#pragma once

#include "ir/evaluate.h"

#include <map>

namespace gridproof::replay {

/// Data to try where nothing says what it should be.
enum class Pattern : std::uint8_t {
    Zero,
    One,
    MinusOne,
    Huge,
    Index,
    Small,  ///< Random, and near 0.
    Random, ///< Random bits.
    Mixed,  ///< Each cell is one of the above, or near a word.
    Word,   ///< One word throughout.
    Nearest ///< The value of the nearest pinned cell.
};

/// A well-mixed function of its arguments, the same on every machine.
std::uint64_t scramble(std::uint64_t seed, std::uint64_t index);

struct Generator {
    Pattern pattern = Pattern::Zero;
    std::uint64_t seed = 0;
    bool isFloat = false;
    std::span<const std::uint64_t> words; ///< Values that the kernel or the witness mentions.

    bool isConstant() const { return pattern <= Pattern::Huge || pattern >= Pattern::Word; }
    std::uint64_t at(std::uint64_t index, unsigned width) const;
};

struct Shape {
    enum class Kind : std::uint8_t {
        Generated, ///< Below `value`, unless that is 0.
        Constant,
        Follow, ///< On from the pin before. With no pins, from `value` at index 0.
        Lead,   ///< Up to the pin after.
        Fresh,  ///< Upwards from `value`, leaving out the values of the pins.
    };

    Kind kind = Kind::Generated;
    std::uint64_t value = 0;
    std::int64_t slope = 0;
};

/// By index, in units.
using Pins = std::map<std::int64_t, std::uint64_t>;

class Filling {
public:
    /// From `first` to the next piece, cell i holds intercept + slope * i, wrapped.
    struct Piece {
        std::int64_t first = 0;
        std::uint64_t intercept = 0;
        std::int64_t slope = 0;
        bool isGenerated = false;
    };

    Filling(unsigned unit, Pins pins, Shape shape, const Generator& generator);

    const Piece& pieceAt(std::int64_t index) const;
    std::uint64_t cell(std::int64_t index) const;

    /// Up to 8 bytes, little-endian.
    std::uint64_t read(std::int64_t offset, unsigned bytes) const;

    /// The value of every cell that is not pinned, if they have one.
    std::optional<std::uint64_t> background() const;

    /// Whether the cells from `first` up to `end` are known to differ.
    bool isDistinct(std::int64_t first, std::int64_t end) const;

    std::int64_t indexOf(std::int64_t offset) const { return offset >> std::countr_zero(unit); }

    unsigned unit; ///< The bytes of a cell: 1, 2, 4 or 8.
    Pins pins;
    Shape shape;

private:
    void fillGap(std::int64_t first, Pins::const_iterator next);
    void fillFresh(std::int64_t first, std::int64_t end);

    Generator generator;
    std::vector<Piece> pieces;
    std::uint64_t nextFresh;
};

} // namespace gridproof::replay
