#include "frontend/resolve.h"

#include "frontend/exact.h"
#include "frontend/expression.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <map>

namespace gridproof::frontend {
namespace {

using namespace exact;
using specs::Text;

/// One size for each dimension; nothing where it is left open.
using Sizes = std::array<std::optional<Expr>, 3>;

constexpr unsigned openClGroupLimit = 65536;
constexpr unsigned cudaBlockLimit = 1024;

bool isIdentifier(llvm::StringRef text) {
    return !text.empty() && !llvm::isDigit(text[0]) && text != "_" &&
           llvm::all_of(text, [](char c) { return llvm::isAlnum(c) || c == '_' || !llvm::isASCII(c); });
}

std::string listed(const std::vector<Text>& texts) {
    std::vector<std::string_view> parts;
    parts.reserve(texts.size());
    for (const Text& text : texts)
        parts.emplace_back(text.text);
    return parts.size() == 1 ? texts[0].text : fmt::format("({})", fmt::join(parts, ", "));
}

class Resolver {
public:
    Resolver(const Scope& scope, const Interface& declared, const ir::Kernel& lowered, const specs::LaunchSpec& given,
             const LaunchRules& imposed)
        : interface(declared), kernel(lowered), spec(given), rules(imposed), isCuda(lowered.language == Language::Cuda),
          names{scope, declared.parameters, lowered, launch.lets} {}

    ir::Launch run() {
        launch.uniformGroups = rules.uniformGroups || (!spec.groups.empty() && spec.global.empty());
        launch.buffers.resize(kernel.objects.size());
        addLets();
        addRange();
        for (const specs::Binding& binding : spec.arguments)
            addArgument(binding);
        for (const Text& requirement : spec.requirements)
            add(readCondition(names, requirement), requirement.text, requirement.position);
        addBuffers();
        addImages();
        addWindows();
        addAlignments();
        chooseSubGroupSizes();
        return std::move(launch);
    }

private:
    void add(Expr condition, std::string text, const Position& position) {
        if (valueOf(condition) == 0)
            throw InputError(position, fmt::format("no launch satisfies `{}`", text));
        // Each side of && has its own `_`, so a short buffer does not limit what is said of a long one.
        if (condition.kind == Kind::And) {
            for (Expr& side : condition.operands)
                add(std::move(side), text, position);
        } else if (!valueOf(condition)) {
            launch.facts.push_back({std::move(condition), std::move(text), position});
        }
    }

    void addLets() {
        for (const Text& let : spec.lets) {
            if (!isIdentifier(let.text))
                throw InputError(let.position, fmt::format("`{}` is not a name", let.text));
            if (std::ranges::count(interface.parameters, let.text, &Shape::name) != 0)
                throw InputError(let.position,
                                 fmt::format("`{}` is an argument of `{}`, and needs no `let`", let.text, kernel.name));
            if (std::ranges::count(launch.lets, let.text) == 0)
                launch.lets.push_back(let.text);
        }
    }

    void addArgument(const specs::Binding& binding) {
        const std::string text = binding.name.text + " == " + binding.value.text;
        if (const std::optional<ir::ObjectId> null = readNullBinding(names, binding)) {
            launch.buffers[*null] = {.bytes = constant(0), .nullable = true, .isNull = true};
            launch.facts.push_back({constant(1), text, binding.name.position});
        } else {
            add(readBinding(names, binding), text, binding.name.position);
        }
    }

    // The NDRange.

    /// Without its trailing zeros. `least` is the smallest valid entry.
    std::vector<std::optional<Expr>> readSizes(const std::vector<Text>& texts, std::string_view what,
                                               Integer least) const {
        if (texts.size() > 3)
            throw InputError(texts[3].position, fmt::format("the {} has at most three dimensions", what));
        std::vector<std::optional<Expr>> sizes;
        sizes.reserve(texts.size());
        for (const Text& text : texts)
            sizes.push_back(text.text == "*" ? std::nullopt : std::optional(readInteger(names, text)));
        while (sizes.size() > 1 && sizes.back() && valueOf(*sizes.back()) == 0)
            sizes.pop_back();
        for (std::size_t i = 0; i < sizes.size(); ++i)
            if (sizes[i] && valueOf(*sizes[i]).value_or(least) < least)
                throw InputError(texts[i].position, fmt::format("the {} must be at least {}, not {}", what,
                                                                toString(least), toString(sizes[i]->value)));
        return sizes;
    }

