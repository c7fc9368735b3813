// Included before every CUDA source.
#pragma once
