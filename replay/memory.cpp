#include "replay/memory.h"

#include <ranges>
#include <set>

namespace gridproof::replay {
namespace {

bool isOwned(ir::Space space) { return space == ir::Space::Local || space == ir::Space::Private; }

std::uint64_t withByte(std::uint64_t bits, unsigned byte, std::uint64_t value) {
    return (bits & ~(0xffULL << byte * 8)) | (value & 0xff) << byte * 8;
}

} // namespace

Memory::Memory(const ir::Kernel& kernel, const Start& start, Taints& taints)
    : kernel(kernel), start(start), taints(taints), dirty(kernel.objects.size()), spoiled(kernel.objects.size()),
      cellsRead(kernel.objects.size()) {}

Line* Memory::find(Place place) {
    if (keyOf(place) == lastKey)
        return lastLine;
    const auto entry = lines.find(keyOf(place));
    if (entry == lines.end())
        return nullptr;
    lastKey = entry->first;
    return lastLine = &entry->second;
}

Line& Memory::lineAt(Place place) {
    if (keyOf(place) != lastKey) {
        lastKey = keyOf(place);
        lastLine = &lines[lastKey];
    }
    return *lastLine;
}

std::uint64_t Memory::initialValue(Place place, unsigned bytes, const ir::WorkItem& reader) const {
    const ir::Object& object = kernel.objects[place.storage];
    std::uint64_t bits = start.fillings[place.storage].read(place.offset, bytes);
    for (unsigned byte = 0; byte < bytes && !object.contents.empty(); ++byte)
        if (const auto at = static_cast<std::uint64_t>((place + byte).offset); at < object.contents.size())
            bits = withByte(bits, byte, object.contents[at]);
    if (!isOwned(object.space))
        return bits;
    for (const auto& cell : std::views::reverse(start.ownedCells)) {
        if (cell.object != place.storage || cell.owner.group != reader.group ||
            (object.space == ir::Space::Private && cell.owner != reader))
            continue;
        for (unsigned byte = 0; byte < bytes; ++byte) {
            const auto within =
                static_cast<std::uint64_t>((place + byte).offset) - static_cast<std::uint64_t>(cell.offset);
            if (within < cell.bytes)
                bits = withByte(bits, byte, cell.value >> within * 8);
        }
    }
    return bits;
}

Register Memory::read(Place place, unsigned bytes, const ir::WorkItem& reader) {
    Register value{.taint = spoiled[place.storage]};
    std::uint64_t unwritten = ir::lowBits(~0ULL, bytes * 8);
    const Line* line = nullptr;
    for (unsigned byte = 0; byte < bytes && dirty[place.storage]; ++byte) {
        const unsigned at = (place + byte).offset & (lineBytes - 1);
        if (byte == 0 || at == 0)
            line = find(place + byte);
        if (line != nullptr && (line->written >> at & 1) != 0) {
            value.bits |= std::uint64_t{line->values[at]} << byte * 8;
            value.taint = taints.join(value.taint, line->taints[at]);
            unwritten &= ~(0xffULL << byte * 8);
        }
    }
    if (unwritten == 0)
        return value;
    value.bits |= initialValue(place, bytes, reader) & unwritten;
    const Filling& filling = start.fillings[place.storage];
    if (isOwned(kernel.objects[place.storage].space))
        value.taint = taints.join(value.taint, uninitialised);
    else if (!filling.background())
        for (unsigned byte = 0; byte < bytes; byte += filling.unit - ((place + byte).offset & (filling.unit - 1)))
            cellsRead[place.storage].insert(filling.indexOf((place + byte).offset));
    return value;
}

void Memory::write(Place place, unsigned bytes, Register value) {
    dirty[place.storage] = true;
    for (unsigned byte = 0; byte < bytes; ++byte) {
        Line& line = lineAt(place + byte);
        const unsigned at = (place + byte).offset & (lineBytes - 1);
        line.values[at] = static_cast<std::uint8_t>(value.bits >> byte * 8);
        line.taints[at] = value.taint;
        line.written |= 1U << at;
    }
}

void Memory::forget(Place place, std::uint64_t bytes) {
    for (std::uint64_t done = 0; done < bytes; done += lineBytes)
        if (Line* line = find(place + done))
            line->written = 0;
}

ir::Contents Memory::contentsOf(ir::ObjectId object) const {
    const Layout& layout = start.layouts[object];
    ir::Contents contents{.bytes = start.isNull(object) ? 0 : layout.bytes, .fill = {0}};
    if (layout.storage != object || isOwned(kernel.objects[object].space))
        return contents;

    const Filling& filling = start.fillings[object];
    const auto append = [&](std::uint64_t bits) {
        for (unsigned byte = 0; byte < filling.unit; ++byte)
            contents.fill.push_back(static_cast<std::uint8_t>(bits >> byte * 8));
    };
    // Cells that the run did not read matter only to the facts, and then the whole buffer is given if it is small.
    constexpr std::int64_t largestWhole = 1 << 20;
    contents.fill.clear();
    if (!filling.background() && layout.isConstrained && layout.bytes > 0 && layout.bytes <= largestWhole) {
        for (std::int64_t cell = 0; cell <= filling.indexOf(*layout.bytes - 1); ++cell)
            append(filling.cell(cell));
        return contents;
    }
    const std::uint64_t background = filling.background().value_or(0);
    append(background);
    std::set<std::int64_t> cells(cellsRead[object].begin(), cellsRead[object].end());
    for (const auto& pin : filling.pins)
        cells.insert(pin.first);
    for (const std::int64_t cell : cells)
        if (filling.cell(cell) != background && cell >= 0 && cell <= filling.indexOf(layout.checkedBytes - 1))
            contents.cells.push_back(
                {object, cell * filling.unit, static_cast<std::uint8_t>(filling.unit), filling.cell(cell)});
    return contents;
}

} // namespace gridproof::replay
