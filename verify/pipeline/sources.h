// The files that one worker has read and compiled, each only once.
#pragma once

#include "frontend/frontend.h"
#include "specs/comments.h"
#include "verify/job.h"

#include <list>
#include <map>
#include <variant>

namespace gridproof::verify {

/// Serves the jobs of one source file. Every member throws InputError on bad input.
class Sources {
public:
    explicit Sources(const Job& anyJob, std::string cacheFolder = {});

    const std::string& text() const { return mainText; }

    const specs::Comments& comments(const std::string& file);

    /// The file with these build options, and limited to their `kernel`, if they have one.
    frontend::Source source(const specs::Facts& facts) const;

    frontend::Unit& unit(const frontend::Source& source);

    /// Spent on compiling so far.
    double seconds() const { return compileSeconds; }

private:
    struct Compiled {
        frontend::Source source;
        std::variant<std::unique_ptr<frontend::Unit>, InputError> unit;
    };

    const Job& job;
    std::string mainText;
    std::string headerCache;
    std::map<std::string, specs::Comments> commentsByFile;
    std::list<Compiled> compiled;
    double compileSeconds = 0;
};

bool compilesAlike(const frontend::Source& first, const frontend::Source& second);

} // namespace gridproof::verify
