// What passes along the edges of a loop.
#pragma once

#include "encoder/summary.h"

namespace gridproof::encoder {

/// Takes out the edge that goes back to the header, if there is one.
template <typename Edges>
auto takeBackEdge(Edges& edges, ir::BlockId header) {
    std::optional<typename Edges::value_type> back;
    if (const auto found = std::ranges::find(edges, header, &Edges::value_type::target); found != edges.end()) {
        back = std::move(*found);
        edges.erase(found);
    }
    return back;
}

/// Visits the values that pass from one iteration to the next: the phis that matter, then the clocks.
template <typename Edge, typename Visit>
void forEachCarried(Edge& edge, const Visit& visit) {
    std::size_t index = 0;
    for (auto& phi : edge.phis)
        if (phi)
            visit(phi, index++);
    for (std::size_t clock = 0; clock < ClockCount; ++clock)
        visit(edge.state.clocks[clock], index++);
}

} // namespace gridproof::encoder
