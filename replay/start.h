// The state in which a launch starts: concrete sizes and contents that satisfy every fact.
#pragma once

#include "ir/witness.h"
#include "replay/filling.h"
#include "replay/usage.h"

#include <variant>

namespace gridproof::replay {

struct Layout {
    ir::ObjectId storage = ir::none; ///< The object itself, unless it is an alias or a window.
    std::int64_t start = 0;          ///< Within the storage.
    std::optional<std::int64_t> bytes;
    std::int64_t lowest = 0; ///< The first offset that is in bounds.
    /// How far the facts about all its elements have been checked. Where the size is not declared, replay chooses it.
    std::int64_t checkedBytes = 0;
    bool isConstrained = false; ///< Facts speak of its contents.
};

struct Start {
    ir::Configuration configuration;
    std::vector<Layout> layouts;      ///< For each object.
    std::vector<Filling> fillings;    ///< For each object that is its own storage.
    std::vector<ir::Cell> ownedCells; ///< Of local and private memory.

    ir::Extent groups() const;
    std::uint64_t groupCount() const; ///< At most 2^63.
    std::uint64_t imageExtent(ir::ObjectId image, std::size_t dimension) const;
    bool isNull(ir::ObjectId object) const;
};

/// What to put where the cells are silent.
struct Data {
    Pattern pattern = Pattern::Zero;
    std::uint64_t seed = 0;
    bool variesByObject = false; ///< Each object draws a pattern of its own.
    std::span<const std::uint64_t> words;

    /// The data of one object or one instruction, which `which` tells apart.
    Generator generator(std::uint64_t which, bool isFloat) const;
};

/// Keeps as many of the cells as the facts allow, earlier ones first. Gives the reason if it finds no legal start.
std::variant<Start, std::string> chooseStart(const ir::Kernel& kernel, const ir::Launch& launch, const Usage& usage,
                                             const ir::Configuration& configuration, std::span<const ir::Cell> cells,
                                             const Data& data);

} // namespace gridproof::replay
