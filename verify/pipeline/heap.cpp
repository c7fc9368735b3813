#include "verify/pipeline/heap.h"

#include <cstdint>
#include <cstdlib>
#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

namespace gridproof::verify {

void useHugePages() {
    constexpr int reserve = 64 << 20;
    constexpr std::uintptr_t hugePage = 2 << 20;
    mallopt(M_MMAP_THRESHOLD, reserve / 2);
    mallopt(M_TRIM_THRESHOLD, reserve * 4);
    mallopt(M_TOP_PAD, reserve);

    // A block larger than the free end of the heap makes malloc grow it by the reserve.
    char* const before = static_cast<char*>(sbrk(0));
    void* volatile block = std::malloc(hugePage);
    std::free(block);
    char* const start = before + (-reinterpret_cast<std::uintptr_t>(before) % hugePage);
    if (char* const end = static_cast<char*>(sbrk(0)); end > start)
        madvise(start, end - start, MADV_HUGEPAGE);
}

} // namespace gridproof::verify
