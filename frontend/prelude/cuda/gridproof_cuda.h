// What nvcc declares before every source. A function without a body here is in the builtin table (frontend/lower).
//
// Functions are templates even where they need not be: the C library, and the user, can then declare their own of the
// same name, and those win.
#pragma once

#include <gridproof/language.h>

#include <gridproof/device_api.h>
#include <gridproof/library.h>
#include <gridproof/textures.h>
#include <gridproof/vectors.h>

// Kernels in the GPUVerify dialect come without host code.
#if !__has_include(<gridproof_gpuverify.h>)
#include <gridproof/host_api.h>
#endif
