#include "replay/library.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <unordered_map>

namespace gridproof::replay {
namespace {

using std::numbers::pi;

struct Call {
    std::span<const ir::Bits> operands;
    unsigned part = 0;
    Language language = Language::OpenCl;

    double operator[](std::size_t index) const { return index < operands.size() ? ir::floatValue(operands[index]) : 0; }
    int whole() const { return static_cast<int>(ir::signExtend(operands.back().value, operands.back().width)); }

    /// Of the first `lanes` operands less the rest.
    double distance(std::size_t lanes) const {
        double total = 0;
        for (std::size_t lane = 0; lane < lanes; ++lane)
            total = std::hypot(total, (*this)[lane] - (*this)[lanes + lane]);
        return total;
    }

    double length() const { return distance(operands.size()); }
};

template <double (*function)(double)>
double unary(const Call& x) {
    return function(x[0]);
}

template <double (*function)(double, double)>
double binary(const Call& x) {
    return function(x[0], x[1]);
}

/// Exactly 0 at each whole number.
double sinPi(double x) { return std::remainder(x, 1) == 0 ? 0 : std::sin(std::remainder(x, 2) * pi); }

double cross(const Call& x) {
    const std::size_t lanes = x.operands.size() / 2, next = (x.part + 1) % 3, last = (x.part + 2) % 3;
    return x.part == 3 ? 0 : x[next] * x[lanes + last] - x[last] * x[lanes + next];
}

double smoothStep(const Call& x) {
    const double t = std::clamp((x[2] - x[0]) / (x[1] - x[0]), 0.0, 1.0);
    return t * t * (3 - 2 * t);
}

/// OpenCL returns the sine, and CUDA stores it through its first pointer.
bool wantsSine(const Call& x) { return x.part == (x.language == Language::OpenCl ? 0 : 1); }

const std::unordered_map<std::string_view, double (*)(const Call&)>& functions() {
    static const std::unordered_map<std::string_view, double (*)(const Call&)> table{
        {"acos", unary<::acos>},
        {"acosh", unary<::acosh>},
        {"acospi", [](const Call& x) { return std::acos(x[0]) / pi; }},
        {"asin", unary<::asin>},
        {"asinh", unary<::asinh>},
        {"asinpi", [](const Call& x) { return std::asin(x[0]) / pi; }},
        {"atan", unary<::atan>},
        {"atan2", binary<::atan2>},
        {"atan2pi", [](const Call& x) { return std::atan2(x[0], x[1]) / pi; }},
        {"atanh", unary<::atanh>},
        {"atanpi", [](const Call& x) { return std::atan(x[0]) / pi; }},
        {"cbrt", unary<::cbrt>},
        {"cos", unary<::cos>},
        {"cosh", unary<::cosh>},
        {"cospi", [](const Call& x) { return sinPi(std::remainder(x[0], 2) + 0.5); }},
        {"cross", cross},
        {"degrees", [](const Call& x) { return x[0] * 180 / pi; }},
        {"distance", [](const Call& x) { return x.distance(x.operands.size() / 2); }},
        {"divide", [](const Call& x) { return x[0] / x[1]; }},
        {"erf", unary<::erf>},
        {"erfc", unary<::erfc>},
        {"exp", unary<::exp>},
        {"exp10", [](const Call& x) { return std::pow(10.0, x[0]); }},
        {"exp2", unary<::exp2>},
        {"expm1", unary<::expm1>},
        {"fdim", binary<::fdim>},
        {"fma", [](const Call& x) { return std::fma(x[0], x[1], x[2]); }},
        {"fmod", binary<::fmod>},
        {"hypot", binary<::hypot>},
        {"ldexp", [](const Call& x) { return std::ldexp(x[0], x.whole()); }},
        {"length", [](const Call& x) { return x.length(); }},
        {"lgamma", unary<::lgamma>},
        {"log", unary<::log>},
        {"log10", unary<::log10>},
        {"log1p", unary<::log1p>},
        {"log2", unary<::log2>},
        {"logb", unary<::logb>},
        {"normalize", [](const Call& x) { return x.length() == 0 ? x[x.part] : x[x.part] / x.length(); }},
        {"normcdf", [](const Call& x) { return std::erfc(-x[0] / std::numbers::sqrt2) / 2; }},
        {"pow", binary<::pow>},
        {"powi", [](const Call& x) { return std::pow(x[0], x.whole()); }},
        {"pown", [](const Call& x) { return std::pow(x[0], x.whole()); }},
        {"powr", [](const Call& x) { return std::exp2(x[1] * std::log2(x[0])); }},
        {"radians", [](const Call& x) { return x[0] * pi / 180; }},
        {"rcbrt", [](const Call& x) { return 1 / std::cbrt(x[0]); }},
        {"recip", [](const Call& x) { return 1 / x[0]; }},
        {"remainder", binary<::remainder>},
        {"rsqrt", [](const Call& x) { return 1 / std::sqrt(x[0]); }},
        {"scalbn", [](const Call& x) { return std::ldexp(x[0], x.whole()); }},
        {"sin", unary<::sin>},
        {"sincos", [](const Call& x) { return wantsSine(x) ? std::sin(x[0]) : std::cos(x[0]); }},
        {"sinh", unary<::sinh>},
        {"sinpi", unary<sinPi>},
        {"smoothstep", smoothStep},
        {"sqrt", unary<::sqrt>},
        {"tan", unary<::tan>},
        {"tanh", unary<::tanh>},
        {"tgamma", unary<::tgamma>},
    };
    return table;
}

} // namespace

std::optional<std::uint64_t> callLibrary(std::string_view name, Language language, unsigned width,
                                         std::span<const ir::Bits> operands) {
    // The fast forms promise less than the exact ones, whose results they may therefore give.
    for (const std::string_view prefix : {"native_", "half_", "fast_", "__"})
        name.remove_prefix(name.starts_with(prefix) ? prefix.size() : 0);
    const std::size_t dot = name.find('.');
    const auto entry = functions().find(name.substr(0, dot));
    if (entry == functions().end())
        return std::nullopt;
    const unsigned part = dot == std::string_view::npos ? 0 : name.back() - '0';
    return ir::floatBits(entry->second({operands, part, language}), width);
}

} // namespace gridproof::replay