    unsigned dimensionsUsed() const {
        unsigned dimensions = 1;
        for (const ir::Instruction& instruction : kernel.instructions)
            if (instruction.op == ir::Op::Query && instruction.site != ir::none)
                dimensions = std::max<unsigned>(dimensions, instruction.immediate + 1);
        for (unsigned dimension = dimensions; interface.requiredLocalSize && dimension < 3; ++dimension)
            if ((*interface.requiredLocalSize)[dimension] > 1)
                dimensions = dimension + 1;
        return dimensions;
    }

    void addRange() {
        struct Row {
            Kind kind;
            const std::vector<Text>& texts;
            std::string_view what;
            Integer neutral;
            std::vector<std::optional<Expr>> given;
            Sizes sizes;
        };
        std::array<Row, 4> rows{{{Kind::LocalSize, spec.local, isCuda ? "block size" : "local size", 1},
                                 {Kind::GlobalSize, spec.global, "global size", 1},
                                 {Kind::Groups, spec.groups, isCuda ? "grid size" : "number of groups", 1},
                                 {Kind::GlobalOffset, spec.offset, "global offset", 0}}};
        const bool isShaped = !spec.local.empty() || !spec.global.empty() || !spec.groups.empty();
        launch.dimensions = isShaped ? 1 : dimensionsUsed();
        for (Row& row : rows) {
            row.given = readSizes(row.texts, row.what, row.neutral);
            launch.dimensions = std::max<unsigned>(launch.dimensions, row.given.size());
        }
        if (isCuda && !spec.offset.empty() && rules.deviceLimits)
            throw InputError(spec.offset[0].position, "a CUDA launch has no global offset");

        for (Row& row : rows)
            for (unsigned dimension = 0; dimension < 3; ++dimension) {
                const bool isGiven = dimension < row.given.size();
                if (isGiven)
                    row.sizes[dimension] = row.given[dimension];
                else if (!row.given.empty() || dimension >= launch.dimensions || row.kind == Kind::GlobalOffset)
                    row.sizes[dimension] = constant(row.neutral);
                if (row.sizes[dimension])
                    add(apply(Kind::Eq, unknown(row.kind, dimension), *row.sizes[dimension]),
                        dimension == 0 && isGiven ? fmt::format("the {} is {}", row.what, listed(row.texts)) : "",
                        row.texts.empty() ? interface.position : row.texts[isGiven ? dimension : 0].position);
            }
        if (!isShaped && launch.dimensions < 3)
            launch.facts.push_back({constant(1),
                                    fmt::format("the launch has {}, as the kernel uses no more",
                                                launch.dimensions == 1 ? "one dimension" : "two dimensions"),
                                    interface.position});
        checkDivisible(rows[1].sizes, rows[0].sizes);
        limitGroup(rows[0].sizes);
        if (isCuda)
            limitEach(Kind::Groups, rows[2].sizes, cudaGridLimits, spec.groups,
                      "the grid is within CUDA's limits of (2147483647, 65535, 65535)");
    }

    void checkDivisible(const Sizes& global, const Sizes& local) const {
        for (unsigned dimension = 0; dimension < 3 && launch.uniformGroups; ++dimension)
            if (global[dimension] && local[dimension] &&
                valueOf(apply(Kind::Rem, *global[dimension], *local[dimension])).value_or(0) != 0)
                throw InputError(spec.local.at(dimension).position,
                                 fmt::format("no launch satisfies these facts: the local size {} does not divide the "
                                             "global size {}{}",
                                             toString(local[dimension]->value), toString(global[dimension]->value),
                                             isCuda ? "" : ", as it must before OpenCL 2.0"));
    }

    /// A limit that the spec's own numbers keep is not worth a fact, and one that they break is an error.
    void limit(const Expr& unknownSize, const std::optional<Expr>& size, Kind relation, Integer bound,
               const std::vector<Text>& texts, const std::string& text) {
        const Position& position = texts.empty() ? interface.position : texts[0].position;
        const std::optional<Integer> holds = size ? valueOf(apply(relation, *size, constant(bound))) : std::nullopt;
        if (holds == 0)
            throw InputError(position, "no launch satisfies these facts: they contradict that " + text);
        if (!holds)
            add(apply(relation, unknownSize, constant(bound)),
                std::ranges::count(launch.facts, text, &ir::Fact::text) == 0 ? text : "", position);
    }

