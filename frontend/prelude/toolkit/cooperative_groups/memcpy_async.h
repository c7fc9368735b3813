// CUB includes this, and the toolkit's version would bring its own groups. A kernel that calls these is undecided.
#pragma once

#include <cooperative_groups.h>

namespace cooperative_groups {
template <class Group, class... Arguments>
__device__ void memcpy_async(const Group&, Arguments...);
template <class Group>
__device__ void wait(const Group&);
template <unsigned Stages, class Group>
__device__ void wait_prior(const Group&);
} // namespace cooperative_groups
