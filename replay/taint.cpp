#include "replay/taint.h"

#include <algorithm>

namespace gridproof::replay {

Taint Taints::undefined(ir::ValueId instruction) {
    Taint& taint = singles[instruction];
    if (taint == 0)
        taint = intern({instruction});
    return taint;
}

Taint Taints::joinDistinct(Taint a, Taint b) {
    if (isOpaque(a | b))
        return isOpaque(a) ? a : b;
    const Taint left = a & taintIndex, right = b & taintIndex;
    if (left == 0 || right == 0 || left == right)
        return a | b;
    Taint& joined = unions[std::uint64_t{left} << 32 | right];
    if (joined == 0) {
        constexpr std::size_t mostNamed = 8;
        std::vector<ir::ValueId> both;
        std::ranges::set_union(sets[left], sets[right], std::back_inserter(both));
        both.resize(std::min(both.size(), mostNamed));
        joined = intern(both);
    }
    return joined | ((a | b) & ~taintIndex);
}

Taint Taints::intern(const std::vector<ir::ValueId>& set) {
    const auto [entry, isNew] = indices.try_emplace(set, sets.size());
    if (isNew)
        sets.push_back(set);
    return entry->second;
}

} // namespace gridproof::replay