    void limitEach(Kind kind, const Sizes& sizes, const std::array<Integer, 3>& bounds, const std::vector<Text>& texts,
                   const std::string& text) {
        for (unsigned dimension = 0; dimension < 3; ++dimension)
            if (rules.deviceLimits || !sizes[dimension])
                limit(unknown(kind, dimension), sizes[dimension], Kind::Le, bounds[dimension], texts, text);
    }

    void limitGroup(Sizes local) {
        if (const auto& required = interface.requiredLocalSize)
            for (unsigned dimension = 0; dimension < 3; ++dimension) {
                limit(unknown(Kind::LocalSize, dimension), local[dimension], Kind::Eq, (*required)[dimension],
                      spec.local.empty() ? spec.global : spec.local,
                      fmt::format("the local size is ({}), by reqd_work_group_size", fmt::join(*required, ", ")));
                local[dimension] = constant((*required)[dimension]);
            }
        const bool isOpen = !std::ranges::all_of(local, &std::optional<Expr>::has_value);
        Expr items = constant(1);
        for (unsigned dimension = 0; dimension < 3; ++dimension)
            items = apply(Kind::Mul, items,
                          local[dimension] && valueOf(*local[dimension]) ? *local[dimension]
                                                                         : unknown(Kind::LocalSize, dimension));
        const auto limitItems = [&](Integer bound, Integer depth, const std::string& text) {
            if (items.kind != Kind::LocalSize)
                limit(items, items, Kind::Le, bound, spec.local, text);
            limitEach(Kind::LocalSize, local, {bound, bound, std::min(bound, depth)}, spec.local, text);
        };
        if (interface.maximumGroupSize != 0)
            limitItems(interface.maximumGroupSize, interface.maximumGroupSize,
                       fmt::format("a block has at most {} threads, by __launch_bounds__", interface.maximumGroupSize));
        if (isCuda && (rules.deviceLimits || isOpen))
            limitItems(cudaBlockLimit, cudaBlockLimits[2], "a block has at most 1024 threads, and at most 64 in z");
        else if (isOpen)
            limitItems(openClGroupLimit, openClGroupLimit, "a work-group has at most 65536 work-items");
    }

    // Memory.

    ir::ObjectId buffer(const Text& name) const {
        const ir::ObjectId object = readObject(names, name);
        if (kernel.objects[object].space == ir::Space::Image)
            throw InputError(name.position,
                             fmt::format("`{}` is an image, not a buffer; `image` gives its size", name.text));
        return object;
    }

    Expr readBytes(const Text& size, std::uint64_t unit) const {
        const Expr count = readInteger(names, size);
        if (valueOf(count).value_or(0) < 0)
            throw InputError(size.position,
                             fmt::format("a size cannot be negative, and this is {}", toString(count.value)));
        return apply(Kind::Mul, count, constant(unit));
    }

    /// A name for a buffer that the kernel sees only through windows.
    bool isHiddenStorage(const Text& name) const {
        const auto isStorage = [&](const specs::Window& window) { return window.storage.text == name.text; };
        const auto isAlias = [&](const specs::Window& window) {
            return isStorage(window) && window.byteOffset.text == "0";
        };
        const auto count = std::ranges::count_if(spec.windows, isStorage);
        // The other side of a lone alias is an argument, or else a slip of the pen.
        return isIdentifier(name.text) && std::ranges::count(interface.parameters, name.text, &Shape::name) == 0 &&
               count > 0 && (count > 1 || std::ranges::none_of(spec.windows, isAlias) || isSized(name));
    }

    bool isSized(const Text& name) const {
        return std::ranges::any_of(spec.buffers, [&](const auto& size) { return size.name.text == name.text; });
    }

