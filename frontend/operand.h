// What a part of a fact's expression stands for, and what C's operators make of that.
#pragma once

#include "frontend/expression.h"

namespace gridproof::frontend {

/// Something with a type and a place: part of a parameter, or part of an object's initial contents.
struct Place {
    Shape shape;
    std::string name;
    std::uint32_t parameter = ir::none; ///< Either this
    ir::ObjectId object = ir::none;     ///< or this.
    ir::Expr offset;                    ///< In bytes. A constant in a parameter.
    bool isWhole = false;               ///< All of `object`.
};

struct FloatBits {
    ir::Expr bits;
    unsigned width = 32;
};

class Operand {
public:
    using Value = std::variant<ir::Expr, double, FloatBits, Place>;

    Operand(const ir::Kernel& of, Value what, Position where)
        : value(std::move(what)), position(std::move(where)), kernel(&of) {}

    ir::Expr integer() const;
    ir::Expr condition() const;
    ir::ObjectId object() const;

    Operand member(const Token& field) const;
    Operand element(const ir::Expr& index) const;
    Operand negated() const;
    Operand castTo(const Shape& type) const;
    Operand combined(ir::Expr::Kind operation, const Operand& right) const;
    ir::Expr setTo(const Operand& source) const;

    Operand with(Value other) const { return {*kernel, std::move(other), position}; }
    [[noreturn]] void fail(const std::string& cause) const { throw InputError(position, cause); }

    Value value;
    Position position;

private:
    /// Never a Place.
    Value loaded() const;
    std::optional<double> real() const;
    const Place& place(std::string_view need) const;
    const ir::Parameter::Part& partAt(const Place& place) const;

    const ir::Kernel* kernel;
};

} // namespace gridproof::frontend
