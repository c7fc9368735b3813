#include "verify/advice/formula.h"

#include "support/saturation.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/ADT/STLExtras.h>

namespace gridproof::verify {
namespace {

using Kind = ir::Expr::Kind;

template <typename Replace>
Formula substitute(const Formula& formula, const Replace& replace) {
    Formula sum;
    for (const auto& [product, coefficient] : formula.terms()) {
        Formula term = coefficient;
        for (const Unknown unknown : product)
            term = term * replace(unknown);
        sum = sum + term;
    }
    return sum;
}

std::optional<Unknown> unknownOf(const ir::Expr& expression) {
    if (expression.kind < Kind::Scalar || expression.kind > Kind::GlobalOffset)
        return std::nullopt;
    return Unknown{expression.kind, expression.index};
}

std::string nameOf(Unknown unknown, const ir::Kernel& kernel, const ir::Launch& launch) {
    if (unknown.kind == Kind::Scalar)
        return kernel.scalars[unknown.index].name;
    if (unknown.kind == Kind::Let)
        return launch.lets[unknown.index];
    constexpr std::array openCl{"get_global_size({0})", "get_local_size({0})", "get_num_groups({0})",
                                "get_global_offset({0})"};
    constexpr std::array cuda{"gridDim.{1} * blockDim.{1}", "blockDim.{1}", "gridDim.{1}", "0"};
    const auto row = static_cast<std::size_t>(unknown.kind) - static_cast<std::size_t>(Kind::GlobalSize);
    return fmt::format(fmt::runtime((kernel.language == Language::Cuda ? cuda : openCl)[row]), unknown.index,
                       "xyz"[unknown.index]);
}

} // namespace

Formula::Formula(Product product, Integer coefficient) {
    std::ranges::sort(product);
    if (coefficient != 0)
        coefficients.emplace(std::move(product), coefficient);
}

Formula operator+(Formula a, const Formula& b) {
    for (const auto& [product, coefficient] : b.coefficients) {
        Integer& sum = a.coefficients[product];
        sum = std::clamp(sum + coefficient, -huge, huge);
        if (sum == 0)
            a.coefficients.erase(product);
    }
    return a;
}

Formula operator*(const Formula& a, const Formula& b) {
    Formula sum;
    for (const auto& [left, leftCoefficient] : a.coefficients)
        for (const auto& [right, rightCoefficient] : b.coefficients) {
            Formula::Product product = left;
            llvm::append_range(product, right);
            sum = std::move(sum) + Formula(std::move(product), saturatingProduct(leftCoefficient, rightCoefficient));
        }
    return sum;
}

std::optional<Integer> Formula::constant() const {
    if (coefficients.empty())
        return 0;
    const auto& [product, coefficient] = *coefficients.rbegin();
    return product.empty() ? std::optional(coefficient) : std::nullopt;
}

std::optional<Formula> Formula::dividedBy(Integer divisor) const {
    Formula quotient;
    for (const auto& [product, coefficient] : coefficients) {
        if (divisor <= 0 || (!product.empty() && coefficient % divisor != 0))
            return std::nullopt;
        quotient = quotient + Formula(product, floorDivide(coefficient, divisor));
    }
    return quotient;
}

bool Formula::covers(const Formula& other) const {
    const Formula excess = substitute(*this - other, [](Unknown unknown) { return Formula(unknown) + 1; });
    return llvm::all_of(excess.coefficients, [](const auto& term) { return term.second > 0; });
}

bool Formula::isSimple() const {
    return coefficients.size() <= 8 && llvm::all_of(coefficients, [](const auto& term) {
               return term.first.size() <= 5 && magnitude(term.second) < powerOfTwo(48);
           });
}

Integer Formula::valueIn(const ir::Kernel& kernel, const ir::Configuration& configuration) const {
    const auto valueOf = [&](Unknown unknown) -> Integer {
        const std::uint32_t index = unknown.index;
        switch (unknown.kind) {
        case Kind::Scalar:
            return wrapTo(configuration.scalars[index], kernel.scalars[index].width, kernel.scalars[index].isSigned);
        case Kind::Let: return configuration.lets[index];
        case Kind::GlobalSize: return configuration.global[index];
        case Kind::LocalSize: return configuration.local[index];
        case Kind::Groups: return ceilDivide(configuration.global[index], configuration.local[index]);
        default: return configuration.offset[index];
        }
    };
    return *substitute(*this, valueOf).constant();
}

ir::Expr combine(Kind kind, ir::Expr left, ir::Expr right) {
    return {.kind = kind, .operands = {std::move(left), std::move(right)}};
}

ir::Expr Formula::expression() const {
    ir::Expr sum;
    for (const auto& [product, coefficient] : coefficients) {
        ir::Expr term{.value = coefficient};
        for (const Unknown unknown : product)
            term = combine(Kind::Mul, std::move(term), {.kind = unknown.kind, .index = unknown.index});
        sum = combine(Kind::Add, std::move(sum), std::move(term));
    }
    return sum;
}

std::string Formula::text(const ir::Kernel& kernel, const ir::Launch& launch) const {
    std::vector<std::pair<Product, Integer>> ordered(coefficients.begin(), coefficients.end());
    std::ranges::sort(ordered, std::less{}, [](const auto& term) {
        return std::tuple(term.second < 0 || term.first.empty(), ~term.first.size(), term.first);
    });
    std::string text;
    for (const auto& [product, coefficient] : ordered) {
        std::vector<std::string> factors;
        if (magnitude(coefficient) != 1 || product.empty())
            factors.push_back(toString(magnitude(coefficient)));
        for (const Unknown unknown : product)
            factors.push_back(nameOf(unknown, kernel, launch));
        const char* sign = text.empty() ? (coefficient < 0 ? "-" : "") : (coefficient < 0 ? " - " : " + ");
        text += fmt::format("{}{}", sign, fmt::join(factors, " * "));
    }
    return text.empty() ? "0" : text;
}

KnownValues::KnownValues(const ir::Kernel& kernel, const ir::Launch& launch)
    : prefersGlobalSize(kernel.language == Language::OpenCl && launch.uniformGroups) {
    for (const ir::Fact& fact : launch.facts)
        learn(fact.condition);
    for (std::uint32_t dimension = 0; dimension < 3; ++dimension) {
        const Unknown global{Kind::GlobalSize, dimension}, groups{Kind::Groups, dimension};
        const Formula local = (*this)[{Kind::LocalSize, dimension}];
        if (const std::optional<Integer> size = local.constant())
            define(groups, ((*this)[global] + (*size - 1)).dividedBy(*size));
        if (launch.uniformGroups && (values.contains(groups) || !prefersGlobalSize))
            define(global, (*this)[groups] * local);
    }
}

void KnownValues::learn(const ir::Expr& condition) {
    if (condition.kind == Kind::And)
        for (const ir::Expr& operand : condition.operands)
            learn(operand);
    if (condition.kind != Kind::Eq)
        return;
    // The kernel's own arguments read best, so they give way only to numbers.
    for (const bool flipped : {false, true}) {
        const std::optional<Unknown> unknown = unknownOf(condition.operands[flipped ? 1 : 0]);
        const std::optional<Formula> value = of(condition.operands[flipped ? 0 : 1]);
        if (unknown && value && (unknown->kind >= Kind::GlobalSize || value->constant()))
            define(*unknown, value);
    }
}

void KnownValues::define(Unknown unknown, const std::optional<Formula>& value) {
    const auto mentionsIt = [&](const auto& term) { return llvm::is_contained(term.first, unknown); };
    if (!value || values.contains(unknown) || llvm::any_of(value->terms(), mentionsIt))
        return;
    values.emplace(unknown, *value);
    for (auto& [other, known] : values)
        known = substitute(known, [&](Unknown one) { return (*this)[one]; });
}

Formula KnownValues::operator[](Unknown unknown) const {
    const auto known = values.find(unknown);
    return known == values.end() ? Formula(unknown) : known->second;
}

std::size_t KnownValues::countOpen(const std::set<std::uint32_t>& scalars) const {
    return llvm::count_if(scalars, [&](std::uint32_t id) { return !(*this)[{Kind::Scalar, id}].constant(); });
}

std::optional<Formula> KnownValues::of(const ir::Expr& expression) const {
    if (expression.kind == Kind::Constant)
        return expression.value;
    if (const std::optional<Unknown> unknown = unknownOf(expression))
        return (*this)[*unknown];
    if (expression.operands.size() != 2)
        return std::nullopt;
    const std::optional<Formula> left = of(expression.operands[0]), right = of(expression.operands[1]);
    if (!left || !right || !left->isSimple() || !right->isSimple())
        return std::nullopt;
    const std::optional<Integer> number = right->constant();
    switch (expression.kind) {
    case Kind::Add: return *left + *right;
    case Kind::Sub: return *left - *right;
    case Kind::Mul: return *left * *right;
    case Kind::Div: return number ? left->dividedBy(*number) : std::nullopt;
    case Kind::Shl: return number >= 0 && number <= 64 ? std::optional(*left * powerOfTwo(*number)) : std::nullopt;
    default: return std::nullopt;
    }
}

Formula KnownValues::tidy(const Formula& formula) const {
    if (!prefersGlobalSize)
        return formula;
    Formula sum;
    for (auto [product, coefficient] :
         std::vector<std::pair<Formula::Product, Integer>>(formula.terms().begin(), formula.terms().end())) {
        for (std::uint32_t dimension = 0; dimension < 3; ++dimension) {
            const auto groups = llvm::find(product, Unknown{Kind::Groups, dimension});
            const auto local = llvm::find(product, Unknown{Kind::LocalSize, dimension});
            if (groups != product.end() && local != product.end()) {
                local->kind = Kind::GlobalSize;
                product.erase(groups);
            }
        }
        sum = sum + substitute(Formula(product, coefficient), [&](Unknown unknown) { return (*this)[unknown]; });
    }
    return sum;
}

} // namespace gridproof::verify
