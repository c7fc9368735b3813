#include "frontend/host/launch.h"

#include "frontend/resolve.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace gridproof::frontend::host {
namespace {

using specs::Text;

void addConjuncts(const Guard& guard, std::vector<Guard>& conjuncts) {
    if (guard.condition.kind != Kind::And)
        return conjuncts.push_back(guard);
    for (const Expr& operand : guard.condition.operands)
        addConjuncts({operand, guard.position, guard.subject}, conjuncts);
}

/// The cell of a struct, or a scalar itself.
const Value* partOf(const Value& whole, std::uint64_t offset, std::uint64_t bytes) {
    const auto* cells = std::get_if<Aggregate>(&whole);
    if (cells == nullptr)
        return offset == 0 ? &whole : nullptr;
    const auto cell = (*cells)->find(static_cast<std::int64_t>(offset));
    return cell != (*cells)->end() && cell->second.bytes == bytes ? &cell->second.value : nullptr;
}

/// `bytes / unit`, where the term shows that this is exact.
std::optional<Expr> divided(const Expr& bytes, Integer unit) {
    if (unit == 1 || valueOf(bytes).value_or(1) % unit == 0)
        return apply(Kind::Div, bytes, constant(unit));
    for (const std::size_t side : {0, 1})
        if (auto factor = bytes.kind == Kind::Mul ? divided(bytes.operands[side], unit) : std::nullopt)
            return side == 0 ? apply(Kind::Mul, *factor, bytes.operands[1])
                             : apply(Kind::Mul, bytes.operands[0], *factor);
    return std::nullopt;
}

class Describer {
public:
    Describer(const Launch& made, const Memory& known, const ir::Kernel& signature)
        : launch(made), memory(known), kernel(signature), ranges(known.ranges), stated(known.ranges),
          names(known.symbols.size()) {
        spec.origin = launch.position;
        for (const ir::Parameter& parameter : kernel.parameters)
            taken.insert(parameter.name);
        for (const Constant& known : launch.constants)
            if (taken.insert(known.name).second &&
                std::ranges::count(kernel.objects, known.name, &ir::Object::name) == 1)
                constants.push_back(&known);
    }

    std::optional<specs::LaunchSpec> run() {
        if (!launch.obstacle.empty()) {
            spec.underived.push_back({"the whole launch, as " + launch.obstacle, launch.position});
            return spec;
        }
        if (!readGuards())
            return std::nullopt;
        keepValid(launch.grid, cudaGridLimits);
        keepValid(launch.block, cudaBlockLimits);
        // First, so that an unknown which the kernel receives goes by the argument's name.
        forEachPart([&](const ir::Parameter::Part& part, const Value* value) { nameAfterArgument(part, value); });
        spec.groups = dimensions(launch.grid, "grid");
        spec.local = dimensions(launch.block, "block");
        if (const auto* bytes = std::get_if<Expr>(&launch.sharedBytes))
            spec.sharedBytes = text(*bytes, launch.position);
        std::map<BlockId, std::vector<std::pair<ir::ObjectId, Pointer>>> pointers;
        forEachPart([&](const ir::Parameter::Part& part, const Value* value) {
            if (part.scalar != ir::none)
                addScalar(kernel.scalars[part.scalar], value);
            else if (const auto* pointer = std::get_if<Pointer>(value))
                pointers[pointer->block].emplace_back(part.object, *pointer);
            else
                addUnknownSize(part.object, "is not known to come from cudaMalloc", launch.position);
        });
        for (const auto& [block, arguments] : pointers)
            addBuffers(block, arguments);
        for (const Constant* known : constants)
            addContents(*known, known->shape, known->name, 0);
        addGuards();
        return spec;
    }

private:
    template <typename Visit>
    void forEachPart(Visit visit) const {
        for (std::size_t i = 0; i < kernel.parameters.size() && i < launch.arguments.size(); ++i)
            for (const ir::Parameter::Part& part : kernel.parameters[i].parts)
                visit(part, partOf(launch.arguments[i], part.byteOffset,
                                   part.scalar != ir::none ? kernel.scalars[part.scalar].width / 8 : 8));
    }