    void addBuffers() {
        for (const specs::BufferSize& size : spec.buffers) {
            if (isHiddenStorage(size.name)) {
                if (!size.inBytes)
                    throw InputError(size.name.position,
                                     fmt::format("`{}` has no element type; use `buffer-bytes`", size.name.text));
                hidden[size.name.text].bytes = readBytes(size.size, 1);
                continue;
            }
            const ir::ObjectId id = buffer(size.name);
            const ir::Object& object = kernel.objects[id];
            if (object.bytes)
                throw InputError(size.name.position, fmt::format("the source fixes the size of `{}`", object.name));
            launch.buffers[id].bytes = readBytes(size.size, size.inBytes ? 1 : object.elementBytes);
        }
        if (spec.sharedBytes && !isCuda)
            throw InputError(spec.sharedBytes->position,
                             "`shared-bytes` is for CUDA; `buffer` gives the size of a __local argument");
        if (const auto bytes = spec.sharedBytes ? std::optional(readBytes(*spec.sharedBytes, 1)) : std::nullopt;
            bytes && kernel.dynamicShared != ir::none)
            launch.buffers[kernel.dynamicShared].bytes = bytes;
        for (const Text& name : spec.distinct)
            launch.buffers[buffer(name)].distinct = true;
        for (const Text& name : spec.nullable)
            launch.buffers[buffer(name)].nullable = true;
    }

    void addImages() {
        for (const specs::ImageSize& image : spec.images) {
            const ir::ObjectId id = readObject(names, image.name);
            const unsigned dimensions = kernel.objects[id].imageDimensions;
            if (kernel.objects[id].space != ir::Space::Image)
                throw InputError(
                    image.name.position,
                    fmt::format("`{}` is a buffer, not an image; `buffer` gives its size", image.name.text));
            std::vector<std::optional<Expr>> extents = readSizes(image.extents, "size of an image", 1);
            for (std::size_t extra = dimensions; extra < extents.size(); ++extra)
                if (!extents[extra] || valueOf(*extents[extra]) != 1)
                    throw InputError(image.extents[extra].position,
                                     fmt::format("`{}` has only {} of these dimensions", image.name.text, dimensions));
            extents.resize(dimensions, constant(1));
            for (unsigned dimension = 0; dimension < dimensions; ++dimension)
                if (extents[dimension])
                    add(apply(Kind::Eq, {.kind = Kind::ImageExtent, .value = dimension, .index = id},
                              *extents[dimension]),
                        dimension == 0 ? fmt::format("image `{}` has size {}", image.name.text, listed(image.extents))
                                       : "",
                        image.name.position);
            launch.buffers[id].extentsDeclared = true;
        }
    }

    /// Where byte 0 of an object lies: in which object that is no window itself, and at which byte.
    std::pair<ir::ObjectId, Expr> rootOf(ir::ObjectId object) const {
        const ir::Buffer& known = launch.buffers[object];
        return known.storage == ir::none ? std::pair(object, constant(0)) : std::pair(known.storage, known.start);
    }

    void overlap(ir::ObjectId window, ir::ObjectId storage, const Expr& offset, const Position& position) {
        const auto isShareable = [&](ir::ObjectId object) { return kernel.objects[object].space != ir::Space::Local; };
        if (!isShareable(window) || !isShareable(storage))
            throw InputError(position, "local memory cannot overlap another argument");
        const auto [from, fromStart] = rootOf(window);
        const auto [to, toStart] = rootOf(storage);
        const Expr shift = apply(Kind::Sub, apply(Kind::Add, toStart, offset), fromStart);
        if (from == to)
            return add(apply(Kind::Eq, shift, constant(0)), "the windows agree with each other", position);
        for (ir::ObjectId object = 0; object < launch.buffers.size(); ++object)
            if (auto [root, start] = rootOf(object); root == from) {
                launch.buffers[object].storage = to;
                launch.buffers[object].start = apply(Kind::Add, start, shift);
            }
    }

