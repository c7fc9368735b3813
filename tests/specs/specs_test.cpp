#include "specs/comments.h"
#include "specs/spec_file.h"

#include <gtest/gtest.h>

#include <functional>

namespace gridproof::specs {
namespace {

std::string listed(const Facts& facts) {
    std::string text;
    for (const Clause& clause : facts)
        text += (text.empty() ? "" : " ") + toString(clause);
    return text;
}

Facts fromSource(const std::string& source) { return launchesOf(parseComments(source, "k.cl").annotations)[0].facts; }
Facts fromClauses(const std::string& clauses) { return fromSource("// gridproof: " + clauses); }
Facts fromKeys(const std::string& keys) {
    return parseSpecFile("[[launch]]\nfile = 'k.cl'\n" + keys, "s.toml")[0].facts;
}

std::string errorOf(const std::function<void()>& work) {
    try {
        work();
    } catch (const InputError& error) {
        return std::to_string(error.position.line) + ":" + std::to_string(error.position.column) + ": " + error.what();
    }
    return "no error";
}

struct Spellings {
    const char *flag, *value, *clause, *key;
};

constexpr Spellings spellings[]{
    {"kernel", "scan<float, 256>", "kernel(scan<float, 256>)", "kernel = 'scan<float, 256>'"},
    {"global", "min(w, 4),h", "global(min(w, 4), h)", "global = ['min(w, 4)', 'h']"},
    {"grid", "4", "groups(4)", "grid = 4"},
    {"block", "16,16", "local(16, 16)", "local = '16, 16'"},
    {"offset", "0,8", "offset(0, 8)", "offset = [0, 8]"},
    {"buffer", "p.out=w == 1 ? 2 : h", "buffer(p.out, w == 1 ? 2 : h)", "buffer.p.out = 'w == 1 ? 2 : h'"},
    {"buffer-bytes", "t=64", "buffer-bytes(t, 64)", "buffer_bytes = { t = 64 }"},
    {"shared-bytes", "4*n", "shared-bytes(4*n)", "shared-bytes = '4*n'"},
    {"image", "in=w,h", "image(in, w, h)", "image = { in = ['w', 'h'] }"},
    {"arg", "scale=0.5", "arg(scale, 0.5)", "arg = { scale = 0.5 }"},
    {"requires", "tag[_] != ','", "requires(tag[_] != ',')", "requires = \"tag[_] != ','\""},
    {"distinct", "a,b", "distinct(a) distinct(b)", "distinct = ['a', 'b']"},
    {"let", "rows", "let(rows)", "let = 'rows'"},
    {"alias", "a=b", "alias(a, b)", "alias = { a = 'b' }"},
    {"may-alias", "a=b", "may-alias(a, b)", "may-alias = ['a=b']"},
    {"window", "a=pool,4*n", "window(a, pool, 4*n)", "window = { a = ['pool', '4*n'] }"},
    {"aligned", "bias=16", "aligned(bias, 16)", "aligned = { bias = 16 }"},
    {"nullable", "bias", "nullable(bias)", "nullable = ['bias']"},
    {"sub-group-size", "16,32", "sub-group-size(16, 32)", "sub-group-size = [16, 32]"},
    {"D", "F(x,y)=x,y", "define(F(x,y), x,y)", "define = ['F(x,y)=x,y']"},
    {"I", "a,b", "include(a,b)", "include = ['a,b']"},
    {"cl-std", "CL2.0", "cl-std(CL2.0)", "cl-std = 'CL2.0'"},
    {"compiler-option", "-cl-mad-enable", "compiler-option(-cl-mad-enable)", "options = ['-cl-mad-enable']"},
    {"p", "build", "compile-commands(build)", "compile-commands = 'build'"},
    {"sweep", "N=8,16", "sweep(N, 8, 16)", "sweep = { N = [8, 16] }"},
    {"checks", "race,bounds", "checks(race, bounds)", "checks = ['race', 'bounds']"},
    {"allow", "same-value-writes", "allow(same-value-writes)", "allow = ['same-value-writes']"},
    {"strict-barriers", "true", "strict-barriers(true)", "strict-barriers = true"},
    {"timeout", "2.5", "timeout(2.5)", "timeout = 2.5"},
};

TEST(Vocabulary, EveryTermReadsAlikeAsFlagClauseAndKeyAndSurvivesWriting) {
    std::set<Key> covered;
    for (const auto& [flag, value, clause, key] : spellings) {
        Facts facts;
        addUnsplit(facts, findTerm(flag)->key, {value, {flag}});
        covered.insert(facts[0].key);
        EXPECT_EQ(listed(facts), clause);
        EXPECT_EQ(listed(fromClauses(clause)), clause);
        EXPECT_EQ(listed(fromKeys(key)), clause);
        EXPECT_EQ(listed(parseSpecFile(formatSpecFile({{"k.cl", "", facts}}), "s.toml")[0].facts), clause);
    }
    for (const Term& row : vocabulary()) {
        EXPECT_EQ(&term(row.key), &row);
        EXPECT_TRUE(covered.contains(row.key)) << row.name;
    }
}

TEST(Vocabulary, ALaunchSpecConvertsBothWays) {
    const Facts facts = fromClauses("global(n) let(m) requires(m > 0) buffer(a, n) buffer-bytes(b, 4) shared-bytes(8) "
                                    "image(i, 1, 2) arg(n, 3) window(a, w, 4) sub-group-size(8, 16) define(A) "
                                    "define(B, 1) include(x) cl-std(CL2.0)");
    EXPECT_EQ(listed(factsOf(launchSpec(facts), buildOptions(facts))), listed(facts));
}

TEST(Overlay, UpperFactsWinAndRequirementsAddUp) {
    const std::array<const char*, 3> rows[]{
        {"local(8) requires(a)", "local(16) requires(b)", "requires(a) local(16) requires(b)"},
        {"buffer(a, 1) buffer(b, 2)", "buffer-bytes(a, 9)", "buffer(b, 2) buffer-bytes(a, 9)"},
        {"groups(4) local(8)", "global(64)", "local(8) global(64)"},
        {"local(8)", "global(64) groups(4)", "global(64) groups(4)"},
        {"groups(4)", "local(8)", "groups(4) local(8)"},
        {"sweep(N, 1, 2)", "define(N, 3)", "define(N, 3)"},
        {"may-alias(a, b)", "alias(b, a)", "alias(b, a)"},
        {"include(low)", "include(high)", "include(high) include(low)"},
    };
    for (const auto& [lower, upper, merged] : rows)
        EXPECT_EQ(listed(overlay(fromClauses(lower), fromClauses(upper))), merged);
}

TEST(Comments, AreFoundInEveryStyleAndNowhereElse) {
    const std::pair<const char*, const char*> rows[]{
        {"/* gridproof: local(8) */ int x;", "local(8)"},
        {"/*\n * gridproof:\n *   local(8)\n *   strict-barriers\n */", "local(8) strict-barriers()"},
        {"/** Prose.\n * gridproof: local(8)\n *\n * More prose. */", "local(8)"},
        {"\xEF\xBB\xBF///GridProof : local (8), global(16); // why\r\n", "local(8) global(16)"},
        {"// gridproof: buffer(out = n)\r// gridproof: let(k)", "buffer(out, n) let(k)"},
        {"int n = 1'000; // gridproof: local(8)", "local(8)"},
        {"#error don't\n// gridproof: local(8)", "local(8)"},
        {"puts(\"\\\" // gridproof: local(8)\");", ""},
        {"auto s = R\"x(\n// gridproof: local(8)\n)x\";", ""},
        {"// gridproof proves this\n// see gridproof: it is a verifier\n// gridproof::ir", ""},
    };
    for (const auto& [source, facts] : rows)
        EXPECT_EQ(listed(fromSource(source)), facts) << source;
}

TEST(Comments, KeepThePositionOfEachValue) {
    const Facts facts = fromSource("\n\t// gridproof: global(w,\n  //  gridproof:   h)");
    EXPECT_EQ(facts[0].values[0].position, (Position{"k.cl", 2, 23}));
    EXPECT_EQ(facts[0].values[1].position, (Position{"k.cl", 3, 20}));
}

TEST(Comments, MistakesAreErrors) {
    const std::pair<const char*, const char*> rows[]{
        {"// gridproof: locl(8)", "1:15: unknown clause `locl`; did you mean `local`?"},
        {"// girdproof: local(8)", "1:4: did you mean `gridproof:`?"},
        {"// gridproof local(8)", "1:4: did you mean `gridproof:`?"},
        {"// gridproof: local(8)\n//   global(8)", "2:6: each line of clauses must start with `gridproof:`"},
        {"// gridproof: local(8", "1:20: the `(` of `local` is never closed"},
        {"// gridproof: local 8", "1:15: `local` takes its values in parentheses: local(...)"},
        {"// gridproof: local(1, 2, 3, 4)", "1:30: too many values: `local` takes X[,Y[,Z]]"},
        {"// gridproof: local(1,,3)", "1:23: a value is missing: `local` takes X[,Y[,Z]]"},
        {"// gridproof: buffer(out)", "1:22: too few values: `buffer` takes NAME=EXPR"},
        {"// gridproof: local(8) local(4)", "1:24: `local(4)` conflicts with the earlier `local(8)`"},
        {"// gridproof: sub-group-size(0)", "1:30: `0` is not a number from 1 to 1024"},
        {"// gridproof: launch(a) launch(a)", "1:25: this kernel already has a launch named `a`"},
        {"x; // gridproof: suppress(race)", "1:18: `suppress` needs a reason: suppress(race, \"why\")"},
        {"// gridproof: suppress(race, \"why\")", "1:15: no code follows this `suppress`"},
    };
    for (const auto& row : rows)
        EXPECT_EQ(errorOf([&] { fromSource(row.first); }), row.second);
}

TEST(Comments, NamedLaunchesShareWhatPrecedesThem) {
    const std::vector<Case> launches =
        launchesOf(parseComments("// gridproof: local(8) launch(a) global(8) launch(b) local(4)", "k.cl").annotations);
    ASSERT_EQ(launches.size(), 2U);
    EXPECT_EQ(launches[0].label + ": " + listed(launches[0].facts), "a: local(8) global(8)");
    EXPECT_EQ(launches[1].label + ": " + listed(launches[1].facts), "b: local(4)");
}

TEST(Comments, ASuppressionCoversItsOwnLineOrTheNextWithCode) {
    const std::vector<Suppression> found =
        parseComments("a; // gridproof: suppress(race, \"it's (fine\")\n// gridproof: suppress(bounds, padded)\n\nb;",
                      "k.cl")
            .suppressions;
    ASSERT_EQ(found.size(), 2U);
    EXPECT_EQ(std::tie(found[0].line, found[0].reason), std::make_tuple(1U, "it's (fine"));
    EXPECT_EQ(std::tie(found[1].line, found[1].property), std::make_tuple(4U, Property::Bounds));
}

TEST(SpecFile, LaunchesLieOverDefaultsAndPathsAreRelativeToTheFile) {
    const std::vector<SpecEntry> entries =
        parseSpecFile("\xEF\xBB\xBFversion = 1\r\n[defaults]\r\nfile = '../k.cl'\r\nlocal = 8\r\ninclude = 'inc'\r\n"
                      "[[launch]]\r\nname = 'a'\r\n[[launch]]\r\nlocal = 4\r\nfile = '/abs/j.cl'\r\n",
                      "top/specs/s.toml");
    ASSERT_EQ(entries.size(), 2U);
    EXPECT_EQ(entries[0].file + " " + entries[0].name + " " + listed(entries[0].facts),
              "top/k.cl a include(top/specs/inc) local(8)");
    EXPECT_EQ(entries[1].file + " " + listed(entries[1].facts), "/abs/j.cl include(top/specs/inc) local(4)");
}

TEST(SpecFile, PositionsAreThoseOfTheTextInBytes) {
    const Facts facts = fromKeys("requires = ['é', \" n > 0\", '''\nm > 0''']");
    EXPECT_EQ(facts[1].values[0].position, (Position{"s.toml", 3, 21}));
    EXPECT_EQ(facts[2].values[0].position, (Position{"s.toml", 4, 1}));
}

TEST(SpecFile, MistakesAreErrors) {
    const std::pair<const char*, const char*> rows[]{
        {"", "0:0: this spec file has no [[launch]]"},
        {"version = 2", "1:11: this gridproof reads spec files of version 1 only"},
        {"[[launches]]", "1:3: unknown key `launches`; did you mean `launch`?"},
        {"local = 8", "1:1: `local` belongs under [[launch]] or [defaults]"},
        {"[launch]", "1:1: write each launch under [[launch]], with two brackets"},
        {"[[launch]]\nlocal = 8", "1:1: this launch has no `file`"},
        {"[[launch]]\nbuffers = {}", "2:1: unknown key `buffers`; did you mean `buffer`?"},
        {"[[launch]]\nlocal = [[1]]", "2:10: expected a number or a string"},
        {"[[launch]]\nchecks = ['races']",
         "2:12: `races` is not one of race, bounds, divergence, assertion; did you mean `race`?"},
    };
    for (const auto& row : rows)
        EXPECT_EQ(errorOf([&] { parseSpecFile(row.first, "s.toml"); }), row.second);
    for (const char* malformed : {"\n\nfile = ", "\n\nclé = 1", "\n\n[[", "\n\n# caf\xE9\n"})
        EXPECT_TRUE(errorOf([&] { parseSpecFile(malformed, "s.toml"); }).starts_with("3:")) << malformed;
}

TEST(SpecFile, WrittenTextStaysText) {
    const SpecEntry odd{
        "a \"b\"\\é.cl", "x\ny", fromClauses("arg(n, 007) arg(m, 18446744073709551615)"), {}, "two\nlines"};
    const std::vector<SpecEntry> entries = parseSpecFile(formatSpecFile({odd}, "top\r[x]"), "s.toml");
    ASSERT_EQ(entries.size(), 1U);
    EXPECT_EQ(std::tie(entries[0].file, entries[0].name), std::tie(odd.file, odd.name));
    EXPECT_EQ(listed(entries[0].facts), listed(odd.facts));
}

TEST(Cases, ASweepGivesEachCombinationUpToALimit) {
    const std::vector<Case> cases = sweepCases(fromClauses("sweep(A, 1, 2) local(A) sweep(T, int, float)"));
    ASSERT_EQ(cases.size(), 4U);
    EXPECT_EQ(cases[1].label, "A=1 T=float");
    EXPECT_EQ(listed(cases[2].facts), "define(A, 2) local(A) define(T, int)");

    std::string many;
    for (char macro = 'A'; macro <= 'K'; ++macro)
        many += std::string("sweep(") + macro + ", 0, 1) ";
    EXPECT_TRUE(errorOf([&] { sweepCases(fromClauses(many)); }).ends_with("over 1024 combinations, the limit"));
}

TEST(Cases, EachPairIsOneBufferOrNot) {
    std::vector<std::string> found;
    for (const Case& aliasing : aliasCases(fromClauses("may-alias(a, c) may-alias(b, c)")))
        found.push_back(listed(aliasing.facts));
    EXPECT_EQ(found, (std::vector<std::string>{"", "alias(a, c)", "alias(b, c)", "alias(a, c) alias(b, a)"}));
}

} // namespace
} // namespace gridproof::specs
