// Runs the built program as a user would, in a scratch folder of its own.
#pragma once

#include <gtest/gtest.h>

#include <map>
#include <set>
#include <string>
#include <vector>

namespace gridproof::testing {

struct FindingView {
    std::string kind;
    bool confirmed = false;
    std::string suppressed;
    std::set<unsigned> lines;
    std::vector<unsigned> columns;
};

struct ResultView {
    std::string file, kernel, launch, verdict;
    bool cached = false;
    std::map<std::string, std::string> properties;
    std::vector<FindingView> findings;
    std::string json; ///< All of it.
};

struct Finished {
    int code = 0; ///< 128 and the number of a signal that ended it.
    std::string out, err;

    /// From a JSON report on standard output.
    std::vector<ResultView> results() const;

    /// "fill[small] proved, scan defect"
    std::string verdicts() const;
};

class Program : public ::testing::Test {
protected:
    void SetUp() override;
    void TearDown() override;

    void write(const std::string& name, std::string_view text) const;
    std::string read(const std::string& name) const;
    bool exists(const std::string& name) const;

    /// `arguments` are read by the shell. The cache is the scratch folder's own.
    Finished run(const std::string& arguments) const { return wait(start(arguments)); }
    Finished json(const std::string& arguments) const { return run(arguments + " --format json"); }

    /// Gives the program's process ID.
    int start(const std::string& arguments) const;
    Finished wait(int process) const;

    /// A whole command line, in which $GRIDPROOF is the program.
    Finished shell(const std::string& command) const { return wait(spawn(command)); }

    std::string folder;

private:
    int spawn(const std::string& command) const;
};

::testing::AssertionResult contains(const std::string& text, std::string_view part);

} // namespace gridproof::testing