    void addWindows() {
        struct Link {
            ir::Buffer &window, &storage;
            Expr offset;
        };
        std::vector<Link> links;
        std::map<std::string, std::pair<ir::ObjectId, Expr>> firstWindows; ///< Each stands in for its hidden storage.
        for (const specs::Window& window : spec.windows) {
            const ir::ObjectId object = readObject(names, window.name);
            const Expr offset = readInteger(names, window.byteOffset);
            add(apply(Kind::Le, constant(0), offset), window.byteOffset.text + " >= 0", window.byteOffset.position);
            if (isHiddenStorage(window.storage)) {
                const auto& [first, start] =
                    firstWindows.try_emplace(window.storage.text, object, offset).first->second;
                if (first != object)
                    overlap(object, first, apply(Kind::Sub, offset, start), window.name.position);
                links.push_back({launch.buffers[object], hidden[window.storage.text], offset});
            } else {
                const ir::ObjectId storage = readObject(names, window.storage);
                overlap(object, storage, offset, window.name.position);
                links.push_back({launch.buffers[object], launch.buffers[storage], offset});
            }
        }
        // A window with no size of its own may reach all of its storage, and aliases share a size.
        for (std::size_t round = 0; round < links.size(); ++round)
            for (const Link& link : links) {
                if (!link.window.bytes && link.storage.bytes) {
                    link.window.bytes = apply(Kind::Sub, *link.storage.bytes, link.offset);
                    link.window.bytesBefore = apply(Kind::Add, link.storage.bytesBefore, link.offset);
                } else if (link.window.bytes && !link.storage.bytes && valueOf(link.offset) == 0) {
                    link.storage.bytes = link.window.bytes;
                }
            }
    }

    void addAlignments() {
        for (const auto& [name, value] : spec.alignments) {
            ir::Buffer& known = launch.buffers[buffer(name)];
            const Integer bytes = valueOf(readInteger(names, value)).value_or(0);
            if (bytes < 1 || bytes > powerOfTwo(20) || (bytes & (bytes - 1)) != 0)
                throw InputError(value.position, "an alignment is a constant power of two, up to 1048576");
            if (known.storage != ir::none)
                throw InputError(name.position, fmt::format("`{}` lies in another buffer; align that one", name.text));
            known.alignment = static_cast<std::uint64_t>(bytes);
            launch.facts.push_back(
                {constant(1), fmt::format("`{}` is aligned to {} bytes", name.text, known.alignment), name.position});
        }
    }

    // Sub-groups.

    bool usesSubGroups() const {
        const auto inKernel = [](const ir::Instruction& instruction) {
            const auto* query = std::get_if<ir::Query>(&instruction.detail);
            const auto* sync = std::get_if<ir::Sync>(&instruction.detail);
            const auto* atomic = std::get_if<ir::Atomic>(&instruction.detail);
            const auto* fence = std::get_if<ir::Scope>(&instruction.detail);
            return (query && *query == ir::Query::SubGroupSize) || (sync && sync->scope == ir::Scope::SubGroup) ||
                   (atomic && atomic->scope == ir::Scope::SubGroup) || (fence && *fence == ir::Scope::SubGroup);
        };
        const auto inFact = [](const ir::Fact& fact) { return contains(fact.condition, Kind::SubGroupSize); };
        const auto inBuffer = [](const ir::Buffer& known) {
            return (known.bytes && contains(*known.bytes, Kind::SubGroupSize)) ||
                   contains(known.start, Kind::SubGroupSize);
        };
        return std::ranges::any_of(kernel.instructions, inKernel) || std::ranges::any_of(launch.facts, inFact) ||
               std::ranges::any_of(launch.buffers, inBuffer);
    }

    void chooseSubGroupSizes() {
        const unsigned required = isCuda ? 32 : interface.requiredSubGroupSize;
        const std::vector<unsigned>& given = spec.subGroupSizes;
        if (required != 0 && !given.empty() && std::ranges::count(given, required) == 0)
            throw InputError(interface.position,
                             isCuda ? "`sub-group-size` is for OpenCL; a warp has 32 threads"
                                    : fmt::format("`{}` requires sub-groups of {}, which `sub-group-size` leaves out",
                                                  kernel.name, required));
        if (required != 0)
            launch.subGroupSizes = {required};
        else if (usesSubGroups())
            launch.subGroupSizes = given.empty() ? std::vector<unsigned>{8, 16, 32, 64, 128} : given;
        else if (!given.empty())
            launch.subGroupSizes = {given.front()};
    }

    const Interface& interface;
    const ir::Kernel& kernel;
    const specs::LaunchSpec& spec;
    const LaunchRules& rules;
    const bool isCuda;
    ir::Launch launch;
    const Names names;
    std::map<std::string, ir::Buffer> hidden; ///< Storage that the kernel sees only through windows.
};

} // namespace

ir::Launch resolveLaunch(const Scope& scope, const Interface& interface, const ir::Kernel& kernel,
                         const specs::LaunchSpec& spec, const LaunchRules& rules) {
    return Resolver(scope, interface, kernel, spec, rules).run();
}

} // namespace gridproof::frontend
