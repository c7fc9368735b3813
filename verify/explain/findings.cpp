#include "verify/explain/findings.h"

#include "ir/evaluate.h"
#include "report/wording.h"
#include "verify/explain/dependence.h"
#include "verify/explain/patterns.h"
#include "verify/explain/types.h"

#include <fmt/format.h>
#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

namespace gridproof::verify {
namespace {

using report::plural;

std::string number(std::uint64_t bits, unsigned width, bool isSigned, bool isFloat) {
    if (isFloat && width == 32)
        return fmt::format("{}", static_cast<float>(ir::floatValue({bits, width})));
    if (isFloat)
        return fmt::format("{}", ir::floatValue({bits, width}));
    return toString(wrapTo(bits, width, isSigned));
}

/// Bytes of an object, read as its element type suggests.
std::string number(const ir::Object& object, std::uint64_t bits, unsigned bytes) {
    const llvm::StringRef type = object.elementType;
    const bool isFloat = (type.contains("float") && bytes == 4) || (type.contains("double") && bytes == 8) ||
                         (type.contains("half") && bytes == 2);
    return number(bits, 8 * bytes, !isUnsignedType(type), isFloat);
}

/// The parts that a defect and a gap have in common.
class Describer {
public:
    Describer(const Subject& subject, SourceTexts& sources)
        : subject(subject), kernel(subject.kernel), words(report::words(kernel.language)), sources(sources) {}

protected:
    Position positionOf(ir::SiteId site) const { return site == ir::none ? Position{} : kernel.sites[site].position; }

    std::string lineOf(ir::SiteId site) const { return report::describeLine(positionOf(site), subject.source.path); }

    report::Site siteOf(ir::SiteId id) {
        report::Site site;
        if (id == ir::none)
            return site;
        site.source = sources[positionOf(id).file].excerpt(positionOf(id));
        for (const ir::Call& call : kernel.sites[id].callPath)
            site.callPath.push_back(
                {call.function, sources[call.position.file].file().excerpt(call.position).position});
        return site;
    }

    report::Object objectOf(ir::ObjectId id) const {
        const ir::Object& object = kernel.objects[id];
        const std::array<std::string_view, 5> spaces{"private", words.localSpace, "global", "constant", "image"};
        return {id == ir::nullObject ? "null" : object.name,
                std::string(spaces[static_cast<std::size_t>(object.space)]), object.elementType,
                std::max<std::uint64_t>(object.elementBytes, 1), object.bytes};
    }

    report::Launch launchOf(const ir::Configuration& configuration) const {
        report::Launch launch{subject.launch.dimensions, configuration.global, configuration.local,
                              configuration.offset};
        const auto meetsInSubGroup = [](const ir::Instruction& instruction) {
            const auto* sync = std::get_if<ir::Sync>(&instruction.detail);
            return sync != nullptr && sync->scope == ir::Scope::SubGroup;
        };
        if (kernel.language == Language::OpenCl &&
            (subject.launch.subGroupSizes.size() > 1 || !subject.spec.subGroupSizes.empty() ||
             llvm::any_of(kernel.instructions, meetsInSubGroup)))
            launch.subGroupSize = configuration.subGroupSize;
        for (const auto& [scalar, bits] : llvm::zip(kernel.scalars, configuration.scalars))
            launch.arguments.push_back({scalar.name, number(bits, scalar.width, scalar.isSigned, scalar.isFloat)});
        for (const auto& [name, value] : llvm::zip(subject.launch.lets, configuration.lets))
            launch.arguments.push_back({name, std::to_string(value)});
        for (const ir::ObjectId object : configuration.nulls)
            launch.arguments.push_back({kernel.objects[object].name, "null"});
        return launch;
    }

    report::WorkItem workItemOf(const ir::WorkItem& item, const ir::Configuration& configuration) const {
        report::WorkItem shown{{}, item.local, item.group};
        for (std::size_t d = 0; d < shown.global.size(); ++d)
            shown.global[d] = item.group[d] * configuration.local[d] + item.local[d] + configuration.offset[d];
        return shown;
    }

    /// Windows around the sites, which merge where they touch.
    std::vector<report::Listing> listingsOf(std::vector<Position> positions) {
        constexpr unsigned before = 7, after = 4;
        std::erase_if(positions, [](const Position& position) { return position.line == 0; });
        std::ranges::sort(positions);
        std::vector<report::Listing> listings;
        for (const auto& [file, line, column] : positions) {
            unsigned first = std::max(line, before + 1) - before;
            if (!listings.empty() && listings.back().file == file &&
                first <= listings.back().firstLine + listings.back().lines.size() + before) {
                first = listings.back().firstLine;
                listings.pop_back();
            }
            listings.push_back(sources[file].file().listing(first, line + after));
        }
        return listings;
    }

