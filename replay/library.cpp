#include "replay/library.h"

#include <cmath>
#include <numbers>
#include <unordered_map>

namespace gridproof::replay {
namespace {

using std::numbers::pi;

template <typename... Operands>
using Table = std::unordered_map<std::string_view, double (*)(Operands...)>;

const Table<double>& unary() {
    static const Table<double> table{
        {"acos", ::acos},
        {"acosh", ::acosh},
        {"asin", ::asin},
        {"asinh", ::asinh},
        {"atan", ::atan},
        {"atanh", ::atanh},
        {"cbrt", ::cbrt},
        {"cos", ::cos},
        {"cosh", ::cosh},
        {"erf", ::erf},
        {"erfc", ::erfc},
        {"exp", ::exp},
        {"exp2", ::exp2},
        {"expm1", ::expm1},
        {"lgamma", ::lgamma},
        {"log", ::log},
        {"log10", ::log10},
        {"log1p", ::log1p},
        {"log2", ::log2},
        {"logb", ::logb},
        {"sin", ::sin},
        {"sinh", ::sinh},
        {"sqrt", ::sqrt},
        {"tan", ::tan},
        {"tanh", ::tanh},
        {"tgamma", ::tgamma},
        {"acospi", [](double x) { return std::acos(x) / pi; }},
        {"asinpi", [](double x) { return std::asin(x) / pi; }},
        {"atanpi", [](double x) { return std::atan(x) / pi; }},
        {"exp10", [](double x) { return std::pow(10.0, x); }},
        {"rcbrt", [](double x) { return 1 / std::cbrt(x); }},
        {"rsqrt", [](double x) { return 1 / std::sqrt(x); }},
    };
    return table;
}

const Table<double, double>& binary() {
    static const Table<double, double> table{
        {"atan2", ::atan2},
        {"copysign", ::copysign},
        {"fdim", ::fdim},
        {"fmod", ::fmod},
        {"hypot", ::hypot},
        {"pow", ::pow},
        {"remainder", ::remainder},
        {"atan2pi", [](double y, double x) { return std::atan2(y, x) / pi; }},
        {"powr", [](double x, double y) { return x < 0 ? std::nan("") : std::pow(x, y); }},
    };
    return table;
}

const Table<double, int>& withInteger() {
    static const Table<double, int> table{
        {"ldexp", ::ldexp},
        {"scalbn", ::scalbn},
        {"pown", [](double x, int n) { return std::pow(x, n); }},
    };
    return table;
}

template <typename... Operands>
std::optional<double> call(const Table<Operands...>& table, std::string_view name, Operands... operands) {
    const auto entry = table.find(name);
    return entry == table.end() ? std::nullopt : std::optional(entry->second(operands...));
}

} // namespace

std::optional<std::uint64_t> callLibrary(std::string_view name, unsigned width, std::span<const ir::Bits> operands) {
    const auto real = [&](std::size_t index) { return ir::floatValue(operands[index]); };
    std::optional<double> result;
    if (operands.size() == 1) {
        result = call(unary(), name, real(0));
    } else if (operands.size() == 2) {
        const auto whole = static_cast<int>(ir::signExtend(operands[1].value, operands[1].width));
        result = call(binary(), name, real(0), real(1));
        if (!result)
            result = call(withInteger(), name, real(0), whole);
    } else if (operands.size() == 3 && (name == "fma" || name == "mad")) {
        const auto single = [&](std::size_t index) { return static_cast<float>(real(index)); };
        result = width == 32 ? std::fma(single(0), single(1), single(2)) : std::fma(real(0), real(1), real(2));
    }
    return result ? std::optional(ir::floatBits(*result, width)) : std::nullopt;
}

} // namespace gridproof::replay
