#include "report/result.h"

namespace gridproof::report {

std::vector<Position> Finding::positions() const {
    std::vector<Position> all;
    for (const Site& site : sites)
        all.push_back(site.source.position);
    return all;
}

} // namespace gridproof::report
