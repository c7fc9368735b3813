// A result as one line: "<version> <checksum> <JSON>", where each struct is the array of its fields.
#include "report/result.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/JSON.h>

#include <tuple>

namespace gridproof::report {
namespace {

namespace json = llvm::json;

constexpr std::string_view version = "gridproof-result-1";

// A structured binding must name every member, so a field that is added to a struct and not here fails to compile.
#define GRIDPROOF_FIELDS(Type, ...)                                                                                    \
    template <typename T>                                                                                              \
        requires std::is_same_v<std::remove_const_t<T>, Type>                                                          \
    auto fields(T& value) {                                                                                            \
        auto& [__VA_ARGS__] = value;                                                                                   \
        return std::tie(__VA_ARGS__);                                                                                  \
    }

GRIDPROOF_FIELDS(Position, file, line, column)
GRIDPROOF_FIELDS(PerProperty<Status>, values)
GRIDPROOF_FIELDS(Excerpt, position, line, begin, end)
GRIDPROOF_FIELDS(Listing, file, firstLine, lines)
GRIDPROOF_FIELDS(Call, function, position)
GRIDPROOF_FIELDS(Iteration, loopLine, number)
GRIDPROOF_FIELDS(PassedBarrier, name, line, iterations)
GRIDPROOF_FIELDS(WorkItem, global, local, group)
GRIDPROOF_FIELDS(Site, source, access, action, workItem, callPath, iterations, barriers, barrierCount, offset, bytes)
GRIDPROOF_FIELDS(NamedValue, name, text)
GRIDPROOF_FIELDS(Launch, dimensions, global, local, offset, subGroupSize, arguments, contents)
GRIDPROOF_FIELDS(Object, name, space, elementType, elementBytes, bytes)
GRIDPROOF_FIELDS(Edit, line, before, after)
GRIDPROOF_FIELDS(Advice, kind, text, outcome, edits, facts)
GRIDPROOF_FIELDS(File, name, contents)
GRIDPROOF_FIELDS(Finding, kind, confirmed, message, fingerprint, suppressed, pattern, sites, launch, object, byteOffset,
                 sameValue, notes, wanted, advice, listings, reproducer)
GRIDPROOF_FIELDS(Error, source, message)
GRIDPROOF_FIELDS(Seconds, encode, solve, replay, advice, compile, lower, resolve)
GRIDPROOF_FIELDS(Result, file, kernel, launch, language, verdict, properties, assumptions, findings, cached, position,
                 error, notes, seconds, peakBytes)

template <typename T>
concept Optional = requires(T value) { value.has_value(); };

template <typename T>
void write(json::OStream& out, const T& value) {
    if constexpr (std::is_same_v<T, std::string>) {
        // Paths and copied source may be in any encoding, which JSON cannot hold.
        out.value(json::isUTF8(value) ? json::Value(value) : json::Array{llvm::toHex(value)});
    } else if constexpr (std::is_floating_point_v<T>) {
        out.value(value);
    } else if constexpr (std::is_scalar_v<T>) {
        out.value(static_cast<std::int64_t>(value));
    } else {
        out.arrayBegin();
        if constexpr (Optional<T>) {
            if (value)
                write(out, *value);
        } else if constexpr (std::ranges::range<T>) {
            for (const auto& element : value)
                write(out, element);
        } else {
            std::apply([&](const auto&... field) { (write(out, field), ...); }, fields(value));
        }
        out.arrayEnd();
    }
}

template <typename T>
bool read(const json::Value& in, T& value) {
    const json::Array* array = in.getAsArray();
    if constexpr (std::is_same_v<T, std::string>) {
        const bool isHex = array != nullptr && array->size() == 1;
        const auto text = (isHex ? array->front() : in).getAsString();
        value = text.value_or("").str();
        return text && (!isHex || llvm::tryGetFromHex(*text, value));
    } else if constexpr (std::is_floating_point_v<T>) {
        value = in.getAsNumber().value_or(0);
        return in.getAsNumber().has_value();
    } else if constexpr (std::is_scalar_v<T>) {
        value = static_cast<T>(in.getAsInteger().value_or(0));
        return in.getAsInteger().has_value();
    } else {
        if (array == nullptr)
            return false;
        auto next = array->begin();
        const auto readNext = [&](auto& part) {
            if (next == array->end())
                return false;
            return read(*next++, part);
        };
        if constexpr (Optional<T>) {
            return array->empty() || readNext(value.emplace());
        } else if constexpr (std::ranges::range<T>) {
            if constexpr (requires { value.resize(0); })
                value.resize(array->size());
            return std::all_of(value.begin(), value.end(), readNext);
        } else {
            return std::apply([&](auto&... field) { return (readNext(field) && ...); }, fields(value));
        }
    }
}

std::string header(std::string_view body) { return std::string(version) + ' ' + digest(body) + ' '; }

} // namespace

std::string serialise(const Result& result) {
    std::string body;
    llvm::raw_string_ostream stream(body);
    json::OStream out(stream);
    write(out, result);
    return header(body) + body;
}

std::optional<Result> deserialise(std::string_view text) {
    const std::string_view body = text.substr(std::min(header("").size(), text.size()));
    if (!text.starts_with(header(body)))
        return std::nullopt;
    const auto parsed = llvm::expectedToStdOptional(json::parse(body));
    Result result;
    return parsed && read(*parsed, result) ? std::optional(std::move(result)) : std::nullopt;
}

} // namespace gridproof::report
