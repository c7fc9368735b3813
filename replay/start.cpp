#include "replay/start.h"

#include "replay/facts.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <numeric>
#include <ranges>
#include <set>

namespace gridproof::replay {
namespace {

using Kind = ir::Expr::Kind;

constexpr std::int64_t unlimited = std::numeric_limits<std::int64_t>::max();

bool readsContents(const ir::Expr& expression) {
    return !partsOf(expression, Kind::Element).empty() || !partsOf(expression, Kind::Every).empty();
}

bool isValid(const ir::Kernel& kernel, const ir::Launch& launch, const ir::Configuration& values) {
    bool valid = std::ranges::count(launch.subGroupSizes, values.subGroupSize) > 0;
    for (unsigned axis = 0; axis < 3; ++axis) {
        valid = valid && values.global[axis] >= 1 && values.local[axis] >= 1 &&
                values.offset[axis] <= ~values.global[axis] &&
                (!launch.uniformGroups || values.global[axis] % values.local[axis] == 0);
    }
    for (std::size_t index = 0; index < kernel.scalars.size(); ++index) {
        const ir::Scalar& scalar = kernel.scalars[index];
        valid = valid && values.scalars[index] <= std::min(scalar.maximum, ir::lowBits(~0ULL, scalar.width));
    }
    for (const ir::ObjectId object : values.nulls)
        valid = valid && launch.buffers[object].nullable;
    for (const auto& [image, extent] : values.imageExtents)
        valid = valid && std::ranges::count(extent, 0) == 0;
    for (const auto& [object, displacement] : values.displacements)
        valid = valid && displacement >> 40 == 0 &&
                displacement % std::max(kernel.objects[object].alignment, launch.buffers[object].alignment) == 0;
    return valid;
}

/// Storage that facts tie together, so that it must be filled as one.
struct Cluster {
    std::set<ir::ObjectId> members;
    /// Each fact, with the last member that it reads.
    std::vector<std::pair<const ir::Fact*, ir::ObjectId>> facts;
};

class Chooser {
public:
    Chooser(const ir::Kernel& kernel, const ir::Launch& launch, const Usage& usage, const Data& data)
        : kernel(kernel), launch(launch), usage(usage), data(data) {}

    std::variant<Start, std::string> choose(const ir::Configuration& configuration, std::span<const ir::Cell> cells) {
        start.configuration = configuration;
        start.configuration.scalars.resize(kernel.scalars.size());
        start.configuration.lets.resize(launch.lets.size());
        for (ir::ObjectId object = 0; object < kernel.objects.size(); ++object)
            if (launch.buffers[object].isNull && !start.isNull(object))
                start.configuration.nulls.push_back(object);
        if (!isValid(kernel, launch, start.configuration))
            return "its sizes and arguments are not a valid launch";

        findClusters();
        std::vector<ir::Cell> hints;
        for (const ir::Cell& cell : cells) {
            const ir::Space space = kernel.objects[cell.object].space;
            (space == ir::Space::Local || space == ir::Space::Private ? start.ownedCells : hints).push_back(cell);
        }
        for (ir::ObjectId object = 0; object < kernel.objects.size(); ++object)
            start.fillings.push_back(filling(object, hints, {}));
        if (!measure())
            return "a buffer has no valid size";
        for (const ir::Fact* fact : plainFacts)
            if (!holds(fact->condition, kernel, start, allowance))
                return fact->text.empty() ? "it breaks a fact of the launch"
                                          : fmt::format("it breaks `{}`", fact->text);
        for (const Cluster& cluster : clusters)
            if (!fill(cluster, hints))
                return fmt::format("no contents of `{}` were found that satisfy the facts",
                                   kernel.objects[*cluster.members.begin()].name);
        const std::vector<Layout> measured = start.layouts;
        const auto isSame = [](const Layout& a, const Layout& b) { return a.start == b.start && a.bytes == b.bytes; };
        if (!measure() || !std::ranges::equal(measured, start.layouts, isSame))
            return "no contents were found that agree with the buffers' sizes";
        start.layouts = measured;
        return std::move(start);
    }

private:
    void findClusters() {
        const auto add = [&](Cluster cluster) {
            std::erase_if(clusters, [&](const Cluster& other) {
                if (std::ranges::none_of(other.members, [&](ir::ObjectId id) { return cluster.members.contains(id); }))
                    return false;
                cluster.members.insert(other.members.begin(), other.members.end());
                cluster.facts.insert(cluster.facts.end(), other.facts.begin(), other.facts.end());
                return true;
            });
            clusters.push_back(std::move(cluster));
        };
        for (ir::ObjectId object = 0; object < kernel.objects.size(); ++object) {
            start.layouts.push_back({.storage = usage.storageOf(object)});
            units.push_back(usage.storage[object].unit);
        }
        for (const ir::Fact& fact : launch.facts) {
            Cluster cluster;
            for (const ir::Expr* read : partsOf(fact.condition, Kind::Element)) {
                cluster.members.insert(usage.storageOf(read->index));
                units[usage.storageOf(read->index)] = std::bit_ceil((read->width + 7U) / 8);
            }
            if (cluster.members.empty()) {
                plainFacts.push_back(&fact);
            } else {
                cluster.facts.emplace_back(&fact, *cluster.members.rbegin());
                add(std::move(cluster));
            }
        }
        for (ir::ObjectId object = 0; object < kernel.objects.size(); ++object) {
            if (launch.buffers[object].distinct) {
                add({{usage.storageOf(object)}});
                units[usage.storageOf(object)] = std::gcd(kernel.objects[object].elementBytes, std::uint64_t{8});
            }
        }
        for (const Cluster& cluster : clusters)
            for (Layout& layout : start.layouts)
                layout.isConstrained = layout.isConstrained || cluster.members.contains(layout.storage);
    }

