#include "frontend/expression.h"

#include "frontend/exact.h"
#include "frontend/operand.h"
#include "support/spelling.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

namespace gridproof::frontend {
namespace {

using namespace exact;

constexpr unsigned maximumDepth = 200;
constexpr std::size_t maximumTokens = 4000;
constexpr std::size_t maximumNodes = 20000;

constexpr unsigned relational = 7;

/// How a built-in name is written.
enum class Form { Dimension, Lanes, NoArguments, ImageExtent, Arithmetic };

struct Builtin {
    std::string_view name;
    Form form;
    Kind kind = Kind::Constant;
    unsigned number = 0; ///< The dimension of an extent; the argument count of arithmetic.
};

constexpr Builtin builtins[] = {
    {"get_global_size", Form::Dimension, Kind::GlobalSize},
    {"get_local_size", Form::Dimension, Kind::LocalSize},
    {"get_enqueued_local_size", Form::Dimension, Kind::LocalSize},
    {"get_num_groups", Form::Dimension, Kind::Groups},
    {"get_global_offset", Form::Dimension, Kind::GlobalOffset},
    {"blockDim", Form::Lanes, Kind::LocalSize},
    {"gridDim", Form::Lanes, Kind::Groups},
    {"get_sub_group_size", Form::NoArguments, Kind::SubGroupSize},
    {"get_max_sub_group_size", Form::NoArguments, Kind::SubGroupSize},
    {"get_num_sub_groups", Form::NoArguments, Kind::Groups},
    {"get_image_width", Form::ImageExtent, Kind::ImageExtent, 0},
    {"get_image_height", Form::ImageExtent, Kind::ImageExtent, 1},
    {"get_image_depth", Form::ImageExtent, Kind::ImageExtent, 2},
    {"get_image_array_size", Form::ImageExtent, Kind::ImageExtent, 3},
    {"abs", Form::Arithmetic, Kind::Select, 1},
    {"min", Form::Arithmetic, Kind::Select, 2},
    {"max", Form::Arithmetic, Kind::Select, 2},
    {"clamp", Form::Arithmetic, Kind::Select, 3},
};

constexpr std::string_view workItemNames[] = {"get_global_id",    "get_local_id",           "get_group_id",
                                              "get_sub_group_id", "get_sub_group_local_id", "threadIdx",
                                              "blockIdx"};

std::optional<Integer> decimal(const std::string& text) {
    std::uint64_t value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    const bool isPlain = error == std::errc() && *end == '\0' && (text[0] != '0' || text.size() == 1);
    return isPlain ? std::optional<Integer>(value) : std::nullopt;
}

class Reader {
public:
    Reader(const Names& known, const specs::Text& text) : names(known), own(known.lets) {
        for (const Shape& parameter : names.parameters)
            own.push_back(parameter.name);
        std::vector<std::string> reserved = own;
        reserved.insert(reserved.end(), {"_", "blockDim", "gridDim", "threadIdx", "blockIdx"});
        tokens = names.scope.expand(text, reserved);
        if (tokens.size() > maximumTokens)
            throw InputError(text.position,
                             fmt::format("the expression is over the limit of {} tokens", maximumTokens));
    }

    Operand all() {
        Operand result = conditional();
        if (peek().text == "=")
            fail("expected an operator, not `=`; did you mean `==`?");
        if (peek().kind != Token::Kind::End)
            expected("an operator");
        return result;
    }

private:
    const Token& peek(std::size_t ahead = 0) const { return tokens[std::min(next + ahead, tokens.size() - 1)]; }

    bool accept(std::string_view text) {
        const bool found = peek().text == text;
        next += found ? 1 : 0;
        return found;
    }

    void expect(std::string_view text) {
        if (!accept(text))
            expected(fmt::format("`{}`", text));
    }

    [[noreturn]] void fail(const std::string& cause) const { throw InputError(peek().position, cause); }

    [[noreturn]] void expected(std::string_view what) const {
        fail(peek().kind == Token::Kind::End ? fmt::format("expected {} at the end of the expression", what)
                                             : fmt::format("expected {}, not `{}`", what, peek().text));
    }

    Operand at(const Token& token, Operand::Value value) const {
        if (const auto* expression = std::get_if<Expr>(&value); expression && size(*expression) > maximumNodes)
            throw InputError(token.position, "the expression is too large; name a part of it with `let`");
        return {names.kernel, std::move(value), token.position};
    }

    bool isOwn(const Token& token) const { return token.text == "_" || std::ranges::count(own, token.text) != 0; }

    std::string code(std::size_t first, std::size_t end) const {
        std::string text;
        for (std::size_t i = first; i < end; ++i)
            text += tokens[i].text + " ";
        return text;
    }

