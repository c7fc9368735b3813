// SARIF 2.1.0, as GitHub code scanning reads it: paths relative to the repository, a fingerprint for each result, and
// the second site as a related location. Defects are errors and obstacles are warnings. Bad input is no result about
// the code, so it is a notification of the invocation.
#include "report/formats.h"
#include "report/json_writer.h"
#include "report/wording.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

#include <filesystem>

namespace gridproof::report {
namespace {

namespace fs = std::filesystem;

struct Rule {
    std::string_view id, level, title, description;
};

/// One for each Property, and then one for whatever is undecided.
constexpr std::array<Rule, allProperties.size() + 1> rules{{
    {"race", "error", "Data race",
     "Two work-items touch the same bytes, one of them writes, and nothing orders them. The result depends on timing."},
    {"bounds", "error", "Out-of-bounds access",
     "An access leaves its buffer, array or image. It may crash, or read or corrupt other data."},
    {"divergence", "error", "Barrier divergence",
     "The work-items of a group do not all reach the same barrier. The kernel may hang or give wrong results."},
    {"assertion", "error", "Failed assertion", "An assertion in the kernel does not hold."},
    {"undecided", "warning", "Undecided property",
     "gridproof could neither prove the property nor find a run that breaks it. The message says what would help."},
}};

/// The repository around the working folder, or else that folder.
fs::path sourceRoot() {
    std::error_code ignored;
    for (fs::path folder = fs::current_path(); folder.has_relative_path(); folder = folder.parent_path())
        if (fs::exists(folder / ".git", ignored))
            return folder;
    return fs::current_path();
}

std::string percentEncoded(const fs::path& path) {
    std::string encoded;
    for (const char c : path.generic_string())
        encoded += llvm::isAlnum(c) || llvm::StringRef("/-._~").contains(c)
                       ? std::string(1, c)
                       : fmt::format("%{:02X}", static_cast<unsigned char>(c));
    return encoded;
}

/// Square brackets would start a link.
std::string plainText(std::string_view text) {
    std::string escaped;
    for (const char c : text)
        escaped += c == '[' || c == ']' ? std::string{'\\', c} : std::string{c};
    return escaped;
}

class Writer {
public:
    explicit Writer(JsonWriter& out) : out(out) {}

    void run(const std::vector<Result>& results) {
        out.attributeObject("tool", [&] { out.attributeObject("driver", [&] { driver(); }); });
        out.attributeObject("originalUriBaseIds", [&] {
            out.attributeObject("SRCROOT", [&] { out.attribute("uri", "file://" + percentEncoded(root / "")); });
        });
        out.attribute("columnKind", "unicodeCodePoints");
        out.attributeArray("invocations", [&] { out.object([&] { invocation(results); }); });
        out.attributeArray("results", [&] {
            for (const Result& result : results)
                for (const Finding* one : distinctFindings(result))
                    out.object([&] { finding(*one, result); });
        });
    }

private:
    void message(llvm::StringRef key, std::string_view text) {
        out.attributeObject(key, [&] { out.text("text", text); });
    }

    void driver() {
        out.attribute("name", "gridproof");
        out.attribute("semanticVersion", GRIDPROOF_VERSION);
        out.objects("rules", rules, [&](const Rule& rule) {
            out.text("id", rule.id);
            message("shortDescription", rule.title);
            message("fullDescription", rule.description);
            message("help", rule.description);
            out.attributeObject("defaultConfiguration", [&] { out.text("level", rule.level); });
            out.attributeObject("properties", [&] {
                out.texts("tags", {"correctness"});
                out.attribute("precision", rule.level == "error" ? "very-high" : "low");
            });
        });
    }

    void invocation(const std::vector<Result>& results) {
        std::vector<Error> errors;
        for (const Result& result : results)
            if (result.error)
                errors.push_back(*result.error);
        out.attribute("executionSuccessful", errors.empty());
        out.objects("toolExecutionNotifications", errors, [&](const Error& error) {
            out.attribute("level", "error");
            message("message", plainText(describe(error.source.position) + ": " + error.message));
            if (!error.source.line.empty())
                out.attributeArray("locations", [&] { out.object([&] { location(error.source); }); });
        });
    }

    void artifact(const std::string& file) {
        const fs::path whole = (fs::current_path() / file).lexically_normal();
        const fs::path relative = whole.lexically_relative(root);
        const bool inside = !relative.empty() && *relative.begin() != "..";
        out.attributeObject("artifactLocation", [&] {
            out.attribute("uri", inside ? percentEncoded(relative) : "file://" + percentEncoded(whole));
            if (inside)
                out.attribute("uriBaseId", "SRCROOT");
        });
    }