    const Subject& subject;
    const ir::Kernel& kernel;
    const report::Words& words;
    SourceTexts& sources;
};

class DefectDescriber : Describer {
public:
    DefectDescriber(const Subject& subject, const ir::Defect& defect, SourceTexts& sources)
        : Describer(subject, sources), defect(defect) {}

    report::Finding describe() {
        const Pattern pattern = classify(kernel, defect, sources);
        report::Finding finding{.kind = defect.property, .confirmed = true, .pattern = std::string(name(pattern))};
        finding.launch = launchOf(defect.configuration);
        finding.launch->contents = inputs();
        finding.sameValue = defect.sameValue;
        if (defect.object != ir::none) {
            finding.object = objectOf(defect.object);
            finding.object->bytes = bytesOf(kernel, defect, defect.object);
            finding.byteOffset = defect.offset;
        }
        for (const ir::Event& event : defect.events)
            finding.sites.push_back(siteOf(event));
        // The line to look at is the one that writes.
        if (defect.property == Property::Race && !writes(defect.events[0]))
            std::swap(finding.sites[0], finding.sites[1]);
        finding.message = message(finding);
        finding.notes = {evidence(finding, pattern), explainPattern(pattern, kernel, defect)};
        llvm::append_range(finding.notes, caveats());
        std::erase(finding.notes, "");
        finding.listings = listingsOf(finding.positions());
        return finding;
    }

private:
    static bool writes(const ir::Event& event) {
        return event.access == ir::AccessKind::Write || event.access == ir::AccessKind::AtomicWrite;
    }

    std::string syncName(ir::ValueId instruction) const {
        const auto* sync = instruction == ir::none ? nullptr : std::get_if<ir::Sync>(&kernel[instruction].detail);
        return sync != nullptr && !sync->name.empty() ? sync->name : "barrier";
    }

    /// "sums[3]", "total", "element 35 of tile"
    std::string elementName(ir::ObjectId id, std::int64_t offset) const {
        const ir::Object& object = kernel.objects[id];
        if (id == ir::nullObject)
            return "a null pointer";
        if (const auto& texel = defect.texel; texel && id == defect.object)
            return object.imageDimensions < 2 ? fmt::format("texel {} of {}", (*texel)[0], object.name)
                   : object.imageDimensions == 2
                       ? fmt::format("texel ({},{}) of {}", (*texel)[0], (*texel)[1], object.name)
                       : fmt::format("texel ({},{},{}) of {}", (*texel)[0], (*texel)[1], (*texel)[2], object.name);
        const Integer index = floorDivide(offset, std::max<std::uint64_t>(object.elementBytes, 1));
        const std::optional<Place> declared = object.bytes ? declarationOf(kernel, id, sources) : std::nullopt;
        const bool isArray = declared && (*declared->syntax)[declared->token + 1] == "[";
        if (isArray && (*declared->syntax)[declared->syntax->partner(declared->token + 1) + 1] == "[")
            return fmt::format("element {} of {}", toString(index), object.name);
        const bool isVariable = !isArray && index == 0 && object.bytes == object.elementBytes;
        return isVariable ? object.name : fmt::format("{}[{}]", object.name, toString(index));
    }

    std::vector<report::Iteration> iterationsOf(const ir::Event& event) const {
        std::vector<report::Iteration> iterations;
        iterations.reserve(event.iterations.size());
        for (const ir::Iteration& iteration : event.iterations)
            iterations.push_back({positionOf(kernel.loops[iteration.loop].site).line, iteration.number + 1});
        return iterations;
    }

    /// Site::access and Site::action.
    std::pair<std::string, std::string> deedOf(const ir::Event& event) const {
        if (defect.property == Property::Assertion)
            return {"assertion", "fails the assertion"};
        if (event.instruction == ir::none)
            return {"exit", "never gets there, and leaves the kernel"};
        if (defect.property == Property::Divergence) {
            const bool isFirst = &event == &defect.events.front();
            return {"barrier",
                    fmt::format("{} `{}`", isFirst ? "waits at" : "is instead at", syncName(event.instruction))};
        }
        constexpr std::array<std::pair<const char*, const char*>, 4> deeds{
            {{"read", "reads"}, {"write", "writes"}, {"atomic", "atomically reads"}, {"atomic", "atomically updates"}}};
        const auto& [access, verb] = deeds[static_cast<std::size_t>(event.access.value_or(ir::AccessKind::Read))];
        const std::uint64_t elementBytes = kernel.objects[defect.object].elementBytes;
        const bool isWide = !defect.texel && defect.object != ir::nullObject && event.bytes > elementBytes;
        const bool isCopy = kernel[event.instruction].op == ir::Op::AsyncCopy;
        return {access, fmt::format("{}{} {}{}", isCopy ? "starts a copy that " : "", verb,
                                    isWide ? plural(event.bytes, "byte") + " starting at " : "",
                                    elementName(defect.object, event.offset))};
    }