    /// Each guard is simplified by those before it only, so that none is used to prove itself away.
    bool readGuards() {
        for (const auto& whole : launch.state.guards) {
            std::vector<Guard> conjuncts;
            addConjuncts({simplified(whole->condition, ranges), whole->position, whole->subject}, conjuncts);
            for (Guard& guard : conjuncts) {
                guard.condition = simplified(guard.condition, ranges);
                if (valueOf(guard.condition) == 0)
                    return false;
                narrow(guard.condition, ranges);
                addSymbols(guard.condition, guarded);
                if (!valueOf(guard.condition))
                    guards.push_back(std::move(guard));
            }
        }
        return true;
    }

    /// CUDA refuses other sizes. That alone often rules out wrapping: `(n + 255) / 256` is valid only for positive `n`.
    void keepValid(const Value& sizes, const std::array<Integer, 3>& limits) {
        for (unsigned dimension = 0; dimension < 3; ++dimension) {
            const auto* size = std::get_if<Expr>(partOf(sizes, dimension * 4, 4));
            std::set<std::uint32_t> symbols;
            if (size != nullptr)
                addSymbols(*size, symbols);
            for (const std::uint32_t symbol : symbols) {
                const Range valid = whereWithin(*size, {1, limits[dimension]}, symbol, ranges);
                const Expr value = unknown(Kind::Let, symbol);

                if (valid.low > ranges[symbol].low)
                    guards.push_back({apply(Kind::Le, constant(valid.low), value), launch.position});
                if (valid.high < ranges[symbol].high)
                    guards.push_back({apply(Kind::Le, value, constant(valid.high)), launch.position});
                ranges[symbol] = valid;
            }
        }
    }

    void nameAfterArgument(const ir::Parameter::Part& part, const Value* value) {
        const auto* term = std::get_if<Expr>(value);
        if (term == nullptr || part.scalar == ir::none)
            return;
        const Expr symbol = simplified(*term, ranges);
        const ir::Scalar& scalar = kernel.scalars[part.scalar];
        const Range type = rangeOfType(scalar.width, scalar.isSigned);
        if (symbol.kind != Kind::Let || !names[symbol.index].empty() || scalar.isFloat ||
            scalar.name.find('<') != std::string::npos || ranges[symbol.index].low < type.low ||
            ranges[symbol.index].high > type.high)
            return;
        names[symbol.index] = scalar.name;
        use(symbol.index, {type.low, scalar.maximum == 1 ? 1 : type.high});
    }

    std::string uniqueName(const std::string& wanted) {
        std::string name = wanted;
        for (unsigned number = 2; !taken.insert(name).second; ++number)
            name = fmt::format("{}_{}", wanted, number);
        return name;
    }

    /// `implied` is the range that the symbol's name has with no fact.
    void use(std::uint32_t symbol, Range implied) {
        used.insert(symbol);
        stated[symbol] = implied;
    }

    void declare(std::uint32_t symbol) {
        const Symbol& known = memory.symbols[symbol];
        const bool isUnnamed = known.name.empty() || known.name[0] == '_';
        names[symbol] = uniqueName(isUnnamed ? fmt::format("value_at_line_{}", known.position.line) : known.name);
        spec.lets.push_back({names[symbol], known.position});
        const Range let = rangeOfType(64, true);
        const bool holdsBits = ranges[symbol].high > let.high; // A let is signed.
        if (holdsBits)
            names[symbol] = fmt::format("({} & {})", names[symbol], toString(powerOfTwo(64) - 1));
        use(symbol, holdsBits ? rangeOfType(64, false) : let);
    }

    Text exactText(const Expr& term, const Position& position) {
        std::set<std::uint32_t> symbols;
        addSymbols(term, symbols);
        for (const std::uint32_t symbol : symbols)
            if (names[symbol].empty())
                declare(symbol);
        return {print(term, names), position};
    }

    Text text(const Expr& term, const Position& position) { return exactText(simplified(term, ranges), position); }

