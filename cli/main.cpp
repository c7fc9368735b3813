#include "cli/check_command.h"
#include "cli/gpuverify_command.h"
#include "cli/run_command.h"
#include "cli/session.h"

#include <iostream>
#include <unistd.h>

namespace gridproof::cli {
namespace {

struct Command {
    std::string_view name;
    int (*run)(const std::vector<std::string>& arguments);
};

constexpr Command commands[]{
    {"check", checkCommand},
    {"run", runCommand},
    {"gpuverify", gpuVerifyCommand},
};

int dispatch(const std::vector<std::string>& arguments) {
    try {
        for (const Command& command : commands)
            if (!arguments.empty() && arguments[0] == command.name)
                return command.run({arguments.begin() + 1, arguments.end()});
        return checkCommand(arguments);
    } catch (const InputError& error) {
        return complain(error);
    } catch (const std::exception& failure) {
        std::cerr << "gridproof: failed: " << failure.what() << '\n';
        return ExitUndecided;
    }
}

} // namespace
} // namespace gridproof::cli

int main(int count, char** words) {
    const int code = gridproof::cli::dispatch({words + 1, words + count});
    std::cout.flush();
    // The destructors of LLVM's and Z3's globals would only take time.
    _exit(code);
}
