#include "tests/frontend/sources.h"

#include "frontend/toolkit.h"

namespace gridproof::frontend {
namespace {

/// Each kernel with "ok", its obstacle or its error.
std::string outcomes(const Source& source) {
    std::string text;
    const std::string error = errorOf([&] {
        const auto unit = compile(source);
        for (std::size_t i = 0; i < unit->kernels().size(); ++i) {
            const KernelInfo& kernel = unit->kernels()[i];
            const std::string outcome = kernel.obstacle.empty() ? errorOf([&] { unit->lower(i); }) : kernel.obstacle;
            text += fmt::format("{}: {}\n", kernel.name, outcome == "no error" ? "ok" : outcome);
        }
    });
    return text.empty() ? error : text;
}

bool isFullyModelled(const ir::Kernel& kernel) {
    return std::ranges::count(kernel.instructions, ir::Op::Unmodelled, &ir::Instruction::op) == 0;
}

TEST(Compile, TakesWhatVendorsTake) {
    for (const char* text : {
             "inline int f(int x) { return x + 1; } kernel void k(global int* a) { a[0] = f(1); }",
             "extern inline int f(int x) { return x; } kernel void k(global int* a) { a[0] = f(1); }",
             "int f(int); kernel void k(global int* a) { a[0] = f(1); } int f(int x) { return x; }",
             "kernel void k(global half* h, global double* d, int n) { h[n] = h[1] + (half)d[0]; }",
             "kernel void k(global int* a) { a[get_sub_group_id()] = sub_group_shuffle(a[0], 1); }",
             "kernel void k(global long* a, write_only image3d_t i) { atom_add(a, 1); write_imagei(i, 0, 0); }",
             "#pragma OPENCL EXTENSION cl_made_up : enable\n__attribute__((made_up(3))) kernel void k() {}",
             "#pragma OPENCL EXTENSION cl_qcom_extra_vector_types : enable\nkernel void k(float32 a) { a.sg = a.sv; }",
             "#if __OPENCL_VERSION__ == 120 && __IMAGE_SUPPORT__\nkernel void k() {}\n#endif",
             "\xEF\xBB\xBF// caf\xE9\r\nkernel void k() {\r\n}\r\n",
         }) {
        SCOPED_TRACE(text);
        Source source = openCl(text);
        source.build.other = {"-cl-mad-enable", "-cl-fast-relaxed-math", "-Werror", "-cl-nv-verbose"};
        EXPECT_TRUE(isFullyModelled(compile(source)->lower(0)));
    }
}

TEST(Compile, GivesACalledKernelItsBody) {
    const auto unit =
        compile(openCl("kernel void a(global int* p) { *p = 1; } kernel void b(global int* p) { a(p); }"));
    for (const std::size_t kernel : {1, 0, 1})
        EXPECT_EQ(std::ranges::count(unit->lower(kernel).instructions, ir::Op::Store, &ir::Instruction::op), 1);
}

TEST(Compile, KnowsEachVersion) {
    for (const std::string version : {"1.0", "1.1", "1.2", "2.0", "3.0"}) {
        Source source = openCl("kernel void k() {}");
        source.build.standard = "CL" + version;
        EXPECT_EQ(compile(source)->lower(0).scopesMustMatch, version >= "2.0");
    }
    Source source = openCl("kernel void k() {}");
    source.build.standard = "CL4.0";
    EXPECT_HAS(outcomes(source), "unknown version `CL4.0`");
}

TEST(Compile, RefusesBadInput) {
    std::string chain = "#define A0 x++;\n", nested = "x";
    for (int i = 1; i < 40; ++i) {
        chain += fmt::format("#define A{0} A{1} A{1}\n", i, i - 1);
        nested = fmt::format("TWICE({})", nested);
    }
    const std::pair<std::string, const char*> cases[] = {
        {"kernel void k() {\n  y = 1;\n}", "2:3: use of undeclared identifier 'y'"},
        {"\xEF\xBB\xBFkernel void k() { y; }", "1:19: "},
        {"#include \"absent.h\"\nkernel void k() {}", "1:10: 'absent.h' file not found"},
        {"void helper() {}", "no kernel found"},
        {"", "no kernel found"},
        {std::string("\177ELF\0\0\1", 7), "binary file"},
        {std::string("\xFF\xFEk\0e\0", 6), "UTF-16"},
        {std::string(17 << 20, ' '), "limit of 16 MiB"},
        {chain + "kernel void k(int x) { A39 }", "does a macro explode?"},
        {"#define TWICE(a) a a\nkernel void k() { " + nested + " }", "does a macro explode?"},
    };
    for (const auto& [text, expected] : cases)
        EXPECT_HAS(outcomes(openCl(text)), expected);
}

TEST(Signature, FlattensParameters) {
    const ir::Kernel kernel = compile(cuda(R"(
        struct Base { bool flag; };
        struct Params : Base { const float* weights; short tile[2]; union { int i; float f; }; };
        __global__ void k(Params p, int2 origin, void* raw, unsigned long long) {})"))
                                  ->lower(0);
    std::string text;
    for (const ir::Parameter& parameter : kernel.parameters)
        for (const ir::Parameter::Part& part : parameter.parts)
            text += part.scalar != ir::none ? fmt::format("{}@{}:{} ", kernel.scalars[part.scalar].name,
                                                          part.byteOffset, kernel.scalars[part.scalar].width)
                                            : fmt::format("{}@{}*{} ", kernel.objects[part.object].name,
                                                          part.byteOffset, kernel.objects[part.object].elementBytes);
    EXPECT_EQ(text, "p.flag@0:8 p.weights@8*4 p.tile[0]@16:16 p.tile[1]@18:16 p.i@20:32 origin.x@0:32 origin.y@4:32 "
                    "raw@0*1 argument_3@0:64 ");
    EXPECT_EQ(kernel.scalars[0].maximum, 1U);
}

TEST(Signature, KnowsSpacesAndImages) {
    const ir::Kernel kernel =
        compile(openCl("kernel void k(local float3* a, constant int* b, read_only image2d_array_t c, sampler_t s) {}"))
            ->lower(0);
    EXPECT_EQ(kernel.objects[2].space, ir::Space::Local);
    EXPECT_EQ(kernel.objects[2].elementBytes, 16U);
    EXPECT_EQ(kernel.objects[3].space, ir::Space::Constant);
    EXPECT_EQ(kernel.objects[4].imageDimensions, 3U);
    EXPECT_TRUE(kernel.parameters[3].parts.empty());
}

constexpr const char* templates = R"(
    namespace lib { template <class T, int N = 4> __global__ void scan(T* a) { static_assert(N > 0); a[N] = 0; } }
    template <class T> __global__ void unused(T* a) {}
    __global__ void twice(int*) {}
    __global__ void twice(float*) {}
    void host() { lib::scan<float, 256><<<1, 1>>>(nullptr); })";

TEST(Cuda, ListsInstantiationsAndOverloads) {
    EXPECT_EQ(outcomes(cuda(templates)),
              "lib::scan<float, 256>: ok\n"
              "unused: nothing instantiates this template; name an instantiation with --kernel 'unused<...>'\n"
              "twice: ok\ntwice: ok\n");
}

TEST(Cuda, SelectsOrMakesAnInstantiation) {
    const std::pair<const char*, const char*> cases[] = {
        {"scan", "lib::scan<float, 256>: ok\n"},
        {"lib::scan<float,256>", "lib::scan<float, 256>: ok\n"},
        {"scan<unsigned, 1 << 3>", "lib::scan<unsigned int, 8>: ok\n"},
        {"scan<int>", "lib::scan<int, 4>: ok\n"},
        {"scan<int, 0>", "static assertion failed"},
        {"scan<3>", "does not fit the template at line 2"},
        {"scna", "no kernel named `scna`"},
        {"twise", "did you mean `twice`?"},
    };
    for (const auto& [name, expected] : cases) {
        Source source = cuda(templates);
        source.kernel = specs::Text{name};
        EXPECT_HAS(outcomes(source), expected);
    }
}

TEST(Cuda, ErrorsBlockOnlyWhatTheyCanAffect) {
    const std::pair<const char*, const char*> cases[] = {
        {"#include <absent.h>\nhandle_t handle;\nvoid host() { use(handle); }\n__global__ void k(int handle) {}",
         "k: ok\n"},
        {"__global__ void a() { bad(); }\n__global__ void b() {}",
         "a: 1:23: use of undeclared identifier 'bad'\nb: ok\n"},
        {"__device__ void f() { bad(); }\n__global__ void k() { f(); }", "k: 1:23: "},
        {"typedef absent real;\nstruct Pair { real a; };\n__global__ void k(Pair* p) { p[1].a = 0; }", "k: 1:9: "},
        {"enum { N = ABSENT };\n__global__ void k(int* p) { p[N] = 0; }", "k: 1:12: "},
        {"__device__ void f(long) {}\n__device__ void f(absent*) {}\n__global__ void k() { f(0L); }", "k: 2:19: "},
        {"#error wrong build\n__global__ void k() {}", "1:2: wrong build"},
        {"__global__ void a() {}\n__global__ void (int* p) {}", "the kernel at line 2 cannot be read"},
        {"template <class T> __global__ void k(T p) { *p = 1; }\nvoid h() { k<<<1, 1>>>((int*)0); k<<<1, 1>>>(1); }",
         "k<int *>: ok\nk<int>: 1:45: "},
        {"template <class T> __global__ void k(T p) {}\nvoid h() { k<<<1, 1>>>(1);\nk<<<1, 1>>>(absent); }",
         "k: the host code that uses this template at line 3 does not compile"},
        {"__global__ void a() {}\n__global__ void b() { a<<<1, 1>>>(); }", "a: ok\nb: it launches a kernel at line 2"},
        {"__global__ void k() { __device__ __shared__ int s[4]; s[0] = 1; }", "k: ok\n"},
    };
    for (const auto& [text, expected] : cases)
        EXPECT_HAS(outcomes(cuda(text)), expected);
}

TEST(Cuda, EmitsWhatTheSourceDoesNotName) {
    const ir::Kernel kernel = compile(cuda(R"(
        #include <stdint.h>
        struct Base { uint32_t* p; __device__ ~Base(); };
        __device__ Base::~Base() { *p = 1; }
        struct Derived : Base {};
        __global__ void k(uint32_t* p) { Derived d; d.p = p; })"))
                                  ->lower(0);
    EXPECT_TRUE(isFullyModelled(kernel));
}

TEST(Cuda, ListsAMissingHeaderAsAnAssumption) {
    const auto unit = compile(cuda("#include \"config.h\"\n__global__ void k() {}"));
    EXPECT_HAS(unit->resolve(0, unit->lower(0), {}).facts.back().text, "config.h, which was not found");
}

TEST(Cuda, ReadsACompilationDatabase) {
    const Folder folder;
    folder.write("include/size.h", "#define SIZE 3");
    folder.write("build/includes.rsp", "-I\"../include\" -DB=2");
    const std::string file = folder.write("k.cu", R"(
        #include <size.h>
        __global__ void k() { static_assert(A + B + C + SIZE == 10 && __CUDA_ARCH__ == 860 && __cplusplus > 201703); })");
    folder.write("build/compile_commands.json",
                 R"([{"directory": ")" + folder.path +
                     R"(/build", "file": "../k.cu", "command":
                     "nvcc -forward-unknown-to-host-compiler -DA=1,C=4 --options-file includes.rsp -std=c++20 )"
                     R"(--generate-code=arch=compute_86,code=[sm_86] -Xcompiler=-fPIC -x cu -c ../k.cu -o k.o"}])");
    Source source{.path = file, .language = Language::Cuda, .build = {.compileCommands = folder.path + "/build"}};
    const auto unit = compile(source);
    EXPECT_EQ(unit->files().front(), file);
    EXPECT_EQ(unit->files().back(), folder.path + "/build/includes.rsp");