    std::vector<Text> dimensions(const Value& sizes, std::string_view what) {
        std::vector<Text> texts;
        for (unsigned dimension = 0; dimension < 3; ++dimension) {
            const auto* size = std::get_if<Expr>(partOf(sizes, dimension * 4, 4));
            texts.push_back(size != nullptr ? text(*size, launch.position) : Text{"*", launch.position});
            if (size == nullptr)
                spec.underived.push_back({fmt::format("the {}'s size in {}", what, "xyz"[dimension]), launch.position});
            if (texts.back().text == "0") // A trailing 0 would be read as 1, but this launch fails.
                spec.requirements.push_back({fmt::format("{}Dim.{} == 0", what, "xyz"[dimension]), launch.position});
        }
        while (texts.size() > 1 && texts.back().text == "1")
            texts.pop_back();
        return texts;
    }

    void addScalar(const ir::Scalar& scalar, const Value* value) {
        Text given{{}, launch.position};
        if (const auto* term = std::get_if<Expr>(value); term != nullptr && !scalar.isFloat)
            given = text(wrapped(*term, scalar.width, scalar.isSigned, ranges), launch.position);
        else if (const auto* real = std::get_if<double>(value);
                 real != nullptr && scalar.isFloat && std::isfinite(*real))
            given.text = fmt::format("{:#}", *real);
        if (given.text.empty())
            spec.underived.push_back({fmt::format("the value of `{}`", scalar.name), launch.position});
        else if (given.text != scalar.name)
            spec.arguments.push_back({{scalar.name, launch.position}, given});
    }

    void addUnknownSize(ir::ObjectId object, std::string_view cause, const Position& position) {
        spec.underived.push_back(
            {fmt::format("the size of `{}`, which {}", kernel.objects[object].name, cause), position});
    }

    void addBuffers(BlockId id, const std::vector<std::pair<ir::ObjectId, Pointer>>& arguments) {
        const auto nameOf = [&](ir::ObjectId object) { return Text{kernel.objects[object].name, launch.position}; };
        if (id == ir::none) {
            for (const auto& [object, pointer] : arguments)
                spec.arguments.push_back({nameOf(object), {"nullptr", launch.position}});
            return;
        }
        const Block& block = memory.blocks[id];
        const bool isFreed = launch.state.freed.contains(id), isSized = block.bytes && !isFreed;
        for (const auto& [object, pointer] : arguments) {
            if (!isSized)
                addUnknownSize(object, isFreed ? "may have been freed" : "is not known to come from cudaMalloc",
                               isFreed ? launch.position : block.position);
            if (const auto cleared = launch.state.zeroed.find(id); isSized && cleared != launch.state.zeroed.end() &&
                                                                   valueOf(pointer.offset) == 0 &&
                                                                   holdsIntegers(object))
                spec.requirements.push_back({kernel.objects[object].name + "[_] == 0", cleared->second});
        }

        const auto isAtStart = [&](const auto& argument) {
            return valueOf(simplified(argument.second.offset, ranges)) == 0;
        };
        const auto first = std::ranges::find_if(arguments, isAtStart);
        if (first == arguments.end() && arguments.size() == 1 && !isSized)
            return;
        const Text storage =
            first != arguments.end()
                ? nameOf(first->first)
                : Text{uniqueName(block.name.empty() ? "allocation" : block.name + "_allocation"), launch.position};
        for (auto argument = arguments.begin(); argument != arguments.end(); ++argument)
            if (argument != first)
                spec.windows.push_back(
                    {nameOf(argument->first), storage, text(argument->second.offset, launch.position)});
        if (!isSized)
            return;
        if (first != arguments.end()) // As CUDA promises of every allocation.
            spec.alignments.push_back({{storage.text, block.position}, {"256", block.position}});
        const Expr bytes = simplified(*block.bytes, ranges);
        const std::optional<Expr> count =
            first != arguments.end() ? divided(bytes, kernel.objects[first->first].elementBytes) : std::nullopt;
        spec.buffers.push_back(
            {{storage.text, block.position}, exactText(count.value_or(bytes), block.position), !count});
    }

