#include "tests/cli/harness/program.h"

#include "support/files.h"

#include <llvm/Support/JSON.h>

#include <csignal>
#include <filesystem>
#include <sys/wait.h>
#include <unistd.h>

namespace gridproof::testing {
namespace {

namespace json = llvm::json;

std::string text(const json::Object& object, llvm::StringRef key) { return object.getString(key).value_or("").str(); }

FindingView findingView(const json::Object& finding) {
    FindingView view{text(finding, "kind"), finding.getBoolean("confirmed").value(), text(finding, "suppressed")};
    for (const json::Value& site : *finding.getArray("sites")) {
        view.lines.insert(site.getAsObject()->getInteger("line").value());
        view.columns.push_back(site.getAsObject()->getInteger("column").value());
    }
    return view;
}

ResultView resultView(const json::Value& value) {
    const json::Object& result = *value.getAsObject();
    ResultView view{text(result, "file"), text(result, "kernel"), text(result, "launch"), text(result, "verdict"),
                    result.getBoolean("cached").value()};
    for (const auto& [property, status] : *result.getObject("properties"))
        view.properties[property.str()] = status.getAsString().value();
    for (const json::Value& finding : *result.getArray("findings"))
        view.findings.push_back(findingView(*finding.getAsObject()));
    llvm::raw_string_ostream(view.json) << value;
    return view;
}

} // namespace

std::vector<ResultView> Finished::results() const {
    const std::optional<json::Value> report = llvm::expectedToOptional(json::parse(out));
    if (!report)
        throw std::runtime_error("no JSON report: " + out + err);
    std::vector<ResultView> views;
    for (const json::Value& result : *report->getAsObject()->getArray("results"))
        views.push_back(resultView(result));
    return views;
}

std::string Finished::verdicts() const {
    std::string all;
    for (const ResultView& result : results())
        all += (all.empty() ? "" : ", ") + result.kernel + (result.launch.empty() ? "" : "[" + result.launch + "]") +
               " " + result.verdict;
    return all;
}

void Program::SetUp() {
    folder = std::filesystem::temp_directory_path() / "gridproof-test-XXXXXX";
    ASSERT_NE(mkdtemp(folder.data()), nullptr);
}

void Program::TearDown() { std::filesystem::remove_all(folder); }

void Program::write(const std::string& name, std::string_view contents) const {
    writeFile(folder + "/" + name, contents);
}

std::string Program::read(const std::string& name) const { return readFile(folder + "/" + name); }

bool Program::exists(const std::string& name) const { return std::filesystem::exists(folder + "/" + name); }

int Program::start(const std::string& arguments) const { return spawn("exec \"$GRIDPROOF\" " + arguments); }

int Program::spawn(const std::string& command) const {
    const pid_t process = fork();
    if (process == 0) {
        setenv("GRIDPROOF", GRIDPROOF_PROGRAM, 1);
        setenv("GRIDPROOF_CACHE_DIR", (folder + "/.cache").c_str(), 1);
        std::signal(SIGINT, SIG_DFL);
        if (chdir(folder.c_str()) == 0)
            execl("/bin/sh", "sh", "-c", ("exec </dev/null >.$$.out 2>.$$.err; " + command).c_str(), nullptr);
        _exit(127);
    }
    return process;
}

Finished Program::wait(int process) const {
    int status = 0;
    waitpid(process, &status, 0);
    const std::string stem = "." + std::to_string(process);
    return {WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status), read(stem + ".out"),
            read(stem + ".err")};
}

::testing::AssertionResult contains(const std::string& text, std::string_view part) {
    if (text.find(part) != std::string::npos)
        return ::testing::AssertionSuccess();
    return ::testing::AssertionFailure() << "`" << part << "` is not in:\n" << text;
}

} // namespace gridproof::testing