    report::Site siteOf(const ir::Event& event) {
        report::Site site = Describer::siteOf(event.site);
        if (site.source.position.line == 0)
            site.source.position = {kernel.position.file, subject.unit.kernels()[subject.kernelIndex].lastLine};
        std::tie(site.access, site.action) = deedOf(event);
        site.workItem = workItemOf(event.workItem, defect.configuration);
        site.iterations = iterationsOf(event);
        for (const ir::Event& passed : event.barriersPassed)
            site.barriers.push_back({syncName(passed.instruction), positionOf(passed.site).line, iterationsOf(passed)});
        site.barrierCount = std::max<std::uint64_t>(event.barrierCount, site.barriers.size());
        if (event.access && !defect.texel) {
            site.byteOffset = event.offset;
            site.bytes = event.bytes;
        }
        return site;
    }

    /// The elements that steer the run, where the witness had to choose them.
    std::vector<report::NamedValue> inputs() const {
        constexpr std::size_t mostCells = 4;
        std::vector<report::NamedValue> shown;
        for (const ir::ObjectId id : inputsOf(kernel, defect).objects) {
            const auto contents = defect.contents.find(id);
            if (contents == defect.contents.end())
                continue;
            const ir::Object& object = kernel.objects[id];
            const auto& [bytes, fill, cells] = contents->second;
            for (const ir::Cell& cell : llvm::ArrayRef(cells).take_front(mostCells)) {
                const Integer within = floorModulo(cell.offset, std::max<std::uint64_t>(object.elementBytes, 1));
                const bool isPart = cell.bytes < object.elementBytes;
                shown.push_back({elementName(id, cell.offset) + (isPart ? " at byte " + toString(within) : ""),
                                 number(object, cell.value, cell.bytes)});
            }
            if (fill.empty() || llvm::all_of(fill, [](std::uint8_t byte) { return byte == 0; }))
                continue;
            const unsigned width = std::clamp<std::uint64_t>(object.elementBytes, 1, 8);
            std::uint64_t bits = 0;
            for (unsigned byte = 0; byte < width; ++byte)
                bits |= std::uint64_t{fill[byte % fill.size()]} << 8 * byte;
            const bool isOneValue = width == object.elementBytes && width % fill.size() == 0;
            shown.push_back({fmt::format(fmt::runtime(cells.empty() ? "all of {}" : "the rest of {}"), object.name),
                             isOneValue ? number(object, bits, width) : fmt::format("{:#x}...", bits)});
        }
        return shown;
    }

    std::string message(const report::Finding& finding) const {
        switch (defect.property) {
        case Property::Race:
            return fmt::format("data race on {}{}", elementName(defect.object, defect.offset),
                               defect.sameValue ? " (same value)" : "");
        case Property::Bounds:
            return fmt::format("out-of-bounds {} {} {}", finding.sites[0].access,
                               writes(defect.events[0]) ? "to" : "of", elementName(defect.object, defect.offset));
        case Property::Divergence:
            return fmt::format("barrier divergence at `{}`", syncName(defect.events[0].instruction));
        default: return "assertion fails";
        }
    }

    std::string whyUnordered() const {
        const ir::Event& later = *std::ranges::max_element(defect.events, {}, &ir::Event::barrierCount);
        const std::string between =
            later.barriersPassed.empty()
                ? "the barrier between them"
                : fmt::format("the `{}` at {}", syncName(later.barriersPassed.back().instruction),
                              lineOf(later.barriersPassed.back().site));
        const ir::Space space = kernel.objects[defect.object].space;
        const std::array<std::string, 7> reasons{
            fmt::format("they are in different {}s", words.group),
            fmt::format("they are in one {}, with no barrier between the two accesses", words.group),
            fmt::format("{} lacks {}", between, fenceFlagOf(space)),
            fmt::format("{} does not take in both of them", between),
            "the scopes of the two atomics are not inclusive",
            fmt::format("one of them exits before {}", between),
            "the asynchronous copy has not been waited for",
        };
        return fmt::format("nothing orders the two {}s: {}", words.item,
                           reasons[static_cast<std::size_t>(defect.unordered)]);
    }