    /// Only integers, since only they steer a kernel.
    void addContents(const Constant& whole, const Shape& shape, const std::string& name, std::uint64_t offset) {
        if (shape.kind == Shape::Kind::Record) {
            for (const Shape& field : shape.members)
                if (!field.name.empty() && std::ranges::count(shape.members, field.name, &Shape::name) == 1)
                    addContents(whole, field, name + "." + field.name, offset + field.offset);
        } else if (shape.kind == Shape::Kind::Array) {
            for (std::uint64_t i = 0; i < shape.count; ++i)
                addContents(whole, shape.members[0], fmt::format("{}[{}]", name, i),
                            offset + i * shape.members[0].bytes);
        } else if (const Value cells = whole.cells; shape.kind <= Shape::Kind::Bool) {
            if (const auto* term = std::get_if<Expr>(partOf(cells, offset, shape.bytes)))
                spec.arguments.push_back(
                    {{name, whole.position},
                     text(wrapped(*term, shape.bytes * 8, shape.isSigned, ranges), whole.position)});
        }
    }

    bool holdsIntegers(ir::ObjectId object) const {
        static const std::set<std::string> types{
            "int",    "unsigned int", "unsigned", "long",    "unsigned long", "long long", "unsigned long long",
            "size_t", "int32_t",      "uint32_t", "int64_t", "uint64_t"};
        return types.contains(kernel.objects[object].elementType);
    }

    /// Of `argc > 1 ? atoi(argv[1]) : 1024` there is nothing to say.
    bool isArbitrary(std::uint32_t symbol) const {
        const auto isFree = [&](const Expr& arm) {
            return arm.kind == Kind::Let && !used.contains(arm.index) && !guarded.contains(arm.index) &&
                   isArbitrary(arm.index) && ranges[arm.index].low <= ranges[symbol].low &&
                   ranges[symbol].high <= ranges[arm.index].high;
        };
        const std::optional<Expr>& definition = memory.symbols[symbol].definition;
        return !definition || isFree(definition->operands[1]) || isFree(definition->operands[2]);
    }

    /// Leaving a guard out only allows more launches. One counts if it says something of a value that is in use: of
    /// its newest symbol, as `i < n` does of `i`.
    void addGuards() {
        std::vector<std::optional<Text>> chosen(guards.size());
        std::map<std::uint32_t, Text> definitions;
        for (std::size_t before = ~std::size_t{0}; std::exchange(before, used.size()) != used.size();) {
            for (std::size_t i = 0; i < guards.size(); ++i) {
                std::set<std::uint32_t> symbols;
                addSymbols(guards[i].condition, symbols);
                if (!chosen[i] && !symbols.empty() &&
                    (used.contains(*symbols.rbegin()) || used.contains(guards[i].subject)))
                    chosen[i] = exactText(guards[i].condition, guards[i].position);
            }
            for (const std::uint32_t symbol : std::set(used))
                if (const Symbol& known = memory.symbols[symbol]; !definitions.contains(symbol) && !isArbitrary(symbol))
                    definitions[symbol] =
                        exactText(apply(Kind::Eq, unknown(Kind::Let, symbol), simplified(*known.definition, ranges)),
                                  known.position);
        }
        for (std::size_t i = 0; i < guards.size(); ++i)
            if (chosen[i]) {
                narrow(guards[i].condition, stated);
                spec.requirements.push_back(*chosen[i]);
            }
        for (const std::uint32_t symbol : used) {
            const Position& position = memory.symbols[symbol].position;
            if (definitions.contains(symbol))
                spec.requirements.push_back(definitions[symbol]);
            else
                spec.underived.push_back({fmt::format("the value of `{}`", names[symbol]), position});
            if (const Range range = ranges[symbol]; range.low > stated[symbol].low || range.high < stated[symbol].high)
                spec.requirements.push_back(
                    {fmt::format("{0} >= {1} && {0} <= {2}", names[symbol], toString(range.low), toString(range.high)),
                     position});
        }
    }

    const Launch& launch;
    const Memory& memory;
    const ir::Kernel& kernel;
    Ranges ranges;                          ///< As the guards narrow them.
    Ranges stated;                          ///< As far as the spec says so far.
    std::vector<const Constant*> constants; ///< Those that the kernel uses, and that no parameter hides.
    std::vector<Guard> guards;
    std::vector<std::string> names;
    std::set<std::string> taken;
    std::set<std::uint32_t> used, guarded;

    specs::LaunchSpec spec;
};

} // namespace

std::optional<specs::LaunchSpec> describeLaunch(const Launch& launch, const Memory& memory,
                                                const ir::Kernel& signature) {
    return Describer(launch, memory, signature).run();
}

} // namespace gridproof::frontend::host
