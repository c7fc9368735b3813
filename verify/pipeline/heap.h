// Page faults are a third of the time of a small proof: a Z3 context alone touches 17 MB.
#pragma once

namespace gridproof::verify {

/// Has malloc serve the next tens of megabytes from huge pages, where the system has them, and keep what is freed.
void useHugePages();

} // namespace gridproof::verify
