#include "capture/launch_facts.h"

#include "ir/evaluate.h"
#include "support/integer.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>

namespace gridproof::capture {
namespace {

using specs::LaunchSpec;
using specs::Text;

Text number(std::uint64_t value) { return {std::to_string(value)}; }

std::vector<Text> numbers(const std::vector<std::uint64_t>& values) {
    std::vector<Text> texts;
    std::ranges::transform(values, std::back_inserter(texts), number);
    return texts;
}

/// The shortest text that reads back as the same value. A NaN or an infinity has no literal, and is left open.
std::optional<std::string> literal(const Signature::Scalar& scalar, std::uint64_t bits) {
    const auto width = static_cast<unsigned>(scalar.bytes * 8);
    if (scalar.kind != Signature::Float)
        return toString(wrapTo(bits, width, scalar.kind == Signature::Signed));
    const double value = ir::floatValue({bits, width});
    if (!std::isfinite(value))
        return std::nullopt;
    std::string text = width == 64 ? fmt::to_string(value) : fmt::to_string(static_cast<float>(value));
    if (text.find_first_of(".e") == std::string::npos)
        text += ".0";
    return width == 64 ? text : text + 'f';
}

void addScalars(LaunchSpec& spec, const Signature::Parameter& parameter, const std::string& bytes) {
    for (const Signature::Scalar& scalar : parameter.scalars) {
        std::uint64_t bits = 0;
        if (scalar.bytes > sizeof bits || scalar.byteOffset + scalar.bytes > bytes.size())
            throw InputError({}, fmt::format("the host passes {} bytes for `{}`, which has more in the kernel",
                                             bytes.size(), parameter.name));
        std::memcpy(&bits, bytes.data() + scalar.byteOffset, scalar.bytes);
        if (const std::optional<std::string> text = literal(scalar, bits))
            spec.arguments.push_back({{scalar.name}, {*text}});
    }
}

void addSize(LaunchSpec& spec, const Signature::Parameter& parameter, std::uint64_t bytes) {
    const bool isWhole = parameter.elementBytes != 0 && bytes % parameter.elementBytes == 0;
    spec.buffers.push_back({{parameter.name}, number(isWhole ? bytes / parameter.elementBytes : bytes), !isWhole});
}

void addMemory(LaunchSpec& spec, const Signature& signature, const Signature::Parameter& parameter,
               const Memory& memory) {
    if (parameter.kind == Signature::Image)
        spec.images.push_back({{parameter.name}, numbers(memory.extents)});
    else if (memory.bytes)
        addSize(spec, parameter, *memory.bytes);
    if (!memory.overlap)
        return;
    const Signature::Parameter& first = signature.parameters[memory.overlap->argument];
    if (first.kind != parameter.kind || (first.kind == Signature::Image && memory.overlap->bytes != 0))
        throw InputError({}, fmt::format("`{}` and `{}` share memory, and only two buffers or two whole images can",
                                         first.name, parameter.name));
    spec.windows.push_back({{parameter.name}, {first.name}, number(memory.overlap->bytes)});
}

void addArgument(LaunchSpec& spec, const Signature& signature, const Signature::Parameter& parameter,
                 const Argument& argument) {
    const auto* value = std::get_if<Value>(&argument);
    const auto* size = std::get_if<SizeOnly>(&argument);
    const auto* memory = std::get_if<Memory>(&argument);
    const bool isNull = size || (value && value->bytes.find_first_not_of('\0') == std::string::npos);
    if (parameter.kind == Signature::Local && size)
        addSize(spec, parameter, size->bytes);
    else if (parameter.kind == Signature::Buffer && isNull)
        spec.arguments.push_back({{parameter.name}, {"NULL"}});
    else if (memory && parameter.kind == (memory->extents.empty() ? Signature::Buffer : Signature::Image))
        addMemory(spec, signature, parameter, *memory);
    else if (parameter.kind == Signature::Opaque && value)
        addScalars(spec, parameter, value->bytes);
    else if (parameter.kind != Signature::Opaque || !std::holds_alternative<Sampler>(argument))
        throw InputError({}, fmt::format("the host sets `{}` to something of another kind than the kernel declares, "
                                         "or through an extension that the capture does not see",
                                         parameter.name));
}

} // namespace

LaunchSpec describeLaunch(const SeenLaunch& seen, const Signature& signature) {
    const Launch& launch = seen.launch;
    if (launch.arguments.size() != signature.parameters.size())
        throw InputError({}, fmt::format("the host sets {} arguments, and the source declares {}",
                                         launch.arguments.size(), signature.parameters.size()));
    LaunchSpec spec{.global = numbers(launch.global), .local = numbers(launch.local), .offset = numbers(launch.offset)};
    if (launch.local.empty()) {
        // The driver may choose any valid size, and never says which.
        spec.local.assign(launch.global.size(), {"*"});
        std::string items = "get_local_size(0)";
        for (std::size_t dimension = 1; dimension < launch.global.size(); ++dimension)
            items += fmt::format(" * get_local_size({})", dimension);
        if (seen.choices.largestGroup != 0)
            spec.requirements.push_back({fmt::format("{} <= {}", items, seen.choices.largestGroup)});
    }
    if (seen.choices.subGroupSize != 0)
        spec.subGroupSizes = {static_cast<unsigned>(seen.choices.subGroupSize)};
    for (std::size_t index = 0; index < launch.arguments.size(); ++index)
        addArgument(spec, signature, signature.parameters[index], launch.arguments[index]);
    return spec;
}

} // namespace gridproof::capture