    bool measure() {
        for (ir::ObjectId object = 0; object < kernel.objects.size(); ++object) {
            const ir::Buffer& buffer = launch.buffers[object];
            Layout& layout = start.layouts[object];
            if (buffer.storage != ir::none) {
                const std::optional<Integer> offset = valueOf(buffer.start, kernel, start);
                if (!offset || magnitude(*offset) > unlimited / 2)
                    return false;
                layout.start = static_cast<std::int64_t>(*offset);
            }
            const std::optional<Integer> before = valueOf(buffer.bytesBefore, kernel, start);
            if (!before || magnitude(*before) > unlimited)
                return false;
            layout.lowest = static_cast<std::int64_t>(-*before);
            std::optional<Integer> bytes = kernel.objects[object].bytes;
            if (object == ir::nullObject) {
                bytes = 0;
            } else if (!bytes && buffer.bytes) {
                bytes = valueOf(*buffer.bytes, kernel, start);
                if (!bytes || *bytes < 0)
                    return false;
            }
            if (bytes)
                layout.bytes = static_cast<std::int64_t>(std::min<Integer>(*bytes, unlimited));
            layout.checkedBytes = layout.bytes.value_or(unlimited);
        }
        return true;
    }

    Filling filling(ir::ObjectId storage, std::span<const ir::Cell> cells, Shape shape) const {
        const unsigned unit = units[storage];
        Pins pins;
        for (const ir::Cell& cell : std::views::reverse(cells)) {
            for (unsigned byte = 0; cell.object == storage && byte < cell.bytes; ++byte) {
                const auto at = static_cast<std::int64_t>(static_cast<std::uint64_t>(cell.offset) + byte);
                const unsigned position = (at & (unit - 1)) * 8;
                std::uint64_t& pin = pins[at >> std::countr_zero(unit)];
                pin = (pin & ~(0xffULL << position)) | (cell.value >> byte * 8 & 0xff) << position;
            }
        }
        return {unit, std::move(pins), shape, data.generator(storage, usage.storage[storage].isFloat)};
    }

