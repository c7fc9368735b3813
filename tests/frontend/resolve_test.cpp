#include "tests/frontend/sources.h"

#include "frontend/exact.h"

#include <bit>
#include <cmath>

namespace gridproof::frontend {
namespace {

using Kind = ir::Expr::Kind;
using specs::LaunchSpec;

specs::Text text(const std::string& value) { return {value, {"spec", 7, 10}}; }

class Resolved {
public:
    explicit Resolved(const Source& source) : unit(compile(source)), kernel(unit->lower(0)) {}

    ir::Launch launch(const LaunchSpec& spec) const { return unit->resolve(0, kernel, spec); }

    std::string show(const ir::Expr& expression) const {
        static const std::array names{"",       "",         "let",    "global", "local", "groups",
                                      "offset", "subgroup", "extent", "",       "_"};
        const auto kind = static_cast<std::size_t>(expression.kind);
        std::vector<std::string> operands;
        operands.reserve(expression.operands.size());
        for (const ir::Expr& operand : expression.operands)
            operands.push_back(show(operand));
        switch (expression.kind) {
        case Kind::Constant: return toString(expression.value);
        case Kind::Scalar: return kernel.scalars[expression.index].name;
        case Kind::Element:
            return fmt::format("{}:{}[{}]", kernel.objects[expression.index].name, expression.width, operands[0]);
        case Kind::ImageExtent: return fmt::format("extent{}", toString(expression.value));
        case Kind::Every:
        case Kind::SubGroupSize: return names[kind];
        case Kind::Not: return "!" + operands[0];
        case Kind::Select: return fmt::format("({} ? {} : {})", operands[0], operands[1], operands[2]);
        default: break;
        }
        if (operands.empty())
            return fmt::format("{}{}", names[kind], expression.index);
        return fmt::format("({} {} {})", operands[0],
                           std::ranges::find(exact::operators, expression.kind, &exact::Operator::kind)->spelling,
                           operands[1]);
    }

    /// The facts, or the error.
    std::string facts(const LaunchSpec& spec) const {
        std::string all;
        const std::string error = errorOf([&] {
            for (const ir::Fact& fact : launch(spec).facts)
                all += show(fact.condition) + " ";
        });
        return all.empty() ? error : all;
    }

