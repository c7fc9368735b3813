#include "replay/machine.h"

#include <fmt/format.h>

namespace gridproof::replay {
namespace {

constexpr std::uint64_t largestGroup = 1 << 20;
constexpr std::int64_t stepsToStart = 50;

std::uint64_t uniformValue(const ir::Kernel& kernel, const ir::Launch& launch, const Start& start,
                           const ir::Instruction& instruction) {
    const ir::Configuration& values = start.configuration;
    const std::uint64_t index = instruction.immediate;
    if (instruction.op == ir::Op::Constant)
        return index;
    if (instruction.op == ir::Op::Scalar)
        return values.scalars[index];
    if (instruction.op == ir::Op::Object)
        return start.isNull(index) ? ir::nullObject : index;
    switch (std::get<ir::Query>(instruction.detail)) {
    case ir::Query::GlobalSize: return values.global[index];
    case ir::Query::Groups: return start.groups()[index];
    case ir::Query::GlobalOffset: return values.offset[index];
    case ir::Query::EnqueuedLocalSize: return values.local[index];
    case ir::Query::Dimensions: return launch.dimensions;
    case ir::Query::SubGroupSize: return values.subGroupSize;
    default: return kernel.dynamicShared == ir::none ? 0 : start.layouts[kernel.dynamicShared].bytes.value_or(0);
    }
}

} // namespace

Machine::Machine(const Subject& subject, const Start& start, const Data& data, std::int64_t budget)
    : subject(subject), kernel(subject.kernel), program(subject.program), start(start), data(data), budget(budget),
      registers(program.registerCount) {
    for (const ir::ValueId value : program.uniforms) {
        const auto* query = std::get_if<ir::Query>(&kernel[value].detail);
        const bool isUndeclared = query != nullptr && *query == ir::Query::SharedBytes &&
                                  (kernel.dynamicShared == ir::none || !start.layouts[kernel.dynamicShared].bytes);
        (*this)[value] = {ir::lowBits(uniformValue(kernel, subject.launch, start, kernel[value]), kernel[value].width),
                          isUndeclared ? opaque | value : 0};
    }
    for (const ir::Choice& choice : subject.witness.choices)
        if (kernel[choice.instruction].op == ir::Op::Atomic)
            wishes.push_back({&choice});
}

Group* Machine::group(const ir::Extent& id) {
    if (const auto entry = groups.find(id); entry != groups.end())
        return &entry->second;
    ir::Extent size{};
    std::uint64_t count = 1;
    for (unsigned axis = 0; axis < 3; ++axis) {
        const ir::Configuration& values = start.configuration;
        size[axis] = std::min(values.local[axis], values.global[axis] - id[axis] * values.local[axis]);
        count *= std::min(size[axis], largestGroup + 1);
    }
    if (count > largestGroup) {
        obstacle = fmt::format("its groups have over {} work-items", largestGroup);
        return nullptr;
    }
    budget -= stepsToStart + static_cast<std::int64_t>(count / 16);
    Group& made = groups[id] = {.id = id, .size = size, .agent = ordering.addGroup()};
    made.members.resize(count);
    return &made;
}

Item& Machine::item(Group& group, std::uint32_t linear) {
    if (group.members[linear] != nullptr)
        return *group.members[linear];
    Item& made = items.emplace_back();
    const ir::Extent& size = group.size;
    made.id = {group.id, {linear % size[0], linear / size[0] % size[1], linear / size[0] / size[1]}};
    made.group = &group;
    made.number = items.size() - 1;
    made.linear = linear;
    if (const unsigned width = subject.options.lockStepWidth) {
        const auto [entry, isNew] = group.lockStepAgents.try_emplace(linear / width);
        made.agent = entry->second = isNew ? ordering.addMember(group.agent) : entry->second;
    } else {
        made.agent = ordering.addMember(group.agent);
    }
    made.isSuspect = std::ranges::count(subject.witness.suspects, made.id, &ir::Suspect::workItem) > 0;
    budget -= stepsToStart;
    return *(group.members[linear] = &made);
}

void Machine::noteObstacle(std::string_view reason, ir::SiteId site) {
    if (obstacle.empty())
        obstacle = site == ir::none ? std::string(reason)
                                    : fmt::format("{} at line {}", reason, kernel.sites[site].position.line);
}

void Machine::noteOpaque(Taint cause) {
    const ir::Instruction& source = kernel[cause & taintIndex];
    const bool isGarbage = source.op >= ir::Op::Access && source.op <= ir::Op::AsyncCopy;
    noteObstacle(isGarbage ? "it depends on a value read out of bounds" : "it depends on an unmodelled value",
                 source.site);
}

void Machine::stop(Item& item, std::string_view reason, ir::SiteId site) {
    item.state = Item::State::Stopped;
    noteObstacle(reason, site);
}

void Machine::stopAtOpaque(Item& item, Taint cause) {
    item.state = Item::State::Stopped;
    noteOpaque(cause);
}

std::uint64_t Machine::choose(ir::ValueId instruction, const ir::WorkItem& workItem, std::uint64_t salt) const {
    const unsigned width = kernel[instruction].width;
    for (const ir::Choice& choice : subject.witness.choices)
        if (choice.instruction == instruction && choice.workItem == workItem)
            return ir::lowBits(choice.value, width);
    const bool isTexel = kernel[instruction].op == ir::Op::Texel;
    const std::uint64_t index = isTexel ? salt : workItem.local[0] + workItem.local[1] * 31 + workItem.group[0] * 1021;
    return data.generator(instruction, isTexel).at(index, width);
}

Trail::Iterations Machine::noteIterations(const Item& item, std::span<const ir::LoopId> leftLoops) {
    const auto first = static_cast<std::uint32_t>(trail.iterations.size());
    const auto note = [&](ir::LoopId loop) {
        trail.iterations.push_back({loop, registers[program.counterOf(loop)].bits});
    };
    for (ir::LoopId loop = kernel.blocks[item.block].loop; loop != ir::none; loop = kernel.loops[loop].parent)
        note(loop);
    std::ranges::for_each(leftLoops, note);
    std::ranges::sort(std::span(trail.iterations).subspan(first), {}, &ir::Iteration::loop);
    return {first, static_cast<std::uint32_t>(trail.iterations.size() - first)};
}

Trail::Mark Machine::markOf(Item& item) {
    if (!std::exchange(item.isMarkCurrent, true))
        item.mark.iterations = noteIterations(item);
    return item.mark;
}

} // namespace gridproof::replay
