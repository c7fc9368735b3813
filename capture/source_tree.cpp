#include "capture/source_tree.h"

#include "capture/build_options.h"
#include "capture/directives.h"
#include "capture/linking.h"
#include "specs/comments.h"

#include <fmt/format.h>

#include <cstdio>
#include <filesystem>
#include <set>

namespace gridproof::capture {
namespace {

namespace fs = std::filesystem;

void addOnce(std::vector<std::string>& list, const std::string& item) {
    if (std::ranges::find(list, item) == list.end())
        list.push_back(item);
}

void addFile(SourceTree& tree, const fs::path& folder, const fs::path& name, const std::string& text) {
    const fs::path inside = name.lexically_normal();
    if (inside.empty() || inside.is_absolute() || *inside.begin() == "..")
        throw InputError({}, fmt::format("the header name `{}` leads out of its folder", name.string()));
    const std::string path = folder / inside;
    const auto same = std::ranges::find(tree.files, path, &File::path);
    if (same == tree.files.end())
        tree.files.push_back({path, text});
    else if (same->text != text)
        throw InputError({}, fmt::format("its linked parts have different headers named `{}`", name.string()));
}

bool isUnder(const fs::path& path, const fs::path& folder) {
    const fs::path relative = path.lexically_relative(folder);
    return !relative.empty() && *relative.begin() != "..";
}

/// What follows the keyword in each such directive, in any of the program's texts.
std::vector<std::string_view> allDirectives(const Program& program, std::initializer_list<std::string_view> keywords) {
    std::vector<std::string_view> found;
    for (const Part& part : program.parts)
        for (const std::string_view keyword : keywords) {
            std::ranges::copy(directives(part.source, keyword), std::back_inserter(found));
            for (const std::vector<File>* headers : {&part.headers, &part.embedded})
                for (const File& header : *headers)
                    std::ranges::copy(directives(header.text, keyword), std::back_inserter(found));
        }
    return found;
}

void addHeaders(SourceTree& tree, const Program& program, const fs::path& mirror) {
    std::vector<File> headers;
    std::vector<fs::path> folders;
    for (const Part& part : program.parts) {
        headers.insert(headers.end(), part.headers.begin(), part.headers.end());
        folders.push_back(fs::path(part.folder) / "");
        for (const std::string& include : parseBuildOptions(part.options).includes)
            folders.push_back((fs::path(part.folder) / include / "").lexically_normal());
    }
    if (headers.empty())
        return;
    const auto holdsHeader = [&](const fs::path& folder) {
        return std::ranges::any_of(headers, [&](const File& header) { return isUnder(header.path, folder); });
    };
    const bool climbs = std::ranges::any_of(allDirectives(program, {"include"}), [](std::string_view include) {
        return include.find("../") != std::string_view::npos;
    });
    std::erase_if(folders, [&](const fs::path& folder) { return !climbs && !holdsHeader(folder); });

    fs::path root = fs::path(headers.front().path).parent_path();
    const auto widen = [&](const fs::path& path) {
        while (!isUnder(path, root) && root.has_relative_path())
            root = root.parent_path();
    };
    std::ranges::for_each(headers, widen, &File::path);
    std::ranges::for_each(folders, widen);

    for (const File& header : headers)
        addFile(tree, mirror, fs::path(header.path).lexically_relative(root), header.text);
    for (const fs::path& folder : folders) {
        const fs::path inside = (folder / "file").lexically_relative(root).parent_path();
        if (!holdsHeader(folder)) // "../a.h" is found only from a folder that exists.
            addFile(tree, mirror, inside / ".keep", "");
        addOnce(tree.build.includes, inside.empty() ? mirror : mirror / inside);
    }
}

bool defines(const SourceTree& tree, std::string_view macro) {
    return std::ranges::count(tree.build.defines, macro, leadingName) != 0;
}

/// Makes the conditions that ask about the device come out as they did on it.
void addDeviceMacros(SourceTree& tree, const Program& program, const Device& device) {
    std::set<std::string> asked;
    for (std::string_view condition : allDirectives(program, {"if", "ifdef", "ifndef", "elif"}))
        while (!condition.empty()) {
            const std::string_view name = leadingName(condition);
            asked.emplace(name);
            condition.remove_prefix(std::max<std::size_t>(name.size(), 1));
        }
    const std::string extensions = fmt::format(" {} ", device.extensions);
    for (const std::string& name : asked) {
        if (!name.starts_with("cl_") || defines(tree, name))
            continue;
        if (extensions.find(fmt::format(" {} ", name)) == std::string::npos)
            addOnce(tree.build.other, "-U" + name);
        else
            tree.build.defines.push_back(name + "=1");
    }
    char major = 0, minor = 0;
    if (asked.contains("__OPENCL_VERSION__") &&
        std::sscanf(device.version.c_str(), "OpenCL %c.%c", &major, &minor) == 2)
        tree.build.defines.push_back(fmt::format("__OPENCL_VERSION__={}{}0", major, minor));
}

/// Where the host is silent, a `// gridproof:` comment would have its way, and another launch would be verified.
void overruleComments(SourceTree& tree) {
    for (const File& file : tree.files)
        for (const specs::Annotation& annotation : specs::parseComments(file.text, file.path).annotations) {
            if (!annotation.clause)
                continue;
            const auto& [key, values] = *annotation.clause;
            tree.commentsGiveOffset |= key == specs::Key::Offset;
            if (key == specs::Key::Standard && tree.build.standard.empty())
                tree.build.standard = "CL1.2";
            if ((key == specs::Key::Define || key == specs::Key::Sweep) && !defines(tree, leadingName(values[0].text)))
                addOnce(tree.build.other, fmt::format("-U{}", leadingName(values[0].text)));
        }
}

} // namespace

SourceTree layOut(const Program& program, const Device& device, const std::string& name) {
    if (program.parts.empty())
        throw InputError({}, "the program was made through an extension that the capture does not see");
    for (const Part& part : program.parts)
        if (!part.origin.empty())
            throw InputError({}, fmt::format("the program was made from {}, so it has no source{}", part.origin,
                                             part.binary == 0 ? ""
                                                              : "; if the host keeps a cache of binaries, empty it "
                                                                "and run this again"));

    const std::string stem = fmt::format("{}{}", sourceFolder, name);
    SourceTree tree{{{stem + ".cl", program.parts.front().source}}, parseBuildOptions(program.parts.front().options)};
    tree.build.includes.clear();
    if (program.parts.size() > 1) {
        std::vector<std::string> names;
        for (const Part& part : program.parts) {
            names.push_back(fmt::format("{}.part{}.cl", name, names.size() + 1));
            addFile(tree, sourceFolder, names.back(), part.source);
        }
        tree.files.front().text = joinParts(program.parts, names);
        tree.build.defines.clear();
    }
    for (const Part& part : program.parts)
        for (const File& header : part.embedded) {
            addFile(tree, stem + ".embedded", header.path, header.text);
            addOnce(tree.build.includes, stem + ".embedded");
        }
    addHeaders(tree, program, stem + ".headers");
    addDeviceMacros(tree, program, device);
    overruleComments(tree);
    return tree;
}

} // namespace gridproof::capture
