// What a kernel touches and where it meets, one construct a row.
#include "tests/lower/lowered.h"

#include <gtest/gtest.h>

namespace gridproof::tests {
namespace {

struct Row {
    const char* name;
    const char* body;
    const char* effects;
    const char* before = "";
};

std::ostream& operator<<(std::ostream& stream, const Row& row) { return stream << row.name; }

constexpr Row openClRows[]{
    {"DeadLoad", "int x = p[3];", "read p+12:4"},
    {"ConstantTableOverrun", "p[0] = table[2];", "read table+8:4, write p+0:4", "constant int table[2] = {1, 2};"},
    {"PrivateOverrun", "int a[2]; a[2] = 1;", "write a+8:4"},
    {"PromotedArray", "int a[2] = {n, 3}; p[a[1]] = 0;", "write p+12:4"},
    {"VaryingIndexStaysChecked", "int a[2] = {n, 3}; p[0] = a[n];", "read a+?:4, write p+0:4"},
    {"PromotedUnion", "union { int i; uchar c[4]; } u; u.i = 0x0200; p[u.c[1]] = 0;", "write p+8:4"},
    {"StructCopy", "S s = ((global S*)p)[1]; S t = s; t.a = 5; ((global S*)q)[t.a] = t;", "read p+8:8, write q+40:8",
     "typedef struct { int a, b; } S;"},
    {"ArrayDeclaredInLoop", "while (n--) { int a[99]; a[n] = 1; }", "forget a, write a+?:4"},
    {"RepeatedName", "{ int a[99]; a[n] = 1; } { int a[99]; a[n] = 1; } int a2[99]; a2[n] = 1;",
     "write a+?:4, write a+?:4, write a2+?:4"},
    {"LocalArray", "local int tile[4][4]; tile[1][2] = 0;", "write tile+24:4"},
    {"PointerInStruct", "struct { global int* at; } s = {q + 1}; s.at[1] = 0;", "write q+8:4"},
    {"PointersFilledInLoop", "global int* rows[4]; for (int i = 0; i < 4; i++) rows[i] = q + i; *rows[n] = 0;",
     "write rows+?:8, read rows+?:8, write q+?:4"},
    {"PointerThroughInteger", "*(global int*)(((size_t)p + 15) & ~15UL) = 0; *(global int*)((size_t)q + 8) = 0;",
     "write p+?:4, write q+8:4"},
    {"TwoPointersThroughInteger", "*(global int*)((size_t)p ^ (size_t)q) = 0;", "write lost+?:4"},
    {"PointerFromMemory", "**(global int* global*)p = 0;", "read p+0:8, write lost+?:4"},
    {"PointerDifference", "q[(p + 5) - (p + 2)] = p + 1 < p + 2;", "write q+12:4"},
    {"NullPointer", "global int* none = 0; none[1] = 0;", "write null+4:4"},
    {"ComponentStore", "((global int4*)p)[1].y = 1;", "write p+16:16"},
    {"ThreeLanes", "vstore3(((global int3*)p)[1], 1, q);", "read p+16:16, write q+12:12"},
    {"Halves", "vstorea_half3(vload_half3(1, (global half*)p), 1, (global half*)q);", "read p+6:6, write q+8:6"},
    {"ResultThroughPointer", "frexp((float3)(n), (global int3*)p); float c; sincos(1.0f, &c);", "write p+0:16"},
    {"Atomics", "atomic_inc(p); atom_add((global long*)q + 1, 2L);", "atomic p+0:4, atomic q+8:8"},
    {"CompareExchange", "atomic_compare_exchange_strong((global atomic_int*)p, q, 1);",
     "read q+0:4, atomic p+0:4, write q+0:4"},
    {"AsyncCopies",
     "local int4 t[8]; event_t e[2] = {async_work_group_copy(t, (global int4*)p, 8, 0), "
     "async_work_group_strided_copy((global int4*)q, t, 4, 3, 0)}; wait_group_events(2, e);",
     "async_work_group_copy, copy t/16 p/16 event 1, async_work_group_strided_copy, copy q/48 t/16 event 2, "
     "wait_group_events, wait 1, wait 2"},
    {"Samplers",
     "read_imagef(image, safe, (int2)(1, 2)); read_imagef(image, raw, (float2)(3.5f, -0.5f)); read_imagei(image, "
     "(int2)(5, 6));",
     "read image@3,4294967295,0, read image@5,6,0",
     "constant sampler_t safe = CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST, raw = CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;"},
    {"ShuffleOfAll", "if (n && get_sub_group_id() == 1) sub_group_shuffle_xor(n, 1);", "sub_group_shuffle_xor"},
    {"ShuffleOfSome", "if (get_local_id(0) < 3) sub_group_shuffle(n, 1); sub_group_reduce_add(n);",
     "sub_group_reduce_add"},
    {"IntelSubGroups",
     "intel_sub_group_shuffle((float2)(n), 1); intel_sub_group_block_write2((global uint*)q, "
     "(uint2)(intel_sub_group_block_read((global uint*)p)));",
     "intel_sub_group_shuffle, intel_sub_group_block_read_uint, read p+?:4, intel_sub_group_block_write_uint2, write "
     "q+?:4, write q+?:4"},
    {"SwitchFallsThrough", "switch (abs(2)) { case 1: p[1] = 0; case 2: p[2] = 0; default: p[3] = 0; }",
     "write p+8:4, write p+12:4"},
    {"LoopWithTwoEntries", "if (n) goto inside; while (n < 9) { n++; inside: n += p[0]; }", "read p+0:4"},
    {"Recursion", "f(n);", "a recursive call to `f`", "int f(int n) { return n ? f(n - 1) : 0; }"},
    {"NoBody", "f(n); p[0] = g(n);", "a call to `f`, which has no body, write p+0:4",
     "void f(int); __attribute__((const)) int g(int);"},
    {"UsersOwnOverload", "min(p);", "a call to `min`, which is not modelled",
     "__attribute__((overloadable)) int min(global int*);"},
};

constexpr Row cudaRows[]{
    {"Lambda", "int i = 2; auto put = [&](int j) { q[i + j] = 0; }; auto outer = [&] { put(1); }; outer();",
     "write q+12:4"},
    {"StructArgument", "span.data[1] = 0;", "write span.data+4:4"},
    {"ChosenReference", "const int a = n, b = 4; p[0] = larger(a, b);", "write p+0:4",
     "__device__ const int& larger(const int& a, const int& b) { return a < b ? b : a; }"},
    {"PointerBesideAnArray",
     "struct { int* out; int top, items[99]; } s; s.out = q; s.top = 2; s.items[n] = 0; auto t = s; t.out[t.top] = 0;",
     "write s+0:8, write s+8:4, write lost+0:?, write s+?:4, read s+0:408, write q+8:4"},
    {"MathInHostDeviceFunction", "p[0] = root(n);", "write p+0:4",
     "#include <math.h>\n__host__ __device__ float root(float x) { return sqrtf(x) + pow(x, 2); }"},
    {"BreakPastDestructor", "while (n--) { Guard guard{q}; if (n == 1) break; if (n == 2) continue; }", "write q+0:4",
     "struct Guard { int* p; __device__ ~Guard() { *p = 0; } };"},
    {"VectorMember", "((float4*)p)[1].y = 1; ((float3*)q)[1] = {};", "write p+20:4, write q+12:12"},
    {"DynamicSharedHasOneObject", "extern __shared__ int a[]; extern __shared__ char b[]; a[1] = b[1];",
     "read b+1:1, write b+4:4"},
    {"CachedAccesses", "__stcs((int2*)q, __ldg((const int2*)p + 1));", "read p+8:8, write q+0:8"},
    {"Library", "memcpy(q, p + 1, n); memset(p, 0, 12); printf(\"%s %d\", \"a\", p[0]);",
     "read p+4:?, write q+0:?, write p+0:12, read p+0:4"},
    {"PrintedBuffer", "printf(\"%-4s\", (char*)p);",
     "a call to `vprintf`, which prints a string that is not a literal"},
    {"FailedAssertExits", "assert(abs(0)); p[0] = 0;", "", "#include <assert.h>"},
    {"KnownFunctionPointer", "apply(put, q);", "write q+0:4",
     "__device__ void put(int* p) { *p = 0; } __device__ void apply(void (*f)(int*), int* p) { f(p); }"},
    {"ChosenFunctionPointer", "void (*f)(int*) = n ? first : second; f(q);",
     "write q+0:4, write q+4:4, a call through a function pointer",
     "__device__ void first(int* p) { p[0] = 0; } __device__ void second(int* p) { p[1] = 0; }"},
    {"UnknownFunctionPointer", "((void (*)())p)();", "a call through a function pointer"},
    {"Warps",
     "__syncwarp(); __shfl_xor_sync(~0U, 1.0, 1); __syncthreads_count(n); __threadfence(); atomicAdd_block(p, 1);",
     "__syncwarp, __shfl_xor_sync, __syncthreads_count, fence, atomic p+0:4"},
    {"CooperativeGroups",
     "auto tile = tiled_partition<8>(this_thread_block()); tile.sync(); reduce(tile, n, plus<int>()); "
     "inclusive_scan(tile, n); "
     "reduce(tiled_partition<2>(tile), n, [](int a, int b) { return a * b; }); thread_group all = this_thread_block(); "
     "all.sync(); this_grid().sync();",
     "tile.sync, tile.reduce_add, tile.inclusive_scan, tile.shfl_xor, __syncthreads, grid.sync",
     "#include <cooperative_groups/reduce.h>\n#include <cooperative_groups/scan.h>\nusing namespace "
     "cooperative_groups;"},
    {"HalfAtomic", "atomicAdd((__half2*)p, __half2());", "atomic p+0:2, atomic p+2:2", "#include <cuda_fp16.h>"},
    {"Surface", "surf2Dwrite(tex2D<float2>(handle, 1.0f, 2.0f), handle, 16, 3);", "write handle@2,3,0"},
    {"RandomState", "curand_uniform((curandState*)p + 1);", "read p+48:48, write p+48:48",
     "#include <curand_kernel.h>"},
    {"PtxOnRegisters",
     R"(int x; asm("{ .reg .pred t; setp.ne.u32 t, %1, 0;\n @t add.s32 %0, %1, 1; }" : "=r"(x) : "r"(n)); p[x] = 0;)",
     "write p+?:4"},
    {"PtxLoadAndStore",
     R"(int x, y; asm("ld.global.nc.v2.u32 {%0, %1}, [%2+8];" : "=r"(x), "=r"(y) : "l"(p)); asm("st.global.cs.u16 [%0], %1; bar.sync 0;" :: "l"((size_t)q), "h"((short)x));)",
     "read p+8:8, write q+0:2, bar.sync"},
    {"PtxMove", R"(int x = 3; asm("" : "+r"(x)); asm("mov.u32 %0, %1;" : "=r"(n) : "r"(x)); p[n] = 0;)",
     "write p+12:4"},
    {"OtherPtx", R"(asm("red.global.add.u32 [%0], 1;" :: "l"(p));)", "the PTX instruction `red.global.add.u32`"},
};

constexpr Row gpuVerifyRows[]{
    {"Annotations",
     "__requires(n > 0); __assume(n < 9); helper(n); for (; __invariant(__no_write(p)), n < 4; n++) __assert(n != 7);",
     "requires n > 0, assume n < 9, assert m > 1, assert n != 7", "void helper(int m) { __requires(m > 1); }"},
    {"NoBody", "int a[99]; a[n] = 0; g(p, a);",
     "write a+?:4, forget a, assume `g`, which has no body, touches no shared memory and has no barrier",
     "void g(global int*, int*);"},
};

class Effects : public testing::TestWithParam<std::tuple<Dialect, Row>> {};

TEST_P(Effects, AreThoseOfTheSource) {
    const auto& [dialect, row] = GetParam();
    const char* head = dialect == Dialect::Cuda
                           ? "struct Span { int count, *data; };\n__global__ void k(int* p, int* q, int n, Span span, "
                             "cudaSurfaceObject_t handle)"
                           : "kernel void k(global int* p, global int* q, int n, read_only image2d_t image)";
    EXPECT_EQ(effectsOf(lowered(std::string(row.before) + "\n" + head + " { " + row.body + " }", dialect)),
              row.effects);
}

std::string nameOf(const testing::TestParamInfo<Effects::ParamType>& info) { return std::get<Row>(info.param).name; }

INSTANTIATE_TEST_SUITE_P(OpenCl, Effects,
                         testing::Combine(testing::Values(Dialect::OpenCl), testing::ValuesIn(openClRows)), nameOf);
INSTANTIATE_TEST_SUITE_P(Cuda, Effects, testing::Combine(testing::Values(Dialect::Cuda), testing::ValuesIn(cudaRows)),
                         nameOf);
INSTANTIATE_TEST_SUITE_P(GpuVerify, Effects,
                         testing::Combine(testing::Values(Dialect::GpuVerifyOpenCl), testing::ValuesIn(gpuVerifyRows)),
                         nameOf);

} // namespace
} // namespace gridproof::tests
