// The one error convention: bad input throws InputError, which the command line turns into exit code 2.
#pragma once

#include <compare>
#include <stdexcept>
#include <string>
#include <utility>

namespace gridproof {

/// A place in a user's file. Lines and columns start at 1, and 0 means unknown. For a flag, `file` is the flag's name.
struct Position {
    std::string file;
    unsigned line = 0;
    unsigned column = 0;

    auto operator<=>(const Position&) const = default;
};

class InputError : public std::runtime_error {
public:
    InputError(Position where, const std::string& cause) : std::runtime_error(cause), position(std::move(where)) {}

    Position position;
};

/// A fact names something that the kernel does not have. A fact that several kernels share then skips this one.
class UnknownName : public InputError {
public:
    UnknownName(Position where, const std::string& cause, std::string unknown)
        : InputError(std::move(where), cause), name(std::move(unknown)) {}

    std::string name; ///< The identifier as written; for "params.cols" with no such parameter, "params".
};

} // namespace gridproof
