#include "verify/pipeline/positional.h"

#include "support/integer.h"

#include <fmt/format.h>
#include <llvm/ADT/StringRef.h>

#include <bit>

namespace gridproof::verify {
namespace {

bool isArray(const ir::Parameter& parameter) {
    return parameter.parts.size() == 1 && parameter.parts[0].object != ir::none;
}

std::uint64_t number(const specs::Text& text, unsigned radix) {
    llvm::StringRef digits = text.text;
    if (radix == 16)
        digits.consume_front_insensitive("0x");
    std::uint64_t value = 0;
    if (digits.getAsInteger(radix, value))
        throw InputError(text.position, fmt::format("`{}` is neither `*` nor a {} number of up to 64 bits", text.text,
                                                    radix == 16 ? "hexadecimal" : "decimal"));
    return value;
}

std::string literal(const ir::Scalar& scalar, std::uint64_t bits) {
    if (!scalar.isFloat)
        return toString(wrapTo(bits, scalar.width, scalar.isSigned));
    return scalar.width == 64 ? fmt::format("{:a}", std::bit_cast<double>(bits))
                              : fmt::format("{:a}f", std::bit_cast<float>(static_cast<std::uint32_t>(bits)));
}

/// A vector or a struct takes its lanes from the one number, lowest first.
void addScalars(specs::Facts& facts, const ir::Kernel& kernel, const ir::Parameter& parameter,
                const specs::Text& value) {
    const std::uint64_t bits = number(value, 16);
    for (const ir::Parameter::Part& part : parameter.parts) {
        if (part.scalar == ir::none || part.byteOffset >= sizeof bits)
            continue;
        const ir::Scalar& scalar = kernel.scalars[part.scalar];
        facts.push_back(
            {specs::Key::Arg,
             {{scalar.name, value.position}, {literal(scalar, bits >> 8 * part.byteOffset), value.position}}});
    }
}

} // namespace

specs::Facts positionalFacts(const std::vector<Positional>& lists, const ir::Kernel& kernel) {
    specs::Facts facts;
    for (const auto& [kind, name, values] : lists) {
        if (name.text != kernel.name)
            continue;
        const bool arrays = kind == Positional::Kind::ArrayBytes;
        std::vector<ir::Parameter> parameters = kernel.parameters;
        std::erase_if(parameters, [&](const ir::Parameter& parameter) { return isArray(parameter) != arrays; });
        if (parameters.size() != values.size())
            throw InputError(name.position, fmt::format("`{}` takes {} {} values here, not {}", name.text,
                                                        parameters.size(), arrays ? "array" : "scalar", values.size()));
        for (std::size_t i = 0; i < values.size(); ++i) {
            if (values[i].text == "*")
                continue;
            if (!arrays) {
                addScalars(facts, kernel, parameters[i], values[i]);
            } else if (const ir::Object& object = kernel.objects[parameters[i].parts[0].object];
                       object.space != ir::Space::Image) {
                const specs::Text bytes{std::to_string(number(values[i], 10)), values[i].position};
                facts.push_back({specs::Key::BufferBytes, {{object.name, bytes.position}, bytes}});
            }
        }
    }
    return facts;
}

} // namespace gridproof::verify
