#include "tests/replay/scene.h"

#include "frontend/frontend.h"
#include "specs/comments.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

namespace gridproof::tests {
namespace {

std::pair<ir::Kernel, ir::Launch> compile(const Scene& scene) {
    const bool isCuda = scene.language == Language::Cuda;
    const std::string head =
        isCuda ? "#include <cooperative_groups.h>\n__global__ void k(int *a, int *b, float *f, int n) {"
                 "int l = threadIdx.x, g = blockIdx.x * blockDim.x + l;"
               : "void elsewhere(__global int *); __kernel void k(__global int *a, __global int *b, __global float *f, "
                 "int n) { int l = get_local_id(0), g = get_global_id(0);";
    const std::string facts =
        fmt::format("// gridproof: groups({}) local({}) {}", scene.groups, scene.local, scene.facts);
    const specs::Facts clauses = specs::launchesOf(specs::parseComments(facts, "facts").annotations).front().facts;
    const auto unit = frontend::compile({.path = isCuda ? "scene.cu" : "scene.cl",
                                         .language = scene.language,
                                         .build = specs::buildOptions(clauses),
                                         .text = fmt::format("{}\n#line 1\n{}\n}}\n", head, scene.body),
                                         .gpuVerifyDialect = scene.body.find("__requires") != std::string::npos});
    ir::Kernel kernel = unit->lower(0);
    ir::Launch launch = unit->resolve(0, kernel, specs::launchSpec(clauses));
    return {std::move(kernel), std::move(launch)};
}

ir::Witness witnessOf(const Scene& scene, const ir::Kernel& kernel, const ir::Launch& launch) {
    const ir::ObjectId a = kernel.parameters[0].parts[0].object, b = kernel.parameters[1].parts[0].object;
    ir::ValueId access = ir::none, open = ir::none;
    for (const ir::Block& block : kernel.blocks) {
        for (const ir::ValueId value : block.instructions) {
            const ir::Op op = kernel[value].op;
            if ((op == ir::Op::Access || op == ir::Op::Atomic) &&
                (access == ir::none || kernel[kernel[value].operands[0]].immediate == a))
                access = value;
            open = open == ir::none && (op == ir::Op::Atomic || op == ir::Op::SDiv) ? value : open;
        }
    }
    ir::Witness witness{scene.property,
                        {.global = {scene.groups * scene.local, 1, 1},
                         .local = {scene.local, 1, 1},
                         .subGroupSize = launch.subGroupSizes.front(),
                         .scalars = {scene.n}}};
    for (const std::uint64_t id : scene.suspects)
        witness.suspects.push_back({{{id / scene.local, 0, 0}, {id % scene.local, 0, 0}}, access});

    for (const auto& [index, value] : scene.cellsOfB)
        witness.cells.push_back({b, index * 4, 4, value});
    if (scene.wish)
        witness.choices.push_back({open, witness.suspects.back().workItem, *scene.wish});
    return witness;
}

} // namespace

replay::Outcome Scene::run() const {
    const auto [kernel, launch] = compile(*this);
    return replay::run(kernel, launch, options, witnessOf(*this, kernel, launch), effort);
}

std::string Scene::seen() const {
    const auto [kernel, launch] = compile(*this);
    const replay::Outcome outcome = replay::run(kernel, launch, options, witnessOf(*this, kernel, launch), effort);
    std::vector<std::string> defects;
    for (const ir::Defect& defect : outcome.defects) {
        std::set<unsigned> lines;
        for (const ir::Event& event : defect.events)
            if (event.instruction != ir::none)
                lines.insert(kernel.sites[event.site].position.line);
        defects.push_back(fmt::format("{} {}", name(defect.property), fmt::join(lines, " ")));
    }
    return defects.empty() ? outcome.obstacle : fmt::format("{}", fmt::join(defects, "; "));
}

} // namespace gridproof::tests