    std::string extentOf(const report::Object& object) const {
        const unsigned dimensions = kernel.objects[defect.object].imageDimensions;
        if (const auto image = defect.configuration.imageExtents.find(defect.object);
            image != defect.configuration.imageExtents.end())
            return fmt::format("`{}` has the size {}", object.name, report::coordinates(image->second, dimensions));
        if (!object.bytes)
            return fmt::format("the access is at byte {}, before the start of `{}`", defect.offset, object.name);
        const std::string size = *object.bytes % object.elementBytes != 0 || object.elementBytes == 1
                                     ? plural(*object.bytes, "byte")
                                     : fmt::format("{} ({})", plural(*object.bytes / object.elementBytes, "element"),
                                                   plural(*object.bytes, "byte"));
        return fmt::format("`{}` has {}, and the access touches byte {}", object.name, size, defect.offset);
    }

    /// The fact about this run that makes it a defect.
    std::string evidence(const report::Finding& finding, Pattern pattern) const {
        if (defect.property == Property::Race)
            return whyUnordered();
        if (defect.property == Property::Bounds)
            return pattern == Pattern::NullPointer ? "" : extentOf(*finding.object);
        if (defect.property != Property::Divergence || pattern == Pattern::MismatchedArguments)
            return "";
        const std::optional<Parting> parting = partingBefore(kernel, defect.events[0].instruction);
        const ir::SiteId branch = parting ? kernel.blocks[parting->block].site : ir::none;
        return branch == ir::none ? ""
                                  : fmt::format("the branch at {} can go differently for {}s of one {}", lineOf(branch),
                                                words.item, words.group);
    }

    /// What else a reader must know to believe the run.
    std::vector<std::string> caveats() const {
        std::vector<std::string> notes;
        if (defect.sameValue)
            notes.emplace_back("both write the same value here, which the language still leaves undefined; "
                               "`--allow same-value-writes` accepts such races");
        if (llvm::any_of(defect.events,
                         [&](const ir::Event& e) { return e.site != ir::none && kernel.sites[e.site].widened; }))
            notes.emplace_back("an access to one component of a vector is taken to touch the whole vector: the "
                               "OpenCL standard leaves this open, and compilers do load and store all of it");
        if (defect.property == Property::Race) {
            std::vector<std::string> sharers;
            const auto storageOf = [&](ir::ObjectId id) {
                return subject.launch.buffers[id].storage == ir::none ? id : subject.launch.buffers[id].storage;
            };
            for (ir::ObjectId id = 0; id < kernel.objects.size(); ++id)
                if (storageOf(id) == storageOf(defect.object))
                    sharers.push_back(fmt::format("`{}`", kernel.objects[id].name));
            if (sharers.size() > 1)
                notes.push_back(report::enumerate(sharers) + " share their memory in this launch");
        }
        for (const ir::Choice& choice : defect.undefinedValues) {
            const ir::Instruction& instruction = kernel[choice.instruction];
            const auto* cause = std::get_if<std::string>(&instruction.detail);
            std::string note = fmt::format("this run needs an undefined value{}{} to come out as {}",
                                           instruction.site == ir::none ? "" : " at " + lineOf(instruction.site),
                                           cause == nullptr || cause->empty() ? "" : " (" + *cause + ")",
                                           number(choice.value, std::max<unsigned>(instruction.width, 8), true, false));
            if (!llvm::is_contained(notes, note))
                notes.push_back(std::move(note));
        }
        if (defect.readsUninitialised)
            notes.emplace_back("this run depends on memory that nothing has initialised, which may hold any bytes");
        if (defect.needsSchedule)
            notes.push_back(
                fmt::format("it takes a particular interleaving of the {}s, so a test may pass by luck", words.item));
        return notes;
    }

    const ir::Defect& defect;
};

class GapDescriber : Describer {
public:
    GapDescriber(const Subject& subject, const Gap& gap, SourceTexts& sources)
        : Describer(subject, sources), gap(gap) {}