    /// The cells that a fact such as `count[0] == 0` dictates.
    void addRequired(const ir::Expr& condition, std::vector<ir::Cell>& cells) const {
        for (std::size_t side = 0; side < condition.operands.size(); ++side) {
            const ir::Expr& part = condition.operands[side];
            if (condition.kind == Kind::And)
                addRequired(part, cells);
            if (condition.kind != Kind::Eq || part.kind != Kind::Element || readsContents(part.operands[0]) ||
                readsContents(condition.operands[1 - side]))
                continue;
            const std::optional<Integer> offset = valueOf(part.operands[0], kernel, start);
            const std::optional<Integer> value = valueOf(condition.operands[1 - side], kernel, start);
            const Layout& layout = start.layouts[part.index];
            if (offset && value && magnitude(*offset) <= unlimited / 2)
                cells.push_back({layout.storage, static_cast<std::int64_t>(*offset) + layout.start,
                                 static_cast<std::uint8_t>((part.width + 7) / 8), static_cast<std::uint64_t>(*value)});
        }
    }

    /// The values that a fact compares contents with, and their neighbours.
    void addLandmarks(const ir::Expr& expression, std::vector<std::uint64_t>& landmarks) const {
        if (!readsContents(expression)) {
            const auto value = static_cast<std::uint64_t>(valueOf(expression, kernel, start).value_or(0));
            landmarks.insert(landmarks.end(), {value, value - 1, value + 1});
        } else if (expression.kind != Kind::Element) {
            for (const ir::Expr& operand : expression.operands)
                addLandmarks(operand, landmarks);
        }
    }

    std::vector<Shape> shapesFor(const Cluster& cluster, std::span<const ir::Cell> cells) const {
        std::vector<std::uint64_t> all{0, 1}, landmarks;
        for (const auto& entry : cluster.facts)
            addLandmarks(entry.first->condition, all);
        for (const ir::Cell& cell : cells)
            all.insert(all.end(), {cell.value, cell.value + 1});
        constexpr std::size_t mostLandmarks = 24;
        for (const std::uint64_t value : all)
            if (landmarks.size() < mostLandmarks && std::ranges::count(landmarks, value) == 0)
                landmarks.push_back(value);

        using enum Shape::Kind;
        std::vector<Shape> shapes{{}};
        if (!data.generator(*cluster.members.begin(), false).isConstant())
            for (const std::uint64_t value : landmarks)
                if (value > 1 && value >> 31 == 0)
                    shapes.push_back({Generated, value});
        shapes.insert(shapes.end(), {{Follow}, {Lead}, {Fresh}, {Follow, 0, 1}, {Lead, 0, 1}, {Follow, 0, -1}});
        for (const std::uint64_t value : landmarks)
            shapes.push_back({Constant, value});
        for (const std::uint64_t value : landmarks)
            shapes.insert(shapes.end(), {{Fresh, value}, {Follow, value, -1}, {Follow, 0, ir::signExtend(value, 32)}});
        return shapes;
    }

    bool isDistinct(ir::ObjectId storage) const {
        const Filling& contents = start.fillings[storage];
        for (ir::ObjectId object = 0; object < kernel.objects.size(); ++object) {
            const Layout& layout = start.layouts[object];
            if (layout.storage != storage || !launch.buffers[object].distinct)
                continue;
            const auto end =
                static_cast<std::int64_t>(std::min<Integer>(Integer{layout.start} + layout.checkedBytes, unlimited));
            if (layout.start % contents.unit != 0 || kernel.objects[object].elementBytes % contents.unit != 0 ||
                !contents.isDistinct(contents.indexOf(layout.start), contents.indexOf(end)))
                return false;
        }
        return true;
    }

    /// Backtracks over the shapes of the members from this one on.
    bool search(const Cluster& cluster, std::set<ir::ObjectId>::const_iterator member, std::span<const ir::Cell> cells,
                std::span<const Shape> shapes) {
        if (member == cluster.members.end())
            return true;
        const auto isSatisfied = [&](const auto& entry) {
            if (entry.second != *member)
                return true;
            // Enough to close in on each pin from both sides, but not to walk through a large buffer.
            const auto granted = static_cast<std::int64_t>(600 + 200 * cells.size());
            std::int64_t left = granted;
            const bool result = holds(entry.first->condition, kernel, start, left);
            allowance -= granted - left;
            return result;
        };
        for (const Shape& shape : shapes) {
            if (--allowance < 0)
                return false;
            start.fillings[*member] = filling(*member, cells, shape);
            if (isDistinct(*member) && std::ranges::all_of(cluster.facts, isSatisfied) &&
                search(cluster, std::next(member), cells, shapes))
                return true;
        }
        return false;
    }