    /// One past the bracket that closes the one at `open`, or the end.
    std::size_t closing(std::size_t open) const {
        const bool isAngle = tokens[open].text == "<";
        int round = 0, angle = 0;
        for (std::size_t i = open; i + 1 < tokens.size(); ++i) {
            const std::string& text = tokens[i].text;
            round += text == "(" || text == "[" ? 1 : text == ")" || text == "]" ? -1 : 0;
            if (isAngle && round == 0)
                angle += text == "<" ? 1 : text == ">" ? -1 : text == ">>" ? -2 : 0;
            if (round <= 0 && angle <= 0)
                return i + 1;
        }
        return tokens.size() - 1;
    }

    Operand conditional() {
        if (++depth > maximumDepth)
            fail("the expression is nested too deeply");
        Operand result = binary(1);
        if (accept("?")) {
            Expr chosen = conditional().integer();
            expect(":");
            result = result.with(apply(Kind::Select, {result.condition(), std::move(chosen), conditional().integer()}));
        }
        --depth;
        return result;
    }

    Operand binary(unsigned lowest) {
        Operand left = unary();
        for (unsigned previous = 0;;) {
            const auto* found = std::ranges::find(operators, peek().text, &Operator::spelling);
            if (found == std::end(operators) || found->precedence < lowest)
                return left;
            if (found->precedence == relational && previous == relational)
                fail("C would compare the 0 or 1 of the first comparison here; write `a < b && b < c`");
            previous = found->precedence;
            ++next;
            const Operand right = binary(found->precedence + 1);
            left = left.with(
                (found->swapped ? right.combined(found->kind, left) : left.combined(found->kind, right)).value);
        }
    }

    Operand unary() {
        const Token& token = peek();
        if (accept("+"))
            return unary();
        if (accept("-"))
            return at(token, unary().negated().value);
        if (accept("!"))
            return at(token, apply(Kind::Not, {unary().condition()}));
        if (accept("~"))
            return at(token, apply(Kind::Sub, constant(-1), unary().integer()));
        if (accept("*"))
            return unary().element(constant(0));
        if (const std::optional<Shape> type = token.text == "(" ? bracketedType() : std::nullopt)
            return unary().castTo(*type);
        return postfix(primary());
    }

    /// Passes the brackets at the next token if they hold a type.
    std::optional<Shape> bracketedType() {
        const Token& first = peek(1);
        if (isOwn(first) || (first.kind != Token::Kind::Identifier && first.kind != Token::Kind::Keyword))
            return std::nullopt;
        const std::size_t end = closing(next);
        std::optional<Shape> type = names.scope.type(code(next + 1, end - 1));
        if (type)
            next = end;
        return type;
    }

    Operand postfix(Operand operand) {
        for (;;) {
            if (accept("[")) {
                operand = operand.element(conditional().integer());
                expect("]");
                continue;
            }
            if (accept("->"))
                operand = operand.element(constant(0));
            else if (!accept("."))
                return operand;
            if (peek().kind != Token::Kind::Identifier)
                expected("a field's name");
            operand = operand.member(tokens[next++]);
        }
    }

    Operand bracketed() {
        expect("(");
        Operand inner = conditional();
        expect(")");
        return inner;
    }

    Operand primary() {
        const Token& token = peek();
        if (token.text == "(")
            return bracketed();
        if (token.kind == Token::Kind::Literal) {
            const std::optional<Integer> plain = decimal(token.text);
            const std::optional<Number> number = plain ? Number(*plain) : names.scope.constant(token.text);
            if (!number)
                fail(fmt::format("`{}` is not a number of at most 64 bits", token.text));
            ++next;
            return at(token, valueFrom(*number));
        }
        if (token.kind == Token::Kind::End || (token.kind == Token::Kind::Punctuation && token.text != "::"))
            expected("an expression");
        if (isOwn(token) && peek(1).text != "(")
            return at(token, ownName(tokens[next++].text));
        if (token.text == "std" && peek(1).text == "::" && (peek(2).text == "min" || peek(2).text == "max"))
            next += 2;
        const auto* builtin = std::ranges::find(builtins, peek().text, &Builtin::name);
        if (builtin != std::end(builtins) && (builtin->form == Form::Lanes || peek(1).text == "(")) {
            ++next;
            return at(token, builtinValue(*builtin));
        }
        if (accept("static_cast")) {
            const std::optional<Shape> type = peek().text == "<" ? bracketedType() : std::nullopt;
            if (!type)
                expected("a type in angle brackets");
            return bracketed().castTo(*type);
        }
        return sourceName();
    }

    static Operand::Value valueFrom(const Number& number) {
        const auto* whole = std::get_if<Integer>(&number);
        return whole != nullptr ? Operand::Value(constant(*whole)) : std::get<double>(number);
    }

