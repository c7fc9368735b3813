// In this dialect, cuda.h brings cooperative groups with it.
#pragma once

#include_next <cuda.h>

#include <cooperative_groups.h>