    report::Finding describe() {
        constexpr std::array patterns{"no size", "not modelled", "not reproduced", "handshake", "solver limit"};
        report::Finding finding{.kind = gap.property,
                                .message = gap.reason,
                                .pattern = patterns[static_cast<std::size_t>(gap.cause)],
                                .wanted = wanted()};
        for (const ir::SiteId site : gap.sites)
            if (positionOf(site).line != 0)
                finding.sites.push_back(siteOf(site));
        if (finding.sites.empty())
            finding.sites.push_back({sources[kernel.position.file].file().excerpt(kernel.position)});
        if (gap.object != ir::none)
            finding.object = objectOf(gap.object);
        if (gap.candidate) {
            const ir::Configuration& configuration = gap.candidate->configuration;
            finding.launch = launchOf(configuration);
            for (auto [site, suspect] : llvm::zip(finding.sites, gap.candidate->suspects))
                site.workItem = workItemOf(suspect.workItem, configuration);
            finding.notes.push_back("the launch that could be neither ruled out nor confirmed: " +
                                    report::describe(*finding.launch, kernel.language));
        }
        if (gap.cause != Gap::Cause::NoSize)
            finding.listings = listingsOf(finding.positions());
        return finding;
    }

private:
    std::string wantedSize() const {
        if (gap.object == ir::none)
            return "declare the size of each buffer with `--buffer NAME=ELEMENTS`";
        const ir::Object& object = kernel.objects[gap.object];
        if (gap.object == kernel.dynamicShared)
            return "declare the size of dynamic shared memory with `--shared-bytes BYTES`";
        if (object.space == ir::Space::Image)
            return fmt::format("declare its size with `--image {}=WIDTH,HEIGHT`", object.name);
        return fmt::format("declare its size, as a number or in terms of the arguments: `--buffer {}=ELEMENTS`",
                           object.name);
    }

    /// The facts about the launch that are still open and that the sites' addresses rest on.
    std::string openFacts() const {
        std::vector<ir::ValueId> addresses;
        for (const ir::Instruction& instruction : kernel.instructions)
            if ((instruction.op == ir::Op::Access || instruction.op == ir::Op::Atomic) &&
                llvm::is_contained(gap.sites, instruction.site))
                addresses.push_back(instruction.operands[1]);
        const Inputs inputs = inputsOf(kernel, addresses);
        std::vector<std::string> facts;
        for (const std::uint32_t scalar : inputs.scalars) {
            const std::string& name = kernel.scalars[scalar].name;
            if (llvm::none_of(subject.spec.arguments, [&](const specs::Binding& b) { return b.name.text == name; }))
                facts.push_back(fmt::format("the value or range of `{}`", name));
        }
        for (const ir::ObjectId object : inputs.objects)
            if (kernel.objects[object].isArgument && kernel.objects[object].space != ir::Space::Local)
                facts.push_back(fmt::format("what `{0}` holds (`{0}[_] < ...`)", kernel.objects[object].name));
        facts.resize(std::min<std::size_t>(facts.size(), 4));
        std::vector<std::string> ways;
        if (subject.spec.local.empty())
            ways.push_back(fmt::format("give the {} size with `{}`", words.group,
                                       kernel.language == Language::Cuda ? "--block" : "--local"));
        if (!facts.empty())
            ways.push_back(fmt::format("state {} with `--requires`", report::enumerate(facts, "or")));
        return ways.empty() ? "narrow the launch with `--requires`" : report::enumerate(ways, "or");
    }

    std::string wanted() const {
        switch (gap.cause) {
        case Gap::Cause::NoSize: return wantedSize();
        case Gap::Cause::Unmodelled:
            return "give gridproof a definition in plain source, or facts (`--arg`, `--requires`) under which this "
                   "line never runs";
        case Gap::Cause::Handshake:
            return "a lock or flag may order these accesses; check that protocol by hand, or use a barrier or a "
                   "second launch";
        case Gap::Cause::NotReproduced: return openFacts();
        default: return openFacts() + ", or allow more time with `--timeout`";
        }
    }

    const Gap& gap;
};

} // namespace

report::Finding describeDefect(const Subject& subject, const ir::Defect& defect, SourceTexts& sources) {
    return DefectDescriber(subject, defect, sources).describe();
}

report::Finding describeGap(const Subject& subject, const Gap& gap, SourceTexts& sources) {
    return GapDescriber(subject, gap, sources).describe();
}

std::string fenceFlagOf(ir::Space space) {
    return space == ir::Space::Local   ? "CLK_LOCAL_MEM_FENCE"
           : space == ir::Space::Image ? "CLK_IMAGE_MEM_FENCE"
                                       : "CLK_GLOBAL_MEM_FENCE";
}

std::optional<std::uint64_t> bytesOf(const ir::Kernel& kernel, const ir::Defect& defect, ir::ObjectId object) {
    if (object == ir::nullObject || llvm::is_contained(defect.configuration.nulls, object))
        return 0;
    const auto contents = defect.contents.find(object);
    return contents != defect.contents.end() && contents->second.bytes ? contents->second.bytes
                                                                       : kernel.objects[object].bytes;
}

} // namespace gridproof::verify