    Operand::Value ownName(const std::string& name) const {
        const auto index = static_cast<std::uint32_t>(std::ranges::find(own, name) - own.begin());
        if (index == own.size())
            return unknown(Kind::Every);
        if (index < names.lets.size())
            return unknown(Kind::Let, index);
        const auto parameter = static_cast<std::uint32_t>(index - names.lets.size());
        return Place{.shape = names.parameters[parameter], .name = name, .parameter = parameter};
    }

    Expr builtinValue(const Builtin& builtin) {
        switch (builtin.form) {
        case Form::Dimension: {
            const Operand dimension = bracketed();
            const Integer index = valueOf(dimension.integer()).value_or(-1);
            if (index < 0 || index > 2)
                dimension.fail("the dimension must be 0, 1 or 2");
            return unknown(builtin.kind, index);
        }
        case Form::Lanes:
            expect(".");
            for (unsigned dimension = 0; dimension < 3; ++dimension)
                if (accept(std::string_view("xyz").substr(dimension, 1)))
                    return unknown(builtin.kind, dimension);
            expected("`x`, `y` or `z`");
        case Form::NoArguments:
            expect("(");
            expect(")");
            return builtin.kind == Kind::Groups ? subGroupCount() : unknown(Kind::SubGroupSize);
        case Form::ImageExtent: return imageExtent(builtin);
        case Form::Arithmetic: break;
        }
        std::vector<Expr> arguments;
        for (unsigned i = 0; i < builtin.number; ++i) {
            expect(i == 0 ? "(" : ",");
            arguments.push_back(conditional().integer());
        }
        expect(")");
        if (builtin.name == "abs")
            return larger(arguments[0], apply(Kind::Sub, constant(0), arguments[0]));
        if (builtin.name == "clamp")
            return smaller(larger(arguments[0], arguments[1]), arguments[2]);
        return (builtin.name == "min" ? smaller : larger)(arguments[0], arguments[1]);
    }

    static Expr subGroupCount() {
        Expr items = constant(1);
        for (unsigned dimension = 0; dimension < 3; ++dimension)
            items = apply(Kind::Mul, items, unknown(Kind::LocalSize, dimension));
        const Expr size = unknown(Kind::SubGroupSize);
        return apply(Kind::Div, apply(Kind::Add, items, apply(Kind::Sub, size, constant(1))), size);
    }

    Expr imageExtent(const Builtin& builtin) {
        const Operand image = bracketed();
        const ir::Object& object = names.kernel.objects[image.object()];
        const unsigned dimension = builtin.number == 3 ? object.imageDimensions - 1 : builtin.number;
        if (dimension >= object.imageDimensions)
            image.fail(fmt::format("`{}` does not apply to `{}`", builtin.name, object.name));
        return {.kind = Kind::ImageExtent, .value = dimension, .index = image.object()};
    }

    /// A name that only Clang knows, with as much of what follows as makes it a constant: `Tile<T>::size`, `sizeof(T)`,
    /// `roundUp(5, 4)`, `table[2]`. Failing that, a cast written as a call or a variable of the program.
    Operand sourceName() {
        const Token& token = peek();
        const std::size_t first = next;
        if (accept("sizeof") && peek().text != "(") {
            const Operand measured = unary();
            if (const auto* place = std::get_if<Place>(&measured.value))
                return at(token, constant(place->shape.bytes));
        }
        next = first;
        accept("::");
        do {
            next += peek().kind != Token::Kind::End ? 1 : 0;
            if (peek().text == "<" && !names.scope.variable(code(first, next)) &&
                !names.scope.constant(code(first, next)))
                next = closing(next);
        } while (accept("::"));
        const std::size_t nameEnd = next;
        const std::string name = code(first, nameEnd);
        if (const std::optional<Shape> type = peek().text == "(" ? names.scope.type(name) : std::nullopt)
            return bracketed().castTo(*type);

        std::size_t end = next;
        while (tokens[end].text == "(" || tokens[end].text == "[" || tokens[end].text == ".")
            end = tokens[end].text == "." ? std::min(end + 2, tokens.size() - 1) : closing(end);
        if (const std::optional<Number> number = names.scope.constant(code(first, end))) {
            next = end;
            return at(token, valueFrom(*number));
        }
        if (const std::optional<Shape> shape = names.scope.variable(name))
            return variable(token, tokens[nameEnd - 1].text, *shape);
        refuse(first, end);
    }

    Operand variable(const Token& token, const std::string& name, const Shape& shape) const {
        const std::vector<ir::Object>& objects = names.kernel.objects;
        const auto matches = [&](const ir::Object& object) {
            return !object.isArgument && object.space != ir::Space::Private &&
                   (object.name == name || object.name.ends_with("::" + name));
        };
        const auto first = objects.begin() + ir::unknownObject + 1;
        if (std::count_if(first, objects.end(), matches) != 1)
            throw UnknownName(
                token.position,
                fmt::format("`{}` is not an argument, a constant or a variable of the program that `{}` uses", name,
                            names.kernel.name),
                name);
        const auto object = static_cast<ir::ObjectId>(std::find_if(first, objects.end(), matches) - objects.begin());
        return at(token, Place{.shape = shape, .name = name, .object = object, .isWhole = true});
    }

