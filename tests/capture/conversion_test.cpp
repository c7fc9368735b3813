// The steps from a capture's bytes to spec entries, with no device and no compiler.
#include "capture/build_options.h"
#include "capture/guess.h"
#include "capture/launch_facts.h"
#include "capture/project.h"
#include "capture/wire.h"

#include <gtest/gtest.h>

#include <algorithm>

namespace gridproof::capture {
namespace {

using Words = std::vector<std::string>;

std::string tallyOf(const std::vector<std::uint64_t>& counts) {
    std::string tally = encode(TallyHeader{.slots = counts.size()});
    for (const std::uint64_t count : counts)
        tally += encode(count);
    return tally;
}

std::string recordOf(std::uint64_t slot, std::uint64_t global) {
    return encode(Record{FirstLaunch{slot, {.kernel = "k", .global = {global}}}});
}

std::string clausesOf(const specs::LaunchSpec& spec) {
    std::string text;
    for (const specs::Clause& clause : specs::factsOf(spec))
        text += (text.empty() ? "" : " ") + toString(clause);
    return text;
}

specs::LaunchSpec specOf(const Words& clauses) {
    specs::Facts facts;
    for (const std::string& clause : clauses) {
        const std::size_t space = clause.find(' ');
        specs::addUnsplit(facts, specs::findTerm(clause.substr(0, space))->key, {clause.substr(space + 1)});
    }
    return specs::launchSpec(facts);
}

TEST(CaptureReader, MergesProcessesInTheOrderOfFirstAppearance) {
    const Capture capture =
        parseCapture(tallyOf({5, 1, 2, 0}), {recordOf(1, 16) + recordOf(2, 8), recordOf(0, 8) + recordOf(3, 4)});
    ASSERT_EQ(capture.launches.size(), 2U);
    EXPECT_EQ(capture.launches[0].count, 7U);
    EXPECT_EQ(capture.launches[1].launch.global[0], 16U);
}

TEST(CaptureReader, CountsTheLaunchesOfAJournalThatIsCutAnywhere) {
    const std::string journal = recordOf(0, 8) + recordOf(1, 16);
    for (std::size_t length = 0; length < journal.size(); ++length) {
        const Capture capture = parseCapture(tallyOf({3, 4}), {journal.substr(0, length)});
        EXPECT_EQ(capture.unrecorded, length < journal.size() / 2 ? 7U : 4U);
    }
}

TEST(CaptureReader, RefusesAnotherVersion) {
    EXPECT_THROW(parseCapture(encode(TallyHeader{.version = formatVersion + 1}), {}), InputError);
    EXPECT_THROW(parseCapture("", {}), InputError);
}

TEST(CaptureOptions, AreSplitAsDriversSplitThem) {
    const specs::BuildOptions build =
        parseBuildOptions(" -D A=1\t-DB -I \"a b\" -Ic -U C -DS=\"x y\" -cl-std=CL2.0 -cl-mad-enable ");
    EXPECT_EQ(build.defines, (Words{"A=1", "B", "S=\"x y\""}));
    EXPECT_EQ(build.includes, (Words{"a b", "c"}));
    EXPECT_EQ(build.other, (Words{"-UC", "-cl-mad-enable"}));
    EXPECT_EQ(build.standard, "CL2.0");
}

TEST(CaptureSources, AnswerConditionsAsTheDeviceDid) {
    const Part part{.source = "#if defined(cl_khr_fp16) && cl_khr_fp64\n#elif __OPENCL_VERSION__\n#endif\n"};
    const SourceTree tree = layOut({{part}}, {"OpenCL 3.0 x", "cl_khr_fp64 cl_khr_fp16x"}, "k");
    EXPECT_EQ(tree.build.defines, (Words{"cl_khr_fp64=1", "__OPENCL_VERSION__=300"}));
    EXPECT_EQ(tree.build.other, Words{"-Ucl_khr_fp16"});
}

TEST(CaptureSources, StayInsideTheirFolder) {
    for (const char* name : {"../up.h", "/root.h", "a/../../up.h"})
        EXPECT_THROW(layOut({{Part{.source = " ", .embedded = {{name, ""}}}}}, {}, "k"), InputError) << name;
}

TEST(CaptureSources, OfLinkedPartsShareAHeaderOnlyIfItMeansTheSame) {
    const auto joined = [](const std::string& header, const std::string& options) {
        const Part first{.source = "#include \"a.h\"\n", .options = options, .embedded = {{"a.h", header}}};
        Part second = first;
        second.options = "-DT=int";
        return layOut({{first, second}}, {}, "k").files[0].text;
    };
    EXPECT_EQ(joined("#define A_H\nT x;", "-DT=int").find("#undef A_H"), std::string::npos);
    EXPECT_NE(joined("#define A_H\nT x;", "-DT=char").find("#undef A_H"), std::string::npos);
    EXPECT_THROW(joined("#pragma once\nT x;", "-DT=char"), InputError);
}

TEST(CaptureFacts, ReadEachScalarAsItsType) {
    const Signature signature{.parameters = {{.name = "p",
                                              .scalars = {{"p.a", Signature::Signed, 0, 2},
                                                          {"p.b", Signature::Unsigned, 2, 2},
                                                          {"p.c", Signature::Float, 4, 4},
                                                          {"p.nan", Signature::Float, 0, 4}}},
                                             {"out", Signature::Buffer, 4}}};
    SeenLaunch seen{{.global = {8}, .local = {4}}};
    seen.launch.arguments = {Value{{"\xff\xff\xff\xff\0\0\x80\x3f", 8}}, Memory{10}};
    EXPECT_EQ(clausesOf(describeLaunch(seen, signature)),
              "global(8) local(4) buffer-bytes(out, 10) arg(p.a, -1) arg(p.b, 65535) arg(p.c, 1.0f)");

    for (const Argument& wrong : {Argument(Value{"abcd"}), Argument(Unset{}), Argument(Memory{8})}) {
        seen.launch.arguments[0] = wrong;
        EXPECT_THROW(describeLaunch(seen, signature), InputError);
    }
}

TEST(CaptureGuess, FitsTheSimplestFormula) {
    const std::pair<std::vector<Words>, std::string> cases[]{
        {{{"global 1024", "local 64", "buffer out=1000", "buffer sums=8", "buffer tile=64", "arg n=1000"},
          {"global 128", "local 64", "buffer out=70", "buffer sums=1", "buffer tile=64", "arg n=70"}},
         "global((n + 63) / 64 * 64) local(64) requires(n >= 1 && n <= 16777216) buffer(out, n) "
         "buffer(sums, (n + 127) / 128) buffer(tile, 64)"},
        {{{"global 32,16", "local 8,8", "buffer a=300", "arg w=30", "arg h=10", "arg pitch=30"}},
         "global((w + 7) / 8 * 8, (h + 7) / 8 * 8) local(8, 8) requires(w >= 1 && w <= 16777216) "
         "requires(h >= 1 && h <= 16777216) requires(w * h >= 1 && w * h <= 16777216) buffer(a, w * h) arg(pitch, w)"},
        {{{"global 8", "local 8", "buffer a=9"}, {"global 24", "local 8", "buffer a=25"}},
         "global(items_x) local(8) let(items_x) requires(items_x >= 1 && items_x <= 16777216) buffer(a, items_x + 1)"},
        {{{"global 8", "local 8", "buffer a=17", "arg n=8"}, {"global 24", "local 8", "buffer a=5", "arg n=24"}}, ""},
    };
    for (const auto& [launches, expected] : cases) {
        std::vector<specs::LaunchSpec> specs;
        std::ranges::transform(launches, std::back_inserter(specs), specOf);
        const std::vector<specs::LaunchSpec> guesses = guessLaunches(specs);
        EXPECT_EQ(guesses.empty() ? "" : clausesOf(guesses[0]), expected);
    }
}

} // namespace
} // namespace gridproof::capture
