// gridproof_cuda.h has declared the runtime. Host code also counts on what the toolkit's header brings with it.
#pragma once

#if __has_include(<utility>) && !__has_include(<gridproof_gpuverify.h>)
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <utility>
#endif