    /// A buffer of undeclared size is first taken to be very large, and else to end soon after its last cell.
    bool fillAround(const Cluster& cluster, std::span<const ir::Cell> cells) {
        const std::vector<Shape> shapes = shapesFor(cluster, cells);
        for (const std::int64_t margin : {std::int64_t{1} << 40, std::int64_t{1} << 20, std::int64_t{0}}) {
            bool isOpen = false;
            for (Layout& layout : start.layouts) {
                if (layout.bytes || !cluster.members.contains(layout.storage))
                    continue;
                isOpen = true;
                Integer end = 0;
                for (const ir::Cell& cell : cells)
                    if (cell.object == layout.storage)
                        end = std::max(end, Integer{cell.offset} + cell.bytes - layout.start);
                layout.checkedBytes = static_cast<std::int64_t>(std::min<Integer>(end + margin, unlimited));
            }
            allowance = 20'000 + 400 * static_cast<std::int64_t>(cells.size());
            if (search(cluster, cluster.members.begin(), cells, shapes))
                return true;
            if (!isOpen)
                break;
        }
        return false;
    }

    bool fill(const Cluster& cluster, std::span<const ir::Cell> hints) {
        std::vector<ir::Cell> kept;
        for (const auto& entry : cluster.facts)
            addRequired(entry.first->condition, kept);
        const std::size_t required = kept.size();
        std::ranges::copy_if(hints, std::back_inserter(kept),
                             [&](const ir::Cell& cell) { return cluster.members.contains(cell.object); });
        if (fillAround(cluster, kept))
            return true;

        constexpr std::size_t mostRetries = 8;
        const std::vector<ir::Cell> all = kept;
        kept.resize(required);
        for (std::size_t index = required; index < std::min(all.size(), required + mostRetries); ++index) {
            kept.push_back(all[index]);
            if (!fillAround(cluster, kept))
                kept.pop_back();
        }
        return all.size() > required && fillAround(cluster, kept);
    }

    const ir::Kernel& kernel;
    const ir::Launch& launch;
    const Usage& usage;
    const Data& data;
    Start start;
    std::vector<unsigned> units;
    std::vector<Cluster> clusters;
    std::vector<const ir::Fact*> plainFacts;
    std::int64_t allowance = 1'000'000;
};

} // namespace

ir::Extent Start::groups() const {
    ir::Extent groups{};
    for (unsigned axis = 0; axis < 3; ++axis)
        groups[axis] = (configuration.global[axis] - 1) / configuration.local[axis] + 1;
    return groups;
}

std::uint64_t Start::groupCount() const {
    Integer count = 1;
    for (const std::uint64_t size : groups())
        count = std::min(count * size, powerOfTwo(63));
    return static_cast<std::uint64_t>(count);
}

std::uint64_t Start::imageExtent(ir::ObjectId image, std::size_t dimension) const {
    const auto entry = configuration.imageExtents.find(image);
    return entry == configuration.imageExtents.end() ? 1 : entry->second[dimension];
}

bool Start::isNull(ir::ObjectId object) const { return std::ranges::count(configuration.nulls, object) > 0; }

Generator Data::generator(std::uint64_t which, bool isFloat) const {
    const std::uint64_t own = scramble(seed, which);
    if (variesByObject)
        return {static_cast<Pattern>(own % (static_cast<unsigned>(Pattern::Nearest) + 1)), own >> 8, isFloat, words};
    return {pattern, pattern == Pattern::Word ? seed : own, isFloat, words};
}

std::variant<Start, std::string> chooseStart(const ir::Kernel& kernel, const ir::Launch& launch, const Usage& usage,
                                             const ir::Configuration& configuration, std::span<const ir::Cell> cells,
                                             const Data& data) {
    return Chooser(kernel, launch, usage, data).choose(configuration, cells);
}

} // namespace gridproof::replay