    std::unique_ptr<Unit> unit;
    ir::Kernel kernel;
};

const Resolved& sample() {
    static const Resolved resolved(openCl(R"(
        #define TILE 16
        #define ROUND(x) (((x) + TILE - 1) / TILE)
        enum { FIRST = 3 };
        constant int table[2] = {5, 6};
        typedef struct { int cols; float scale; short pair[2]; } Params;
        kernel void k(global int* idx, global Params* all, Params p, int2 v, float alpha, int n, local float4* tile,
                      read_only image2d_t image, global char* bytes) {
            const int LOCAL = 7;
            idx[get_global_id(0)] = 0;
        }
        #undef TILE
        #define TILE 99
        #define n 5)"));
    return resolved;
}

TEST(Resolve, ReadsExpressions) {
    const std::pair<const char*, const char*> cases[] = {
        {"n > TILE", "(16 < n)"},
        {"n == ROUND(40) + FIRST + table[1] + LOCAL", "(n == 19)"},
        {"n < 1 << 40", "(n < 1099511627776)"},
        {"(uchar)n == -7 / 2 + ~0 + 0x10u + 'a'", "(n == 109)"},
        {"n == sizeof(Params) + sizeof(*tile) + sizeof alpha", "(n == 32)"},
        {"n <= 1e3", "(n <= 1000)"},
        {"p.cols * v.y != p.pair[1] % v.s0", "((p.cols * v.y) != (p.pair[1] % v.x))"},
        {"idx[_] <= idx[_ + 1]", "(idx:32[(_ * 4)] <= idx:32[((_ + 1) * 4)])"},
        {"all[_].pair[1] >= *idx", "(idx:32[0] <= all:16[(((_ * 12) + 8) + 2)])"},
        {"all->cols == rows", "(all:32[0] == let0)"},
        {"((__global int *)bytes)[_] < n", "(bytes:32[(_ * 4)] < n)"},
        {"get_local_size(1) * gridDim.x <= get_max_sub_group_size()", "((local1 * groups0) <= subgroup)"},
        {"get_image_height(image) == min(n, 4)", "(extent1 == ((n <= 4) ? n : 4))"},
        {"alpha == 1.5", "(alpha == 1069547520)"},
    };
    for (const auto& [given, expected] : cases)
        EXPECT_HAS(sample().facts({.requirements = {text(given)}, .lets = {text("rows")}}), expected);
}

TEST(Resolve, PointsAtTheFault) {
    const std::pair<const char*, const char*> cases[] = {
        {"1 + alhpa", "7:14: `k` has no argument or constant `alhpa`; did you mean `alpha`?"},
        {"n <\n  TILES", "8:3: `k` has no argument or constant `TILES`; did you mean `TILE`?"},
        {"p.colz", "7:12: `p` of type `Params` has no field `colz`; did you mean `cols`?"},
        {"n = 1", "7:12: expected an operator, not `=`; did you mean `==`?"},
        {"(n", "7:12: expected `)` at the end"},
        {"ROUND(n", "7:10: unterminated"},
        {"0 < n < 4", "write `a < b && b < c`"},
        {"idx > 0", "`idx` is a pointer"},
        {"_ < n", "here indexes none"},
        {"all[0].pair[_] > 0", "needs a constant index below 2"},
        {"tile[0].x > 0", "local memory"},
        {"alpha * 2 > 1", "a float can only be compared"},
        {"n > 0.5", "expected an integer"},
        {"get_global_id(0) < n", "differs between work-items"},
        {"TILE > 20", "no launch satisfies `TILE > 20`"},
    };
    for (const auto& [given, expected] : cases)
        EXPECT_HAS(sample().facts({.requirements = {text(given)}}), expected);
    EXPECT_HAS(sample().facts({.requirements = {text(std::string(300, '(') + "n")}}), "nested too deeply");
    std::string nested = "1";
    for (int i = 0; i < 40; ++i)
        nested.insert(0, "TWICE(").push_back(')');
    EXPECT_HAS(Resolved(openCl("#define TWICE(a) a a\nkernel void k() {}")).facts({.requirements = {text(nested)}}),
               "7:10: a macro");
    EXPECT_THROW(sample().launch({.buffers = {{text("absent"), text("1")}}}), UnknownName);
}

TEST(Resolve, ComparesFloatsAsCDoes) {
    const float values[] = {-INFINITY, -2.5F, -1e-45F, -0.0F, 0.0F, 1e-45F, 1.0F, INFINITY, NAN, -NAN};
    for (const float a : values)
        for (const float b : values)
            for (const Kind kind : {Kind::Eq, Kind::Ne, Kind::Lt, Kind::Le}) {
                const auto bits = [](float value) { return exact::constant(std::bit_cast<std::uint32_t>(value)); };
                EXPECT_EQ(exact::valueOf(exact::compareFloats(kind, bits(a), bits(b), 32)) == 1,
                          exact::applyToReals(kind, a, b) == 1)
                    << a << " " << b;
            }
}

TEST(Resolve, SetsArguments) {
    EXPECT_HAS(sample().facts({.arguments = {{text("alpha"), text("-0.0f")}}}), "(alpha == 2147483648)");
    EXPECT_HAS(sample().facts({.arguments = {{text("p.scale"), text("INFINITY")}}}), "(p.scale == 2139095040)");
    EXPECT_TRUE(sample().launch({.arguments = {{text("idx"), text("NULL")}}}).buffers[2].isNull);
}

TEST(Resolve, CompletesTheRange) {
    EXPECT_EQ(sample().facts({.global = {text("64"), text("n"), text("0")}, .local = {text("8")}}),
              "(local0 == 8) (local1 == 1) (local2 == 1) (global0 == 64) (global1 == n) (global2 == 1) (groups2 == 1) "
              "(offset0 == 0) (offset1 == 0) (offset2 == 0) ");
    EXPECT_HAS(sample().facts({.global = {text("64")}}), "(local0 <= 65536)");
    EXPECT_HAS(sample().facts({.global = {text("65")}, .local = {text("8")}}), "does not divide");
    EXPECT_HAS(sample().facts({.global = {text("0")}}), "must be at least 1");
    EXPECT_EQ(sample().launch({}).dimensions, 1U);
    EXPECT_EQ(Resolved(openCl("kernel void k(global int* a) { a[get_local_id(1)] = 0; }")).launch({}).dimensions, 2U);

    Source partial = openCl("kernel void k() {}");
    partial.build.standard = "CL2.0";
    EXPECT_FALSE(Resolved(partial).launch({.global = {text("65")}, .local = {text("8")}}).uniformGroups);
    EXPECT_TRUE(Resolved(partial).launch({.groups = {text("2")}}).uniformGroups);
}

TEST(Resolve, HonoursAttributesAndLimits) {
    const Resolved required(openCl("__attribute__((reqd_work_group_size(8, 4, 1))) kernel void k() {}"));
    EXPECT_HAS(required.facts({}), "(local0 == 8) (local1 == 4)");
    EXPECT_HAS(required.facts({.local = {text("8")}}), "reqd_work_group_size");

    const Resolved bounded(cuda("__global__ void __launch_bounds__(128) k() {}"));
    EXPECT_HAS(bounded.facts({}), "(local0 <= 128)");
    EXPECT_HAS(bounded.facts({}), "(groups0 <= 2147483647)");
    EXPECT_HAS(bounded.facts({.local = {text("256")}}), "__launch_bounds__");
    EXPECT_HAS(Resolved(cuda("__global__ void k() {}")).facts({.local = {text("64"), text("32")}}),
               "at most 1024 threads");
}

TEST(Resolve, ChoosesSubGroupSizes) {
    const std::string body = "kernel void k(global int* a) { a[get_sub_group_id()] = 0; }";
    EXPECT_EQ(sample().launch({}).subGroupSizes.size(), 1U);
    EXPECT_EQ(sample().launch({.buffers = {{text("tile"), text("get_sub_group_size()")}}}).subGroupSizes.size(), 5U);
    EXPECT_EQ(Resolved(openCl(body)).launch({}).subGroupSizes, (std::vector<unsigned>{8, 16, 32, 64, 128}));
    EXPECT_EQ(Resolved(openCl("__attribute__((intel_reqd_sub_group_size(16))) " + body)).launch({}).subGroupSizes,
              std::vector<unsigned>{16});
}

TEST(Resolve, PlacesWindowsInOneStorage) {
    const ir::Launch launch = sample().launch({.buffers = {{text("pool"), text("100"), true}, {text("all"), text("2")}},
                                               .windows = {{text("idx"), text("pool"), text("40")},
                                                           {text("all"), text("pool"), text("8")},
                                                           {text("bytes"), text("all"), text("0")}}});
    const auto describe = [&](ir::ObjectId id) {
        const ir::Buffer& buffer = launch.buffers[id];
        return fmt::format(
            "{} {} -{}..{}", buffer.storage == ir::none ? "own" : sample().kernel.objects[buffer.storage].name,
            sample().show(buffer.start), sample().show(buffer.bytesBefore), sample().show(*buffer.bytes));
    };
    EXPECT_EQ(describe(2), "own 0 -40..60");
    EXPECT_EQ(describe(3), "idx -32 -0..24");
    EXPECT_EQ(describe(6), "idx -32 -0..24");
    EXPECT_HAS(sample().facts({.windows = {{text("idx"), text("byte"), text("0")}}}), "did you mean `bytes`?");
}

TEST(Resolve, SeesTheScopeOfAnInstantiation) {
    Source source = cuda(R"(
        namespace lib {
        constexpr int twice(int x) { return 2 * x; }
        template <class T> struct Pack { static constexpr int size = 16 / sizeof(T); };
        __constant__ int limits[4];
        template <class T, int N> __global__ void k(T* a, int n) { extern __shared__ T s[]; s[limits[n]] = *a; }
        })");
    source.kernel = specs::Text{"k<double, 8>"};
    const Resolved resolved(source);
    EXPECT_HAS(resolved.facts({.requirements = {text("N < n && n < twice(N) + Pack<T>::size + sizeof(T) + warpSize")}}),
               "(8 < n) (n < 58)");
    EXPECT_HAS(resolved.facts({.requirements = {text("limits[_] < int(N)")}}), "limits:32[(_ * 4)] < 8)");
    const ir::Launch launch = resolved.launch({.sharedBytes = text("blockDim.x * sizeof(T)")});
    EXPECT_EQ(resolved.show(*launch.buffers[resolved.kernel.dynamicShared].bytes), "(local0 * 8)");
}

} // namespace
} // namespace gridproof::frontend
