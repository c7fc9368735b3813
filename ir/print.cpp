#include "ir/kernel.h"

#include <fmt/format.h>

#include <array>
#include <string_view>

namespace gridproof::ir {
namespace {

// Each table is in the order of its enumeration.
constexpr std::array opNames{
    "constant",      "scalar", "object",     "query", "undefined",  "unknown",      "other",        "phi",
    "add",           "sub",    "mul",        "udiv",  "sdiv",       "urem",         "srem",         "shl",
    "lshr",          "ashr",   "and",        "or",    "xor",        "umul_high",    "smul_high",    "popcount",
    "leading_zeros", "eq",     "ne",         "ult",   "ule",        "slt",          "sle",          "zext",
    "sext",          "trunc",  "select",     "float", "address_of", "image_extent", "texel",        "access",
    "load",          "store",  "copy",       "fill",  "forget",     "atomic",       "image_access", "async_copy",
    "wait_event",    "sync",   "collective", "fence", "assume",     "assert",       "unmodelled"};
static_assert(opNames.size() == static_cast<std::size_t>(Op::Unmodelled) + 1);

constexpr std::array queryNames{"global_id",  "local_id",       "group_id",    "global_size",
                                "groups",     "global_offset",  "local_size",  "enqueued_local_size",
                                "dimensions", "sub_group_size", "shared_bytes"};
constexpr std::array floatNames{"add",
                                "sub",
                                "mul",
                                "div",
                                "negate",
                                "abs",
                                "min",
                                "max",
                                "floor",
                                "ceil",
                                "truncate",
                                "round_even",
                                "round_away",
                                "equal",
                                "less",
                                "less_equal",
                                "resize",
                                "from_signed",
                                "from_unsigned",
                                "to_signed",
                                "to_unsigned",
                                "to_signed_saturated",
                                "to_unsigned_saturated",
                                "library"};
constexpr std::array accessNames{"read", "write", "atomic_read", "atomic_write"};
constexpr std::array scopeNames{"work_item", "sub_group", "group", "device"};
constexpr std::array combineNames{"add",
                                  "sub",
                                  "and",
                                  "or",
                                  "xor",
                                  "smin",
                                  "smax",
                                  "umin",
                                  "umax",
                                  "mul",
                                  "float_add",
                                  "float_min",
                                  "float_max",
                                  "float_mul",
                                  "keep",
                                  "replace",
                                  "compare_exchange",
                                  "wrapping_increment",
                                  "wrapping_decrement"};
constexpr std::array collectiveNames{"shuffle", "ballot", "reduce", "inclusive_scan", "exclusive_scan"};
constexpr std::array spaceNames{"private", "local", "global", "constant", "image"};

template <typename Table, typename Enumeration>
std::string nameIn(const Table& table, Enumeration value) {
    return table.at(static_cast<std::size_t>(value));
}

struct DetailText {
    std::string operator()(std::monostate) const { return ""; }
    std::string operator()(Query query) const { return nameIn(queryNames, query); }
    std::string operator()(AccessKind kind) const { return nameIn(accessNames, kind); }
    std::string operator()(Scope scope) const { return nameIn(scopeNames, scope); }
    std::string operator()(const std::string& text) const { return '"' + text + '"'; }
    std::string operator()(const FloatOperation& operation) const {
        return operation.op == FloatOp::Library ? operation.function + "()" : nameIn(floatNames, operation.op);
    }
    std::string operator()(const Atomic& atomic) const {
        return fmt::format("{} {}{}{}", nameIn(combineNames, atomic.combine), nameIn(scopeNames, atomic.scope),
                           atomic.acquires ? " acquire" : "", atomic.releases ? " release" : "");
    }
    std::string operator()(const Sync& sync) const {
        std::string text = fmt::format("{} {}", nameIn(scopeNames, sync.scope), sync.name);
        if (sync.matchesByName)
            text += " by_name";
        if (sync.tile != 0)
            text += fmt::format(" tile({})", sync.tile);
        for (const LoopId loop : sync.leftLoops)
            text += fmt::format(" left(loop{})", loop);
        return text;
    }
    std::string operator()(const Collective& collective) const {
        const bool combines = collective.op != CollectiveOp::Shuffle && collective.op != CollectiveOp::Ballot;
        return nameIn(collectiveNames, collective.op) +
               (combines ? " " + nameIn(combineNames, collective.combine) : "");
    }
};

std::string immediateText(const Kernel& kernel, const Instruction& instruction) {
    switch (instruction.op) {
    case Op::Scalar: return " " + kernel.scalars.at(instruction.immediate).name;
    case Op::Object: return " " + kernel.objects.at(instruction.immediate).name;
    case Op::Constant:
    case Op::Query: return fmt::format(" {}", instruction.immediate);
    default: return instruction.immediate == 0 ? "" : fmt::format(" #{}", instruction.immediate);
    }
}

std::string siteText(const Kernel& kernel, SiteId id) {
    if (id == none)
        return "";
    const Site& site = kernel.sites[id];
    std::string text = fmt::format("  ; {}:{}", site.position.line, site.position.column);
    for (const Call& call : site.callPath)
        text += fmt::format(" in {}@{}", call.function, call.position.line);
    return text + (site.widened ? " widened" : "") + (site.unchecked ? " unchecked" : "");
}

std::string instructionLine(const Kernel& kernel, ValueId id) {
    const Instruction& instruction = kernel[id];
    std::string line =
        instruction.width == 0 ? fmt::format("  %{} = ", id) : fmt::format("  %{}:{} = ", id, instruction.width);
    line += nameIn(opNames, instruction.op);
    if (const std::string detail = std::visit(DetailText{}, instruction.detail); !detail.empty())
        line += " " + detail;
    for (const ValueId operand : instruction.operands)
        line += fmt::format(" %{}", operand);
    return line + immediateText(kernel, instruction) + siteText(kernel, instruction.site) + "\n";
}

std::string blockText(const Kernel& kernel, BlockId id) {
    const Block& block = kernel.blocks[id];
    std::string text = fmt::format("block{}:", id);
    for (const BlockId predecessor : block.predecessors)
        text += fmt::format(" <-block{}", predecessor);
    text += block.loop == none ? "\n" : fmt::format(" in loop{}\n", block.loop);
    for (const ValueId instruction : block.instructions)
        text += instructionLine(kernel, instruction);
    text += block.successors.empty() ? "  exit" : "  branch";
    if (block.condition != none)
        text += fmt::format(" %{}", block.condition);
    for (const BlockId successor : block.successors)
        text += fmt::format(" block{}", successor);
    return text + siteText(kernel, block.site) + "\n";
}

} // namespace

std::string toString(const Kernel& kernel) {
    std::string text = fmt::format("kernel {}\n", kernel.name);
    for (ObjectId id = unknownObject + 1; id < kernel.objects.size(); ++id) {
        const Object& object = kernel.objects[id];
        text += fmt::format("object {}: {} {}", object.name, nameIn(spaceNames, object.space), object.elementType);
        text += object.bytes ? fmt::format(", {} bytes\n", *object.bytes) : "\n";
    }
    for (LoopId id = 0; id < kernel.loops.size(); ++id) {
        const Loop& loop = kernel.loops[id];
        text += fmt::format("loop{}: block{} to block{}{}\n", id, loop.header, loop.last, siteText(kernel, loop.site));
    }
    for (BlockId id = 0; id < kernel.blocks.size(); ++id)
        text += blockText(kernel, id);
    return text;
}

} // namespace gridproof::ir
