#include "tests/frontend/sources.h"

#include <span>

namespace gridproof::frontend {
namespace {

/// The launches of `k`, one a line, each checked to resolve.
std::string launches(const std::string& host) {
    const auto unit = compile(cuda("#include <assert.h>\n#include <stdio.h>\n#include <stdlib.h>\n"
                                   "__global__ void k(int* a, int* b, int n) {}\nint input(); void change(int*);\n" +
                                   host));
    const ir::Kernel kernel = unit->lower(0);
    std::string all;
    for (const specs::LaunchSpec& spec : unit->hostLaunches(0)) {
        EXPECT_EQ(errorOf([&] { unit->resolve(0, kernel, spec); }), "no error");
        const auto add = [&](const char* clause, const std::vector<specs::Text>& texts) {
            for (const specs::Text& text : texts)
                all += fmt::format("{}({}) ", clause, text.text);
        };
        add("grid", spec.groups);
        add("block", spec.local);
        for (const specs::BufferSize& buffer : spec.buffers)
            all += fmt::format("{}({}, {}) ", buffer.inBytes ? "bytes" : "buffer", buffer.name.text, buffer.size.text);
        for (const specs::Window& window : spec.windows)
            all += fmt::format("window({}, {}, {}) ", window.name.text, window.storage.text, window.byteOffset.text);
        for (const specs::Binding& binding : spec.arguments)
            if (binding.value.text != "nullptr")
                all += fmt::format("{}={} ", binding.name.text, binding.value.text);
        add("requires", spec.requirements);
        add("unknown", spec.underived);
        all += "\n";
    }
    return all;
}

std::string inMain(const std::string& body) { return launches("int main(int argc, char** argv) {" + body + "}"); }

TEST(Host, FollowsSizesThroughALauncher) {
    EXPECT_EQ(launches(R"(
        #define CHECK(call) do { if ((call) != cudaSuccess) { puts("failed"); exit(1); } } while (0)
        static void run(int* in, int* out, int count, int block) { k<<<(count + block - 1) / block, block>>>(in, out, count); }
        int main(int argc, char** argv) {
            int count = argc > 1 ? atoi(argv[1]) : 1024, *x, *y;
            if (count < 1) return 1;
            assert(count <= 4096);
            CHECK(cudaMalloc((void**)&x, count * sizeof(int)));
            CHECK(cudaMalloc(&y, 100));
            run(x, y, count, 64);
        })"),
              "grid((n + 63) / 64) block(64) buffer(a, n) buffer(b, 25) requires(n >= 1) requires(n <= 4096) "
              "unknown(the value of `n`) \n");
}

TEST(Host, PositionsFactsAtTheirLines) {
    const auto unit = compile(cuda("__global__ void k(int* a, int n) {}\nvoid f(int n) {\nif (n > 9) return;\nint* "
                                   "p;\ncudaMalloc(&p, 8);\nk<<<1, 2>>>(p, n);\n}"));
    const specs::LaunchSpec spec = unit->hostLaunches(0).at(0);
    EXPECT_EQ(spec.requirements.at(0).position.line, 3U);
    EXPECT_EQ(spec.buffers.at(0).size.position.line, 5U);
    EXPECT_EQ(spec.alignments.at(0).value.text, "256");
    EXPECT_EQ(spec.origin.line, 6U);
}

TEST(Host, Derives) {
    const std::pair<const char*, const char*> cases[] = {
        {"dim3 grid(2, 3); grid.z = 4; k<<<grid, dim3{8}>>>(0, 0, 1);", "grid(2) grid(3) grid(4) block(8) n=1"},
        {"int* p; cudaMalloc(&p, 64); k<<<1, 1>>>(p, p, 0);", "buffer(a, 16) window(b, a, 0)"},
        {"int* p; cudaMalloc(&p, 64); k<<<1, 1>>>(p + 3, 0, 0);",
         "bytes(p_allocation, 64) window(a, p_allocation, 12)"},
        {"int* p; cudaMalloc(&p, 8); cudaMemset(p, 0, 8); k<<<1, 1>>>(p, 0, 0); k<<<2, 1>>>(p, 0, 0);",
         "n=0 requires(a[_] == 0) \ngrid(2) block(1) buffer(a, 2) n=0 \n"},
        {"int *p, zero = 0; cudaMalloc(&p, 4); cudaMemcpy(p, &zero, 4, cudaMemcpyHostToDevice); k<<<1, 1>>>(p, 0, 0);",
         "requires(a[_] == 0)"},
        {"struct { int rows; } c; c.rows = input(); k<<<1, 1>>>(0, 0, c.rows / 2);", "n=rows / 2"},
        {"int sizes[] = {32, 64}; for (int s : sizes) k<<<1, s>>>(0, 0, 0);", "block(32) n=0 \ngrid(1) block(64) n=0"},
        {"for (int i = 0; i < 9000; i += 3) k<<<1, 1>>>(0, 0, i);",
         "requires(n >= 0) requires(n % 3 == 0) requires(n < 9000)"},
        {"int m = input(); if (m > 99) return 1; for (int s = 1; s < m; s *= 2) k<<<1, 1>>>(0, 0, s);",
         "requires(n == 1 << round)"},
        {"int *p, *q; cudaMalloc(&p, 4); cudaMalloc(&q, 8);"
         "for (int i = 0; i < argc; ++i) { k<<<1, 1>>>(p, q, 0); int* t = p; p = q; q = t; }",
         "buffer(a, 1) buffer(b, 2) n=0 \ngrid(1) block(1) buffer(b, 1) buffer(a, 2)"},
        {"int n = input(); if (n < 1) return 1; k<<<ceil(n / 256.0), 256>>>(0, 0, n);", "grid((n + 255) / 256)"},
        {"int n = 1; auto set = [&](int to) { n = to; }; set(5); k<<<1, 1>>>(0, 0, n);", "n=5"},
        {"struct S { int n; S(int m) : n(m) {} void run() { k<<<n, 1>>>(0, 0, 0); } }; S s(7); s.run();", "grid(7)"},
        {"int n = 2; switch (n) { case 1: n = 5; case 2: ++n; case 3: ++n; break; default: n = 0; } k<<<n, 1>>>(0, 0, "
         "0);",
         "grid(4)"},
        {"if (argc > 9) goto end; k<<<1, 1>>>(0, 0, argc); end: return 0;", "requires(n <= 9)"},
        {"int n = input(), *p; cudaMalloc(&p, n * sizeof(int)); k<<<(n + 255) / 256, 256>>>(p, 0, n);",
         "grid((n + 255) / 256) block(256) buffer(a, n) requires(n >= 1) requires(n <= 2147483392)"},
        {"int n = 3; absent(argc); k<<<n, 1>>>(0, 0, 0);", "grid(3)"},
    };
    for (const auto& [body, expected] : cases)
        EXPECT_HAS(inMain(body), expected);
}

TEST(Host, GivesDynamicSharedMemoryEvenIfThereIsNone) {
    const auto unit =
        compile(cuda("__global__ void k() { extern __shared__ int s[]; s[0] = 1; } void f() { k<<<1, 1>>>(); }"));
    EXPECT_EQ(unit->hostLaunches(0).at(0).sharedBytes.value().text, "0");
}

TEST(Host, FollowsConstantMemory) {
    const auto constants = [](const std::string& host) {
        const auto unit = compile(cuda("__constant__ int width, table[2] = {5, 6}, unused = 1; void other();"
                                       "__global__ void k(int* a) { a[width] = table[a[0]]; } int main() {" +
                                       host + "k<<<1, 1>>>(0); }"));
        const specs::LaunchSpec spec = unit->hostLaunches(0).at(0);
        unit->resolve(0, unit->lower(0), spec);
        std::string all;
        for (const specs::Binding& binding : std::span(spec.arguments).subspan(1))
            all += fmt::format("{}={} ", binding.name.text, binding.value.text);
        return all;
    };
    EXPECT_EQ(constants("int w = 9; cudaMemcpyToSymbol(width, &w, sizeof w);"), "width=9 table[0]=5 table[1]=6 ");
    EXPECT_EQ(constants("int w = 9; cudaMemcpyToSymbol(table, &w, 4); width = 3;"), "width=0 table[0]=9 table[1]=6 ");
    for (const char* unclear :
         {"other();", "int w; cudaMemcpyToSymbol(table, &w, 4, 4);", "void* p; cudaGetSymbolAddress(&p, width);"})
        EXPECT_EQ(constants(unclear), "");
}

TEST(Host, KeepsWrapping) {
    EXPECT_HAS(inMain("k<<<1, 1>>>(0, 0, argc * 2);"), "n=((argc * 2 + 2147483648) & 4294967295) - 2147483648");
    EXPECT_HAS(inMain("unsigned n = 65536; int* p; cudaMalloc(&p, n * n + 8); k<<<1, 1>>>(p, 0, 0);"), "buffer(a, 2)");
    EXPECT_HAS(inMain("char c = 127; ++c; k<<<1, 1>>>(0, 0, c);"), "n=-128");
    EXPECT_HAS(inMain("for (int i = 0; i < argc; i += 3) k<<<1, 1>>>(0, 0, i);"), "> 2147483647 ||");
}

/// In each, the launch may get something other than 1.
TEST(Host, NeverKeepsAValueThatMayHaveChanged) {
    for (const char* body : {
             "scanf(\"%d\", &n);",
             "change(&n);",
             "change(&n); n = 1; input();",
             "int* p = &n; *p = 2;",
             "int& r = n; ++r;",
             "int m = 0; int* p = argc > 1 ? &n : &m; *p = 2;",
             "int* table[2] = {&n, &n}; *table[argc] = 2;",
             "*(char*)&n = 2;",
             "*(int*)(long)&n = 2;",
             "int m = 2; memcpy(&n, &m, 4);",
             "int* p = &n; int* q; memcpy(&q, &p, 8); *q = 2;",
             "for (int i = 0; i < argc; ++i) if (i == 500) n = 2;",
             "int m = 1, j = 1; while (input()) { n = m; m = j; j = 2; }",
             "int m = 0; int* p = &m; while (input()) { *p = 2; p = &n; }",
             "do { if (argc) continue; n = 2; } while (0);",
             "try { n = 2; input(); n = 1; } catch (...) {}",
             "{ struct S { int& r; ~S() { r = 2; } } s{n}; }",
             "struct S { int& r; ~S() { r = 2; } }; S{n};",
             "struct S { int* p; S(int* q) : p(q) {} }; auto make = [&] { return S(&n); }; *make().p = 2;",
             "union { int i; short s; } u; u.i = 1; u.s = 2; n = u.i;",
             "struct { int low : 4, high : 28; } f{1, 0}; f.high = 2; n = f.high;",
             "static int calls = 1; n = calls++;",
             "asm(\"\" : \"=r\"(n));",
             "argc && (n = 2);",
             "argc ?: (n = 2);",
             "n = ({ int t = 2; t; });",
             "absent(&n);",
             "absent_t x = n++ @;",
             "for (int i = 0; i < 3; ++i) { n = 2; if (absent) break; n = 1; }",
             "again: if (input()) { n = 2; goto again; }",
             "auto [first, second] = int2{2, 2}; n = first;",
         }) {
        SCOPED_TRACE(body);
        const std::string found = inMain(fmt::format("int n = 1; {}\nk<<<1, 1>>>(0, 0, n);", body));
        EXPECT_NE(found, "");
        EXPECT_LACKS(found, "n=1 ");
    }
    EXPECT_LACKS(launches("int g = 1; int main() { input(); k<<<1, 1>>>(0, 0, g); }"), "n=1 ");
    EXPECT_LACKS(launches("int g = 1; void exported() { k<<<1, 1>>>(0, 0, g); }"), "n=1 ");
    EXPECT_LACKS(launches("int g = 1; struct S { S() { g = 2; } } s; int main() { k<<<1, 1>>>(0, 0, g); }"), "n=1 ");
    EXPECT_LACKS(launches("void f(int* p, int* q) { *p = 1; *q = 2; k<<<1, 1>>>(0, 0, *p); }"), "n=1 ");
}

/// In each, `run` or `k` is also reached in a way that the run from `main` does not follow.
TEST(Host, NeverMissesALaunch) {
    for (const char* rest : {
             "void keep(void (*)(int)); int main() { run(1); keep(run); }",
             "void (*table[])(int) = {run}; int main() { run(1); }",
             "void again(int n) { run(n); if (n < 5) again(n + 1); } int main() { again(1); }",
             "struct S { virtual void go(int n) { run(n); } }; int main() { run(1); }",
             "struct S { int n; ~S() { run(n); } }; int main() { run(1); S s{2}; }",
             "template <class F> void keep(F); int main() { auto f = [](int n) { run(n); }; f(1); keep(f); }",
             "int main() { run(1); run(absent); }",
             "int main() { run(1); k<<<absent, 1>>>(0, 0, 2); }",
             "int main() { run(1); cudaLaunchKernel((void*)k, 1, 1, nullptr, 0, 0); }",
             "void b(int); void a(int n) { run(n); b(n); } void b(int n) { a(n); } int main() { run(1); }",
             "__global__ void parent() { k<<<1, 1>>>(0, 0, 2); } int main() { run(1); }",
         }) {
        SCOPED_TRACE(rest);
        EXPECT_HAS(launches(std::string("void run(int n) { k<<<1, 1>>>(0, 0, n); }\n") + rest), "unknown(");
    }
}

TEST(Host, NamesWhatItCannotDerive) {
    EXPECT_HAS(launches("void f(int* p) { k<<<1, 1>>>(p, p + 1, 0); }"),
               "window(b, a, 4) n=0 unknown(the size of `a`, which is not known to come from cudaMalloc)");
    EXPECT_HAS(inMain("int* p; cudaMalloc(&p, 8); cudaFree(p); k<<<1, 1>>>(p, 0, 0);"), "may have been freed");
    EXPECT_EQ(inMain(""), "");
}

} // namespace
} // namespace gridproof::frontend
