// The report for programs. docs/reports.md lists its fields; fields are added, and never change their meaning.
#include "report/formats.h"
#include "report/json_writer.h"
#include "report/wording.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/ADT/StringExtras.h>

namespace gridproof::report {
namespace {

constexpr int formatVersion = 1;

void write(JsonWriter& out, llvm::StringRef key, const Triple& triple) {
    out.raw(key, fmt::format("[{}]", fmt::join(triple, ", ")));
}

void write(JsonWriter& out, llvm::StringRef key, const std::vector<NamedValue>& values) {
    out.attributeObject(key, [&] {
        for (const auto& [name, value] : values) {
            if (!value.empty() && llvm::isDigit(value.back()) && value.find('x') == std::string::npos)
                out.raw(printable(name), value);
            else
                out.text(printable(name), value);
        }
    });
}

void write(JsonWriter& out, const Position& position) {
    out.text("file", position.file);
    out.attribute("line", position.line);
    out.attribute("column", position.column);
}

void write(JsonWriter& out, const Launch& launch) {
    write(out, "global", launch.global);
    write(out, "local", launch.local);
    write(out, "offset", launch.offset);
    write(out, "arguments", launch.arguments);
    write(out, "contents", launch.contents);
    out.attribute("dimensions", launch.dimensions);
    if (launch.subGroupSize)
        out.attribute("sub_group_size", *launch.subGroupSize);
}

void write(JsonWriter& out, const Site& site) {
    write(out, site.source.position);
    out.attribute("access", site.access);
    if (site.workItem) {
        write(out, "global_id", site.workItem->global);
        write(out, "local_id", site.workItem->local);
        write(out, "group_id", site.workItem->group);
        out.attribute("barriers_passed", site.barrierCount);
    }
    if (site.bytes != 0) {
        out.attribute("byte_offset", site.byteOffset);
        out.attribute("bytes", site.bytes);
    }
    out.objects("call_path", site.callPath, [&](const Call& call) {
        out.text("function", call.function);
        write(out, call.position);
    });
    out.objects("iterations", site.iterations, [&](const Iteration& iteration) {
        out.attribute("loop_line", iteration.loopLine);
        out.attribute("iteration", iteration.number);
    });
    out.text("source", site.source.line);
}

void write(JsonWriter& out, const Advice& advice) {
    constexpr std::array kinds{"repair", "size", "precondition"};
    out.attribute("kind", kinds[static_cast<std::size_t>(advice.kind)]);
    out.text("text", advice.text);
    out.text("verified", advice.outcome);
    out.text("facts", advice.facts);
    out.objects("edits", advice.edits, [&](const Edit& edit) {
        out.attribute("line", edit.line);
        out.text("before", edit.before);
        out.texts("after", edit.after);
    });
}

void write(JsonWriter& out, const Finding& finding) {
    out.text("kind", name(finding.kind));
    out.attribute("confirmed", finding.confirmed);
    out.text("message", finding.message);
    out.text("pattern", finding.pattern);
    out.attribute("object", finding.object ? llvm::json::Value(printable(finding.object->name)) : nullptr);
    out.attribute("byte_offset", finding.byteOffset);
    if (finding.object) {
        out.attribute("object_bytes", finding.object->bytes);
        out.attribute("address_space", finding.object->space);
    }
    if (finding.kind == Property::Race)
        out.attribute("same_value", finding.sameValue);
    if (finding.launch)
        out.attributeObject("launch", [&] { write(out, *finding.launch); });
    else
        out.attribute("launch", nullptr);
    out.objects("sites", finding.sites, [&](const Site& site) { write(out, site); });
    out.texts("notes", finding.notes);
    if (!finding.wanted.empty())
        out.text("wanted", finding.wanted);
    out.objects("advice", finding.advice, [&](const Advice& advice) { write(out, advice); });
    out.attribute("fingerprint", finding.fingerprint);
    if (finding.suppressed)
        out.text("suppressed", *finding.suppressed);
}

void write(JsonWriter& out, const Result& result, const RenderOptions& options) {
    out.text("file", result.file);
    out.text("kernel", result.kernel);
    out.attribute("line", result.position.line);
    out.text("launch", result.launch);
    out.text("verdict", name(result.verdict));
    out.attributeObject("properties", [&] {
        for (const Property property : reportedProperties(result))
            out.text(name(property), name(result.properties[property]));
    });
    out.texts("assumptions", result.assumptions);
    out.objects("findings", result.findings, [&](const Finding& finding) { write(out, finding); });
    if (result.error)
        out.attributeObject("error", [&] {
            write(out, result.error->source.position);
            out.text("message", result.error->message);
        });
    out.texts("notes", result.notes);
    out.attribute("cached", result.cached);
    if (options.timings)
        out.attribute("peak_bytes", result.peakBytes);
    if (options.timings)
        out.attributeObject("seconds", [&] {
            out.attribute("compile", result.seconds.compile);
            out.attribute("lower", result.seconds.lower);
            out.attribute("resolve", result.seconds.resolve);
            out.attribute("encode", result.seconds.encode);
            out.attribute("solve", result.seconds.solve);
            out.attribute("replay", result.seconds.replay);
            out.attribute("advice", result.seconds.advice);
        });
}

} // namespace

std::string renderJson(const std::vector<Result>& results, const RenderOptions& options) {
    return writeJson([&](JsonWriter& out) {
        out.attribute("version", formatVersion);
        if (options.programStatus)
            out.text("program_status", *options.programStatus);
        out.objects("results", results, [&](const Result& result) { write(out, result, options); });
    });
}

} // namespace gridproof::report
