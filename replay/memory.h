// Memory of any size: only the 16-byte lines that a run has touched exist, and the rest is read from the Start.
#pragma once

#include "replay/ordering.h"
#include "replay/start.h"
#include "replay/taint.h"
#include "replay/trail.h"

#include <unordered_set>

namespace gridproof::replay {

struct Item;

inline constexpr unsigned lineBytes = 16;

/// One access, as a defect would show it.
struct Access {
    const Item* item = nullptr;
    ir::ValueId instruction = ir::none;
    ir::ObjectId object = ir::none;
    std::int64_t offset = 0; ///< Into the object.
    std::uint64_t bytes = 0;
    ir::AccessKind kind = ir::AccessKind::Read;
    ir::Scope scope = ir::Scope::Device;
    bool signals = false; ///< A plain write that may raise a flag.
    Taint taint = 0;      ///< Of the address, and of the branches that led here.
    Stamp stamp;
    Trail::Mark mark;

    bool isAtomic() const { return kind >= ir::AccessKind::AtomicRead; }
    bool writes() const { return kind == ir::AccessKind::Write || kind == ir::AccessKind::AtomicWrite; }
};

/// The part of an access that lies in one line.
struct Touch {
    Access access;
    std::uint16_t mask = 0;
    Taint valueTaint = 0;
    std::array<std::uint8_t, lineBytes> values{}; ///< What a write left.
};

struct Line {
    std::array<std::uint8_t, lineBytes> values{};
    std::array<Taint, lineBytes> taints{};
    std::uint16_t written = 0;
    std::vector<Touch> history;
};

class Memory {
public:
    Memory(const ir::Kernel& kernel, const Start& start, Taints& taints);

    /// Up to 8 bytes. `reader` is whose local or private memory it is.
    Register read(Place place, unsigned bytes, const ir::WorkItem& reader);
    void write(Place place, unsigned bytes, Register value);
    std::uint64_t initialValue(Place place, unsigned bytes, const ir::WorkItem& reader) const;

    /// The bytes are uninitialised again.
    void forget(Place place, std::uint64_t bytes);

    /// Something was written somewhere in the storage, so nothing read from it can be trusted any more.
    void spoil(ir::ObjectId storage, Taint cause) { spoiled[storage] = cause; }

    Line& lineAt(Place place);
    std::size_t lineCount() const { return lines.size(); }

    /// Initial bytes that give the same run.
    ir::Contents contentsOf(ir::ObjectId object) const;

private:
    struct Hash {
        std::size_t operator()(const Place& place) const noexcept {
            return static_cast<std::size_t>(place.offset) + place.owner * 0x9e3779b1ULL +
                   place.storage * 0x85ebca6b1ULL;
        }
    };

    static Place keyOf(Place place) { return {place.storage, place.owner, place.offset >> 4}; }
    Line* find(Place place);

    const ir::Kernel& kernel;
    const Start& start;
    Taints& taints;
    std::unordered_map<Place, Line, Hash> lines;
    Place lastKey;
    Line* lastLine = nullptr;
    std::vector<bool> dirty;
    std::vector<Taint> spoiled;
    std::vector<std::unordered_set<std::int64_t>> cellsRead; ///< Of storage with no one background value.
};

/// `offset + bytes`, wrapping as pointers do.
constexpr Place operator+(Place place, std::uint64_t bytes) {
    return {place.storage, place.owner, static_cast<std::int64_t>(static_cast<std::uint64_t>(place.offset) + bytes)};
}

} // namespace gridproof::replay
