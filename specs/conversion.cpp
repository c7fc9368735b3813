// Between a list of clauses and the structures that the frontend and the verifier take.
#include "specs/facts.h"

#include <charconv>
#include <filesystem>

namespace gridproof::specs {
namespace {

constexpr std::pair<Key, std::vector<Text> LaunchSpec::*> textLists[]{
    {Key::Global, &LaunchSpec::global},     {Key::Groups, &LaunchSpec::groups},
    {Key::Local, &LaunchSpec::local},       {Key::Offset, &LaunchSpec::offset},
    {Key::Let, &LaunchSpec::lets},          {Key::Requires, &LaunchSpec::requirements},
    {Key::Distinct, &LaunchSpec::distinct}, {Key::Nullable, &LaunchSpec::nullable},
};

/// Stands for no time-out, and is far from overflowing a clock.
constexpr double aYear = 365 * 24 * 3600;

} // namespace

LaunchSpec launchSpec(const Facts& facts) {
    LaunchSpec spec;
    for (const auto& [key, values] : facts) {
        for (const auto& [listKey, list] : textLists)
            if (key == listKey)
                (spec.*list).insert((spec.*list).end(), values.begin(), values.end());
        switch (key) {
        case Key::Buffer:
        case Key::BufferBytes: spec.buffers.push_back({values[0], values[1], key == Key::BufferBytes}); break;
        case Key::SharedBytes: spec.sharedBytes = values[0]; break;
        case Key::Image: spec.images.push_back({values[0], {values.begin() + 1, values.end()}}); break;
        case Key::Arg: spec.arguments.push_back({values[0], values[1]}); break;
        case Key::Aligned: spec.alignments.push_back({values[0], values[1]}); break;
        case Key::Alias: spec.windows.push_back({values[1], values[0], {"0", values[0].position}}); break;
        case Key::Window: spec.windows.push_back({values[0], values[1], values[2]}); break;
        case Key::SubGroupSize:
            for (const Text& size : values)
                spec.subGroupSizes.push_back(std::stoul(size.text));
            break;
        default: break;
        }
    }
    return spec;
}

BuildOptions buildOptions(const Facts& facts) {
    BuildOptions build;
    for (const auto& [key, values] : facts) {
        switch (key) {
        case Key::Define:
            build.defines.push_back(values[0].text + (values.size() > 1 ? "=" + values[1].text : ""));
            break;
        case Key::Include: build.includes.push_back(values[0].text); break;
        case Key::Standard: build.standard = values[0].text; break;
        case Key::CompilerOption: build.other.push_back(values[0].text); break;
        case Key::CompileCommands: build.compileCommands = values[0].text; break;
        default: break;
        }
    }
    return build;
}

CheckOptions checkOptions(const Facts& facts, CheckOptions options) {
    for (const auto& [key, values] : facts) {
        switch (key) {
        case Key::Checks:
            options.requested = {};
            for (const Text& property : values)
                options.requested[propertyNamed(property)] = true;
            break;
        case Key::Allow: options.allowSameValueWrites = values[0].text == "same-value-writes"; break;
        case Key::StrictBarriers: options.strictBarriers = values.empty() || values[0].text == "true"; break;
        case Key::Timeout: {
            const std::string& text = values[0].text;
            std::from_chars(text.data(), text.data() + text.size(), options.timeoutSeconds);
            if (options.timeoutSeconds == 0 || options.timeoutSeconds > aYear)
                options.timeoutSeconds = aYear;
            break;
        }
        default: break;
        }
    }
    return options;
}

Facts factsOf(const LaunchSpec& launch, const BuildOptions& build, const std::string& kernel) {
    Facts facts;
    const auto addPlain = [&](Key key, const std::string& text) {
        if (!text.empty())
            addUnsplit(facts, key, {text, {}});
    };
    addPlain(Key::Kernel, kernel);
    for (const auto& [key, member] : textLists) {
        const std::vector<Text>& list = launch.*member;
        if (term(key).shape != Shape::List) {
            for (const Text& value : list)
                facts.push_back({key, {value}});
        } else if (!list.empty()) {
            facts.push_back({key, list});
        }
    }
    for (const BufferSize& buffer : launch.buffers)
        facts.push_back({buffer.inBytes ? Key::BufferBytes : Key::Buffer, {buffer.name, buffer.size}});
    if (launch.sharedBytes)
        facts.push_back({Key::SharedBytes, {*launch.sharedBytes}});
    for (const ImageSize& image : launch.images) {
        facts.push_back({Key::Image, image.extents});
        facts.back().values.insert(facts.back().values.begin(), image.name);
    }
    for (const Binding& argument : launch.arguments)
        facts.push_back({Key::Arg, {argument.name, argument.value}});
    for (const Binding& alignment : launch.alignments)
        facts.push_back({Key::Aligned, {alignment.name, alignment.value}});
    for (const Window& window : launch.windows)
        facts.push_back({Key::Window, {window.name, window.storage, window.byteOffset}});
    if (!launch.subGroupSizes.empty())
        facts.push_back({Key::SubGroupSize, {}});
    for (const unsigned size : launch.subGroupSizes)
        facts.back().values.push_back({std::to_string(size), {}});

    for (const std::string& define : build.defines)
        addPlain(Key::Define, define);
    for (const std::string& folder : build.includes)
        addPlain(Key::Include, folder);
    for (const std::string& option : build.other)
        addPlain(Key::CompilerOption, option);
    addPlain(Key::Standard, build.standard);
    addPlain(Key::CompileCommands, build.compileCommands);
    return facts;
}

void rebasePaths(Facts& facts, const std::string& file) {
    for (Clause& clause : facts)
        if (clause.key == Key::Include || clause.key == Key::CompileCommands)
            clause.values[0].text = pathBeside(file, clause.values[0].text);
}

std::string pathBeside(const std::string& file, const std::string& path) {
    const std::filesystem::path joined = std::filesystem::path(file).parent_path() / path;
    // Dropping "folder/.." reads better, but leads elsewhere if that folder is a link.
    const std::filesystem::path shortened = joined.lexically_normal();
    std::error_code unknown;
    return std::filesystem::exists(joined, unknown) && !std::filesystem::equivalent(joined, shortened, unknown)
               ? joined
               : shortened;
}

} // namespace gridproof::specs
