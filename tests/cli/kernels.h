// Small kernels with known verdicts.
#pragma once

#include <string>

namespace gridproof::testing {

/// Proved if `out` has an element for each work-item.
inline std::string fill(const std::string& name = "fill") {
    return "__kernel void " + name + "(__global int *out, int n) {\n    out[get_global_id(0)] = n;\n}\n";
}

/// A race on its second line.
inline std::string count(const std::string& comment = "") {
    return "__kernel void count(__global int *total) {\n    total[0] += 1;" + comment + "\n}\n";
}

inline const std::string fillFacts = "// gridproof: global(64) local(8) buffer(out, 64)\n";
inline const std::string countFacts = "// gridproof: global(64) local(8) buffer(total, 1)\n";

} // namespace gridproof::testing
