#include "encoder/memory.h"

#include "encoder/machine.h"

#include <ranges>

namespace gridproof::encoder {
namespace {

constexpr std::size_t mostForwardedWrites = 300;
constexpr std::size_t mostTiedWrites = 128;
constexpr Integer mostListedWriters = 128;
constexpr std::size_t smallTable = 16, largeTable = 1024;

Term sameTerms(const Terms& a, const Terms& b, solver::Pool& pool) {
    Terms same;
    for (std::size_t i = 0; i < a.size(); ++i)
        same.push_back(equal(a[i], b[i]));
    return pool.all(same);
}

/// A balanced choice among entries[first, last) by index.
Term select(const std::vector<Integer>& entries, std::size_t first, std::size_t last, Term index) {
    if (last - first == 1)
        return index.constant(entries[first]);
    const std::size_t middle = (first + last) / 2;
    const Term below = index < static_cast<Integer>(middle);
    if (below.is(Kind::Truth))
        return below.isTrue() ? select(entries, first, middle, index) : select(entries, middle, last, index);
    return choose(below, select(entries, first, middle, index), select(entries, middle, last, index));
}

} // namespace

Memory::Memory(const ir::Kernel& kernel, const Structure& structure, LaunchTerms& launch, Knowledge& knowledge,
               const Settings& settings)
    : kernel_(kernel), structure_(structure), launch_(launch), knowledge_(knowledge), settings_(settings) {}

void Memory::record(ir::ObjectId storage, Write write) {
    write.serial = ++serials_;
    if (structure_.contentsMatter(storage))
        logs_[storage].push_back(std::move(write));
}

Memory::Write* Memory::last(ir::ObjectId storage) {
    return structure_.contentsMatter(storage) ? &logs_.at(storage).back() : nullptr;
}

std::map<ir::ObjectId, std::size_t> Memory::mark() const {
    std::map<ir::ObjectId, std::size_t> sizes;
    for (const auto& [storage, log] : logs_)
        sizes[storage] = log.size();
    return sizes;
}

void Memory::rewind(const std::map<ir::ObjectId, std::size_t>& mark) {
    for (auto& [storage, log] : logs_)
        log.resize(mark.contains(storage) ? mark.at(storage) : 0);
}

Terms Memory::interval(ir::ObjectId storage, const Terms& clocks) const {
    const ir::Space space = kernel_.objects[storage].space;
    return space == ir::Space::Private ? Terms{} : Terms{clocks[groupClock(space)], clocks[subGroupClock(space)]};
}

Term Memory::unknown(const Read& read, std::size_t version, Origin::Place place, Terms further) {
    const auto [entry, isNew] = functions_.try_emplace({read.storage, read.width, version, place, false});
    if (isNew) {
        entry->second = knowledge_.pool.function(kernel_.objects[read.storage].name + "@" + std::to_string(version),
                                                 Range::ofWidth(read.width, read.preferSigned));
        knowledge_.origins[entry->second] = {place, read.storage, read.width};
    }
    Terms arguments = launch_.item.ids();
    arguments.resize(place == Origin::Place::Item ? 6 : 3);
    arguments.insert(arguments.begin(), read.offset);
    if (place == Origin::Place::Group) {
        // Past a sub-group barrier, each sub-group has intervals of its own.
        const Terms now = interval(read.storage, read.moment.clocks);
        further.insert(further.end(), {now[0], now[1], choose(isZero(now[1]), now[1].constant(0), launch_.subGroup())});
    }
    arguments.insert(arguments.end(), further.begin(), further.end());
    return knowledge_.pool.apply(entry->second, std::move(arguments));
}

Term Memory::tableEntry(ir::ObjectId table, Term offset, unsigned width, bool preferSigned) {
    const std::vector<std::uint8_t>& contents = kernel_.objects[table].contents;
    const std::size_t bytes = width / 8;
    const solver::Polynomial parts(offset);
    const Integer stride = parts.parts.empty() ? Integer(contents.size()) : parts.commonDivisor();
    const Integer first = floorModulo(parts.constant, stride);
    // A read outside the table is a defect that comes first, so only the entries inside count.
    std::vector<Integer> entries;
    for (Integer at = first; at + bytes <= contents.size(); at += stride) {
        Integer value = 0;
        for (std::size_t byte = bytes; byte-- > 0;)
            value = value * 256 + contents[static_cast<std::size_t>(at) + byte];
        entries.push_back(wrapTo(value, width, preferSigned));
    }
    if (entries.empty())
        return launch_.initial(table, offset, width, preferSigned);
    const Term index = quotient(offset - first, stride);
    if (entries.size() <= smallTable || index.isConstant())
        return select(entries, 0, entries.size(), index);
    const auto [least, most] = std::ranges::minmax(entries);
    const Term value =
        knowledge_.opaque(kernel_.objects[table].name + "." + std::to_string(table) + "." + std::to_string(width),
                          {offset}, {least, most});
    if (settings_.precision > Precision::Fast && entries.size() <= largeTable)
        knowledge_.attach(value, equal(value, select(entries, 0, entries.size(), index)));
    return value;
}

bool Memory::isUnchanging(ir::ObjectId storage) const {
    const ir::Object& object = kernel_.objects[storage];
    return (object.space > ir::Space::Local || !object.contents.empty()) &&
           !structure_.written(ir::none).contains(storage);
}

Term Memory::unchanging(ir::ObjectId storage, Term offset, unsigned width, bool preferSigned) {
    return kernel_.objects[storage].contents.empty() ? launch_.initial(storage, offset, width, preferSigned)
                                                     : tableEntry(storage, offset, width, preferSigned);
}

Term Memory::atIntervalStart(const Read& read) {
    const Term value = unknown(read, 0, Origin::Place::Group, {});
    if (settings_.precision > Precision::Fast && settings_.convergent)
        knowledge_.attach(value, earlierStores(read, value));
    if (kernel_.objects[read.storage].space == ir::Space::Local)
        return value;
    const Terms now = interval(read.storage, read.moment.clocks);
    const Term untouched = settings_.convergent && logs_[read.storage].empty() ? knowledge_.pool.truth(true)
                                                                               : isZero(now[0]) & isZero(now[1]);
    return choose(untouched, launch_.initial(read.storage, read.offset, read.width, read.preferSigned), value);
}

/// The value after a write that may reach the cell. `otherwise` serves where it covers the cell in some other way.
Term Memory::afterWrite(const Read& read, const Write& write, Term older, Term otherwise) const {
    const Term distance = read.offset - write.offset;
    const Integer bytes = read.width / 8;
    const Term overlaps = read.context.simplify((distance > -bytes) & (distance < write.bytes));
    Terms matched;
    Term value = otherwise;
    if (write.source) {
        matched.push_back(read.context.simplify((distance >= 0) & (distance + bytes <= write.bytes)));
        value = choose(matched.back(), write.source(distance, read.width), value);
    }
    for (const StoredValue& stored : write.values) {
        for (unsigned shift = 0; shift + read.width <= stored.width; shift += read.width) {
            matched.push_back(read.context.simplify(equal(distance, stored.displacement + shift / 8)));
            if (!matched.back().isFalse())
                value = choose(matched.back(), quotient(stored.value, powerOfTwo(shift)), value);
        }
    }
    // Where the strides allow only an exact hit, nothing unknown remains.
    const solver::Polynomial parts(distance);
    if (matched.size() == 1 && !write.source && write.bytes.isConstant(bytes) && parts.commonDivisor() % bytes == 0 &&
        parts.constant % bytes == 0)
        return choose(matched[0], write.values[0].value, older);
    return choose(overlaps, value, older);
}

Term Memory::load(const Read& read) {
    if (isUnchanging(read.storage))
        return unchanging(read.storage, read.offset, read.width, read.preferSigned);
    const Terms now = interval(read.storage, read.moment.clocks);
    const bool isPrivate = now.empty();
    const bool raceFree = settings_.checks.requested[Property::Race] && settings_.checks.lockStepWidth == 0;
    if (!isPrivate &&
        (!raceFree || structure_.isHandedOver(kernel_.objects[read.storage].space) || (now[1]->tags & PeerTag) != 0))
        return unknown(read, ++serials_, Origin::Place::Item, read.moment.iterations);

    // Whatever a work-item has stored, another that reads the same cell in the same interval finds the same value, or
    // else the two have raced. So even a value that cannot be traced is the same for the group.
    const std::vector<Write>& log = logs_[read.storage];
    const Origin::Place place = isPrivate ? Origin::Place::Item : Origin::Place::Group;
    const Term untraced = unknown(read, log.empty() ? 0 : log.back().serial, place, read.moment.iterations);
    std::vector<std::pair<const Write*, Term>> candidates;
    for (const auto& write : std::views::reverse(log)) {
        const Term sameInterval = sameTerms(now, interval(read.storage, write.clocks), knowledge_.pool);
        if (sameInterval.isFalse())
            continue;
        if ((sameInterval->tags & PeerTag) != 0 || candidates.size() == mostForwardedWrites)
            return untraced;
        if (const Term happened = read.context.simplify(write.guard & sameInterval); !happened.isFalse()) {
            candidates.emplace_back(&write, happened);
            if (happened.isTrue() &&
                (write.offset.isEmpty() || (write.offset == read.offset && write.bytes.isConstant(read.width / 8))))
                break;
        }
    }
    Term value = isPrivate ? unknown(read, 0, place, {}) : atIntervalStart(read);
    for (const auto& candidate : std::views::reverse(candidates)) {
        const auto& [write, happened] = candidate;
        value = choose(happened, write->offset ? afterWrite(read, *write, value, untraced) : untraced, value);
    }
    return value;
}

/// The one work-item of the group whose execution of `write` could be at `offset`, if its form shows that.
std::optional<Substitution> Memory::writerOf(const Write& write, Term offset) const {
    Context context;
    context.assume(write.guard);
    Substitution writer;
    struct Digit {
        Term id;
        Integer stride;
    };
    std::vector<Digit> digits;
    Term rest = write.offset;
    for (const Term id : launch_.item.local) {
        if (id.isConstant())
            continue;
        const Range range = context.range(id);
        const Integer stride = solver::Polynomial(write.offset).coefficientOf(id);
        rest = rest - id * stride;
        if (range.isPoint()) {
            writer.set(id, id.constant(range.low));
            rest = rest + range.low * stride;
        } else if (stride == 0) {
            return std::nullopt;
        } else {
            digits.push_back({id, stride});
            rest = rest + (stride < 0 ? stride * id->range.high : 0);
        }
    }
    if ((rest->tags & LocalTag) != 0)
        return std::nullopt;
    std::ranges::sort(digits, std::greater<>(), [](const Digit& digit) { return magnitude(digit.stride); });
    Term remaining = offset - rest;
    for (std::size_t i = 0; i < digits.size(); ++i) {
        const auto [id, stride] = digits[i];
        if (i + 1 < digits.size() &&
            magnitude(digits[i + 1].stride) * (digits[i + 1].id->range.high + 1) > magnitude(stride))
            return std::nullopt;
        const Term digit = quotient(remaining, magnitude(stride));
        writer.set(id, stride < 0 ? -digit + id->range.high : digit);
        remaining = modulo(remaining, magnitude(stride));
    }
    return writer;
}

/// Every work-item that could make `write` at `offset`: the one that its form shows, or else all of a small group.
std::vector<Substitution> Memory::writersOf(const Write& write, Term offset) const {
    if (std::optional<Substitution> writer = writerOf(write, offset))
        return {std::move(*writer)};
    const Triple& ids = launch_.item.local;
    Integer count = 1;
    for (const Term id : ids)
        count *= id->range.high + 1;
    const bool isCheap = count <= mostListedWriters && write.offset->size + write.values[0].value->size < 100 &&
                         collect(write.offset, Kind::Apply).empty();
    std::vector<Substitution> writers(isCheap ? static_cast<std::size_t>(count) : 0);
    for (std::size_t linear = 0; linear < writers.size(); ++linear) {
        Integer rest = linear;
        for (const Term id : ids) {
            writers[linear].set(id, id.constant(rest % (id->range.high + 1)));
            rest /= id->range.high + 1;
        }
    }
    return writers;
}

/// Ties the value that a cell has at the start of an interval to the stores of earlier intervals, latest first.
Term Memory::earlierStores(const Read& read, Term value) {
    solver::Pool& pool = knowledge_.pool;
    const Terms now = interval(read.storage, read.moment.clocks);
    const Integer bytes = read.width / 8;
    Terms cases;
    Integer added = 0;
    const auto follows = [&](Term earlier) {
        return added == 0 ? sameBits(value, earlier, read.width) : wrap(value - earlier, read.width, false) <= added;
    };
    // Past a sub-group or grid barrier, stores that are not listed here may have been made in time.
    Term noneLater = isZero(now[1]);
    if (kernel_.objects[read.storage].space != ir::Space::Local)
        noneLater = noneLater & isZero(read.moment.clocks[GridBarriers]);
    const std::vector<Write>& log = logs_[read.storage];
    for (const auto& write : std::views::reverse(log)) {
        const Term then = interval(read.storage, write.clocks)[0];
        if (then == now[0] && !write.spansIntervals)
            continue;
        if (write.addsAtMost >= 0 && write.bytes.isConstant(bytes) && modulo(write.offset, bytes).isConstant(0) &&
            modulo(read.offset, bytes).isConstant(0)) {
            const bool isElsewhere = write.offset->tags == 0 && equal(write.offset, read.offset).isFalse();
            added = std::min(added + (isElsewhere ? 0 : write.addsAtMost), powerOfTwo(64));
            continue;
        }
        if (write.offset.isEmpty() || write.source || write.values.size() != 1 || write.values[0].width != read.width ||
            !write.bytes.isConstant(bytes) || cases.size() >= mostTiedWrites ||
            !modulo(write.offset, bytes).isConstant(0) || !modulo(read.offset, bytes).isConstant(0))
            return implies(read.moment.guard, pool.all(cases));
        std::vector<Substitution> writers = writersOf(write, read.offset);
        if (writers.empty())
            return implies(read.moment.guard, pool.all(cases));
        Terms hits;
        for (Substitution& writer : writers) {
            Term exists = writer(launch_.itemIsValid);
            for (const Term id : launch_.item.local)
                exists = exists & within(writer(id), id->range);
            const auto theirs = [&](Term term) { return knowledge_.instantiate(writer, term, exists); };
            hits.push_back(exists & theirs(write.guard & (then < now[0])) & equal(theirs(write.offset), read.offset));
            if (!hits.back().isFalse())
                cases.push_back(implies(noneLater & hits.back(), follows(theirs(write.values[0].value))));
        }
        noneLater = noneLater & !pool.any(hits);
        if (noneLater.isFalse())
            break;
    }
    if (kernel_.objects[read.storage].space != ir::Space::Local) {
        const Term initial = launch_.initial(read.storage, read.offset, read.width, read.preferSigned);
        cases.push_back(implies(noneLater, follows(initial)));
    }
    return implies(read.moment.guard, pool.all(cases));
}

} // namespace gridproof::encoder