    [[noreturn]] void refuse(std::size_t first, std::size_t end) const {
        const Token& token = tokens[first];
        if (std::ranges::count(workItemNames, token.text) != 0)
            throw InputError(
                token.position,
                fmt::format("`{}` differs between work-items, and a fact is about the whole launch", token.text));
        std::vector<std::string> candidates = own;
        std::ranges::copy(names.scope.names(), std::back_inserter(candidates));
        for (const Builtin& builtin : builtins)
            candidates.emplace_back(builtin.name);
        // Of two that differ only in case, the one that starts alike.
        std::ranges::sort(candidates, {},
                          [&](const std::string& name) { return std::pair(name[0] != token.text[0], name); });
        const std::string near = didYouMean(token.text, candidates);
        const bool isCompound = tokens[first + 1].text == "::" || (tokens[first + 1].text == "(" && near.empty());
        if (token.kind != Token::Kind::Identifier || isCompound || std::ranges::count(candidates, token.text) != 0) {
            std::string text = code(first, end);
            std::erase(text, ' ');
            throw InputError(token.position,
                             fmt::format("`{}` is not a constant that `{}` can see", text, names.kernel.name));
        }
        const std::vector<std::string> parameters(own.begin() + std::ssize(names.lets), own.end());
        throw UnknownName(token.position,
                          fmt::format("`{}` has no argument or constant `{}`{}", names.kernel.name, token.text,
                                      !near.empty() || parameters.empty()
                                          ? near
                                          : fmt::format("; its arguments are {}", fmt::join(parameters, ", "))),
                          token.text);
    }

    const Names& names;
    std::vector<std::string> own; ///< The lets, then the parameters.
    std::vector<Token> tokens;
    std::size_t next = 0;
    unsigned depth = 0;
};

/// `_` ranges over the indices of the elements that it selects, so it must select one.
bool indexesElement(const Expr& expression) {
    return expression.kind == Kind::Element ? contains(expression, Kind::Every)
                                            : std::ranges::any_of(expression.operands, indexesElement);
}

Expr checkedCondition(Expr condition, const Position& position) {
    if (contains(condition, Kind::Every) && !indexesElement(condition))
        throw InputError(position, "`_` stands for every index of a buffer, as in `idx[_] < n`, and here indexes none");
    return condition;
}

} // namespace

Expr readInteger(const Names& names, const specs::Text& text) {
    Expr value = Reader(names, text).all().integer();
    if (contains(value, Kind::Every))
        throw InputError(text.position, "`_` stands for every index, so it cannot be part of one size");
    return value;
}

Expr readCondition(const Names& names, const specs::Text& text) {
    return checkedCondition(Reader(names, text).all().condition(), text.position);
}

Expr readBinding(const Names& names, const specs::Binding& binding) {
    // By name first: some scalars, such as the bytes behind bit-fields, have no spelling in C.
    const std::vector<ir::Scalar>& scalars = names.kernel.scalars;
    const auto scalar = std::ranges::find(scalars, binding.name.text, &ir::Scalar::name);
    const auto named = [&]() -> Operand::Value {
        const Expr bits = unknown(Kind::Scalar, scalar - scalars.begin());
        return scalar->isFloat ? Operand::Value(FloatBits{bits, scalar->width}) : bits;
    };
    const Operand target = scalar != scalars.end() ? Operand(names.kernel, named(), binding.name.position)
                                                   : Reader(names, binding.name).all();
    if (const auto* fixed = std::get_if<Expr>(&target.value); fixed != nullptr && valueOf(*fixed))
        target.fail(fmt::format("`{}` is a constant of the source, not an argument", binding.name.text));
    return checkedCondition(target.setTo(Reader(names, binding.value).all()), binding.value.position);
}

std::optional<ir::ObjectId> readNullBinding(const Names& names, const specs::Binding& binding) {
    const std::vector<ir::Object>& objects = names.kernel.objects;
    const auto object = std::ranges::find_if(objects, [&](const ir::Object& candidate) {
        return candidate.isArgument && candidate.name == binding.name.text;
    });
    if (object == objects.end())
        return std::nullopt;
    if (const std::string& value = binding.value.text; value != "0" && value != "NULL" && value != "nullptr")
        throw InputError(
            binding.value.position,
            fmt::format("`{}` is a pointer, which `arg` can only set to NULL; `buffer` gives its size", object->name));
    return object - objects.begin();
}

ir::ObjectId readObject(const Names& names, const specs::Text& text) { return Reader(names, text).all().object(); }

} // namespace gridproof::frontend