    void location(const Excerpt& source) {
        const Position& position = source.position;
        out.attributeObject("physicalLocation", [&] {
            artifact(position.file);
            out.attributeObject("region", [&] {
                out.attribute("startLine", std::max(position.line, 1U));
                if (position.column != 0)
                    out.attribute("startColumn", position.column);
                if (source.end > source.begin)
                    out.attribute("endColumn", countCharacters(source.line.substr(0, source.end)) + 1);
            });
        });
    }

    void fix(const Advice& advice, const std::string& file) {
        message("description", plainText(advice.text));
        out.objects("artifactChanges", std::array{file}, [&](const std::string& changed) {
            artifact(changed);
            out.objects("replacements", advice.edits, [&](const Edit& edit) {
                out.attributeObject("deletedRegion", [&] { out.attribute("startLine", edit.line); });
                message("insertedContent", llvm::join(edit.after, "\n"));
            });
        });
    }

    static std::string story(const Finding& finding, const Result& result) {
        const std::string home = anchor(finding, result).file;
        std::string text = plainText(fmt::format("{} in `{}` ({}).", finding.message, title(result), finding.pattern));
        for (std::size_t index = 0; finding.confirmed && index < finding.sites.size(); ++index) {
            const Site& site = finding.sites[index];
            const std::string action = plainText(describeAction(site, home));
            text += fmt::format("\n{} {}.", describe(*site.workItem, *finding.launch, result.language),
                                index == 0 ? action : fmt::format("[{}]({})", action, index));
        }
        if (finding.confirmed)
            text += plainText("\nLaunch: " + describe(*finding.launch, result.language));
        for (const std::string& note : finding.notes)
            text += plainText("\nNote: " + note);
        if (finding.advice.empty() && !finding.wanted.empty())
            text += plainText("\nHelp: " + finding.wanted);
        for (const Advice& advice : finding.advice)
            text += plainText(fmt::format("\nHelp: {} (verified: {})", advice.text, advice.outcome));
        return text;
    }

    /// The other site is number 1, as `story` links to it. The calls that lead to the sites follow.
    void relatedLocations(const Finding& finding) {
        int id = 0;
        const auto related = [&](const Excerpt& source, const std::string& what) {
            out.object([&] {
                out.attribute("id", ++id);
                location(source);
                message("message", plainText(what));
            });
        };
        for (std::size_t index = 1; index < finding.sites.size(); ++index) {
            const Site& site = finding.sites[index];
            related(site.source, site.action.empty() ? "the other access" : "the other one " + site.action);
        }
        for (const Site& site : finding.sites)
            for (const Call& call : site.callPath)
                related({call.position}, fmt::format("`{}` is called here", call.function));
    }

    void finding(const Finding& finding, const Result& result) {
        const std::size_t rule = finding.confirmed ? static_cast<std::size_t>(finding.kind) : rules.size() - 1;
        out.text("ruleId", rules[rule].id);
        out.attribute("ruleIndex", rule);
        out.text("level", rules[rule].level);
        message("message", story(finding, result));
        const Position position = anchor(finding, result);
        const bool atSite = !finding.sites.empty() && finding.sites.front().source.position == position;
        out.objects("locations", std::array{atSite ? finding.sites.front().source : Excerpt{position}},
                    [&](const Excerpt& source) { location(source); });
        out.attributeArray("relatedLocations", [&] { relatedLocations(finding); });
        out.attributeObject("partialFingerprints", [&] {
            // GitHub goes by this key alone.
            out.attribute("primaryLocationLineHash", digest(finding.fingerprint + result.launch) + ":1");
            out.attribute("gridproof/v1", finding.fingerprint);
        });
        if (finding.suppressed)
            out.objects("suppressions", std::array{*finding.suppressed}, [&](const std::string& reason) {
                out.attribute("kind", reason == "baseline" ? "external" : "inSource");
                out.text("justification", reason);
            });
        std::vector<Advice> repairs = finding.advice;
        std::erase_if(repairs, [](const Advice& advice) { return advice.edits.empty(); });
        if (!repairs.empty())
            out.objects("fixes", repairs, [&](const Advice& advice) { fix(advice, result.file); });
    }

    JsonWriter& out;
    fs::path root = sourceRoot();
};

} // namespace

std::string renderSarif(const std::vector<Result>& results, const RenderOptions&) {
    return writeJson([&](JsonWriter& out) {
        out.attribute("$schema",
                      "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json");
        out.attribute("version", "2.1.0");
        out.attributeArray("runs", [&] { out.object([&] { Writer(out).run(results); }); });
    });
}

} // namespace gridproof::report
