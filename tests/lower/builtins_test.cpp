// Builtins on constants fold to a constant, which is compared with the value that the specification gives.
#include "tests/lower/lowered.h"

#include <gtest/gtest.h>

#include <span>

namespace gridproof::tests {
namespace {

constexpr std::int64_t undefined = 0x0bad0bad0bad;

struct Row {
    const char* expression;
    std::int64_t value;
};

void expectValues(std::span<const Row> rows, const std::string& head, Dialect dialect) {
    std::string source = head + " {\n";
    for (const Row& row : rows)
        source += std::string("*out = (long)(") + row.expression + ");\n";
    const ir::Kernel kernel = lowered(source + "}", dialect);
    const std::vector<ir::Instruction> stores = instructionsOf(kernel, ir::Op::Store);
    ASSERT_EQ(stores.size(), rows.size()) << ir::toString(kernel);
    for (std::size_t index = 0; index < rows.size(); ++index) {
        const ir::Instruction& stored = kernel[stores[index].operands[1]];
        const std::int64_t value =
            stored.op == ir::Op::Constant ? static_cast<std::int64_t>(stored.immediate) : undefined;
        EXPECT_EQ(value, rows[index].value) << rows[index].expression;
    }
}

TEST(Builtins, OpenClIntegers) {
    constexpr Row rows[]{
        {"abs(INT_MIN)", 0x80000000},
        {"abs(7U)", 7},
        {"abs_diff(INT_MIN, INT_MAX)", 0xffffffff},
        {"abs_diff(3U, ~0U)", 0xfffffffc},
        {"add_sat((char)100, (char)100)", 127},
        {"add_sat((char)-100, (char)-100)", -128},
        {"add_sat(-5, 7)", 2},
        {"add_sat(~0U - 1, 5U)", 0xffffffff},
        {"sub_sat(3U, 5U)", 0},
        {"sub_sat(INT_MIN, 1)", INT32_MIN},
        {"sub_sat(0, INT_MIN)", INT32_MAX},
        {"sub_sat(-1, INT_MIN)", INT32_MAX},
        {"sub_sat(4, 9)", -5},
        {"mad_sat(LONG_MAX, 2L, LONG_MIN)", INT64_MAX - 1},
        {"mad_sat(INT_MIN, 2, 5)", INT32_MIN},
        {"mad_sat(-3, 4, 5)", -7},
        {"mad_sat((uchar)16, (uchar)15, (uchar)16)", 255},
        {"hadd(INT_MAX, INT_MAX)", INT32_MAX},
        {"hadd(-1, -2)", -2},
        {"rhadd(-1, -2)", -1},
        {"rhadd(LONG_MAX, LONG_MAX - 1)", INT64_MAX},
        {"clamp(-4, 0, 9)", 0},
        {"clamp(~0U, 0U, 9U)", 9},
        {"min(-1, 1)", -1},
        {"min(~0U, 1U)", 1},
        {"max((int2)(1, 8), 4).y", 8},
        {"max((uchar2)(200), (uchar2)(3)).x", 200},
        {"clz((ushort)1)", 15},
        {"clz(0)", 32},
        {"ctz(0)", 32},
        {"ctz(40)", 3},
        {"popcount((char)-1)", 8},
        {"mul_hi(-1, 5)", -1},
        {"mul_hi(~0U, 5U)", 4},
        {"mad_hi(1 << 30, 8, 1)", 3},
        {"mul24(-(1 << 23), 2)", -(1 << 24)},
        {"mul24(1 << 23, 2)", undefined},
        {"mul24(1U << 23, 2U)", 1 << 24},
        {"mad24(1U << 24, 1U, 0U)", undefined},
        {"mad24(3, 4, 5)", 17},
        {"rotate(0x80000001U, 33U)", 3},
        {"rotate(5, 0)", 5},
        {"rotate((uchar)1, (uchar)255)", 128},
        {"upsample((char)-1, (uchar)2)", -254},
        {"select(1, 2, 1)", 2},
        {"select((int2)1, (int2)2, (int2)(1, -1)).x", 1},
        {"bitselect(0xf0, 0x0f, 0x3c)", 0xcc},
        {"any((int2)(1, 0))", 0},
        {"all((int2)(-1, -9))", 1},
        {"shuffle((int4)(5, 6, 7, 8), (uint2)(6, 0)).x", 7},
        {"shuffle2((int2)(5, 6), (int2)(7, 8), (uint2)(3, 0)).x", 8},
        {"as_uchar4(0x04030201).z", 3},
        {"as_long((int2)(1, 2))", 0x200000001},
        {"get_global_id(3)", 0},
        {"get_local_size(7)", 1},
        {"1 << (33 + get_group_id(4))", 2},
        {"0 / get_global_offset(3)", undefined},
    };
    expectValues(rows, "kernel void k(global long* out)", Dialect::OpenCl);
}

TEST(Builtins, OpenClFloatsAndConversions) {
    constexpr Row rows[]{
        {"convert_uchar_sat(-3)", 0},
        {"convert_uchar_sat(300)", 255},
        {"convert_char_sat(200U)", 127},
        {"convert_char_sat(-300)", -128},
        {"convert_int_sat(~0U)", INT32_MAX},
        {"convert_ulong_sat(-1)", 0},
        {"convert_long_sat(~0U)", 0xffffffff},
        {"convert_uchar(300)", 44},
        {"convert_long((char)-2)", -2},
        {"convert_int(-2.7f)", -2},
        {"convert_int_rte(2.5f)", 2},
        {"convert_int_rtp(2.1f)", 3},
        {"convert_int2_rtn((float2)(-2.1f)).y", -3},
        {"convert_int_sat(1e20f)", INT32_MAX},
        {"convert_int_sat(NAN)", 0},
        {"convert_int(1e20f)", undefined},
        {"convert_float(~0U)", 1LL << 32},
        {"convert_float_rtp(16777217)", 16777218},
        {"convert_float_rtn(-16777217)", -16777218},
        {"convert_float_rtz(16777219U)", 16777218},
        {"convert_float_rtp(-16777219)", -16777218},
        {"convert_float_rtz(ULONG_MAX) < 0x1p64f", 1},
        {"convert_float_rtn(LONG_MIN)", INT64_MIN},
        {"as_int(convert_float_rtp(1e-60))", 1},
        {"convert_float_rtz(1e60) == FLT_MAX", 1},
        {"({ int e; frexp(8.0f, &e); e; })", 4},
        {"({ int e; frexp(-0x1p-149f, &e); e; })", -148},
        {"({ int e; frexp(0.25, &e); e; })", -1},
        {"({ int e; frexp(0.0f, &e); e; })", 0},
        {"clamp(9.5f, 0.0f, 4.0f)", 4},
        {"mix(2.0f, 10.0f, 0.25f)", 4},
        {"mad(2.0f, 3.0f, 1.0f)", 7},
        {"round(-2.5f)", -3},
        {"fmax(NAN, 3.0f)", 3},
        {"fma(4097.0f, 4097.0f, -16785408.0f)", 1},
        {"step(1.0f, 1.0f)", 1},
        {"sign(-0.1f)", -1},
        {"copysign(3.0f, -0.0f)", -3},
        {"dot((float2)(1, 2), (float2)(3, 4))", 11},
        {"cross((float4)(1, 2, 3, 9), (float4)(4, 5, 6, 9)).y", 6},
        {"smoothstep(0.0f, 2.0f, 1.0f) * 8", 4},
        {"isnan(NAN)", 1},
        {"isnan((float2)(NAN)).x", -1},
        {"isinf(-INFINITY)", 1},
        {"isinf(1.0f)", 0},
        {"isfinite(NAN)", 0},
        {"isnormal(1e-40f)", 0},
        {"isnormal(-1.0)", 1},
        {"isnotequal(NAN, NAN)", 1},
        {"isgreater(2.0f, 1.0f)", 1},
        {"signbit(-0.0f)", 1},
        {"fabs(NAN) != 1.0f", 1},
        {"fabs(NAN) >= 1.0f", 0},
        {"fabs(2.0f) > 1.0f", 1},
    };
    expectValues(rows, "kernel void k(global long* out)", Dialect::OpenCl);
}

TEST(Builtins, Cuda) {
    constexpr Row rows[]{
        {"__mul24(0x1000003, 2)", 6},
        {"__mul24(0x800000, 2)", -(1 << 24)},
        {"__umul24(0x800000, 2)", 1 << 24},
        {"__umulhi(~0U, 5)", 4},
        {"__mulhi(-1, 5)", -1},
        {"__ffs(0)", 0},
        {"__ffs(8)", 4},
        {"__clzll(1)", 63},
        {"__popc(0xff)", 8},
        {"__brev(1)", 0x80000000},
        {"__sad(-2, 3, 1)", 6},
        {"__hadd(1, 4)", 2},
        {"__byte_perm(0x33221100, 0x77665544, 0x7250)", 0x77225500},
        {"__funnelshift_l(0x80000000, 1, 33)", 3},
        {"__funnelshift_r(2, 1, 0)", 2},
        {"__funnelshift_rc(2, 1, 40)", 1},
        {"__dp4a(0xff01, 0x0203, 10)", 11},
        {"min(-1, 1U)", 1},
        {"max(-1, 1)", 1},
        {"max(1, 2.5f) * 2", 5},
        {"abs(-3)", 3},
        {"std::min(4, abs(-3))", 3},
        {"__float2int_rd(-0.5f)", -1},
        {"__float2uint_rn(-7.0f)", 0},
        {"__float2int_rz(1e20f)", INT32_MAX},
        {"__float_as_int(1.0f)", 0x3f800000},
        {"__double2hiint(1.0)", 0x3ff00000},
        {"floorf(2.9f)", 2},
        {"fmin(2.0f, 1.0f)", 1},
        {"lround(2.5)", 3},
        {"__saturatef(7.0f)", 1},
        {"isnan(NAN)", 1},
        {"__builtin_bswap32(abs(0x01020304))", 0x04030201},
        {"__half_as_ushort(__float2half(1.0f))", 0x3c00},
        {"__half2float(__half(3) * __half(0.5f)) * 2", 3},
        {"__high2float(__hadd2(__floats2half2_rn(1, 2), __float2half2_rn(3)))", 5},
        {"__bfloat16_as_ushort(__float2bfloat16(1.0f))", 0x3f80},
        {"float(__nv_bfloat16(257.0f))", 256},
        {"float(__half(__nv_bfloat16(2)))", 2},
        {"alignof(float4) + alignof(float3) + alignof(short4) + alignof(double4)", 16 + 4 + 8 + 16},
    };
    expectValues(rows, "#include <algorithm>\n#include <cuda_bf16.h>\n__global__ void k(long* out)", Dialect::Cuda);
}

TEST(Builtins, VectorArithmeticOfTheGpuVerifyDialect) {
    constexpr Row rows[]{
        {"(make_float3(1, 2, 3) * 2 + make_float3(1.0f)).z", 7},
        {"dot(make_float2(1, 2), make_float2(3, 4))", 11},
        {"make_float4(make_float3(5.0f)).w", 0},
        {"clamp(make_int2(-1, 9), 0, 4).y", 4},
        {"__is_pow2(abs(48))", 0},
    };
    expectValues(rows, "__global__ void k(long* out)", Dialect::GpuVerifyCuda);
}

} // namespace
} // namespace gridproof::tests
