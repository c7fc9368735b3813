// Included before every OpenCL source. Clang declares the standard builtins itself.
#pragma once