    EXPECT_EQ(outcomes(source), "k: ok\n");
    source.path = folder.write("other.cu", "");
    EXPECT_HAS(outcomes(source), "no command compiles");
}

TEST(Cuda, UsesTheToolkitThroughItsCache) {
    if (findToolkit({}).empty())
        GTEST_SKIP() << "no CUDA toolkit is installed";
    const Folder cache;
    Source source =
        cuda("#include <cuda/std/array>\n__global__ void k(int* p) { cuda::std::array<int, 2> a{}; *p = a[1]; }");
    source.cacheFolder = cache.path;
    EXPECT_EQ(outcomes(source), "k: ok\n");
    const std::filesystem::path header = std::filesystem::directory_iterator(cache.path)->path();
    EXPECT_GT(std::filesystem::file_size(header), 0U);
    EXPECT_EQ(outcomes(source), "k: ok\n");
    std::filesystem::resize_file(header, 1000);
    EXPECT_EQ(outcomes(source), "k: ok\n");
}

TEST(Outline, HasEveryKernelAndWhatIsSkipped) {
    Source source = openCl("kernel void a() {\n}\n#if 0\nx\n#endif\nkernel void b() {}");
    source.kernel = specs::Text{"b"};
    const Outline outline = compile(source)->outline();
    ASSERT_EQ(outline.kernels.size(), 2U);
    EXPECT_EQ(outline.kernels[0].last, 2U);
    ASSERT_EQ(outline.skipped.size(), 1U);
    EXPECT_EQ(std::pair(outline.skipped[0].first, outline.skipped[0].last), std::pair(3U, 5U));
}

TEST(Fingerprint, FollowsWhatIsIncluded) {
    const Folder folder;
    folder.write("used.h", "#define N 1");
    Source source{.path = folder.write("k.cl", "#include \"used.h\"\n#if N > 5\n#include \"unused.h\"\n#endif")};
    const std::string first = fingerprint(source);
    folder.write("unused.h", "#define M 1");
    EXPECT_EQ(fingerprint(source), first);
    folder.write("used.h", "#define N 2");
    const std::string second = fingerprint(source);
    EXPECT_NE(second, first);
    source.build.defines = {"X"};
    EXPECT_NE(fingerprint(source), second);
}

} // namespace
} // namespace gridproof::frontend
