// The kernel's own source, compiled for the host. Each thread of a warp is a coroutine that runs alone up to the next
// barrier, so a missing barrier gives wrong digests.
#include <ucontext.h>

#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <memory>

namespace kernel {

struct alignas(16) uint4 {
    unsigned x, y, z, w;
};

struct Index {
    unsigned x;
};

struct Thread {
    ucontext_t context;
    char stack[32 << 10];
};

// The caller runs one launch at a time.
static Index blockIdx, threadIdx;
static ucontext_t scheduler;
static Thread threads[32];
static unsigned finished;
static char* argument;

static void __syncwarp() {
    swapcontext(&threads[threadIdx.x].context, &scheduler);
}

static unsigned __byte_perm(unsigned x, unsigned y, unsigned selector) {
    const uint64_t bytes = static_cast<uint64_t>(y) << 32 | x;
    unsigned result = 0;
    for (unsigned i = 0; i < 4; i++) {
        result |= static_cast<unsigned>(bytes >> 8 * (selector >> 4 * i & 7) & 0xff) << 8 * i;
    }
    return result;
}

#define __device__
#define __global__
#define __forceinline__ inline
#define __launch_bounds__(threads)
#define __shared__ static
#include "../../main/cuda/fingerprint.cu"

static void runThread() {
    fingerprint(argument);
    finished++;
}

static void start(Thread& thread) {
    getcontext(&thread.context);
    thread.context.uc_stack = {thread.stack, 0, sizeof thread.stack};
    thread.context.uc_link = &scheduler;
    makecontext(&thread.context, runThread, 0);
}

// Returns false if some threads of a warp ended while others waited at a barrier.
static bool launch(unsigned blocks, char* batch) {
    argument = batch;
    for (blockIdx.x = 0; blockIdx.x < blocks; blockIdx.x++) {
        for (Thread& thread : threads) {
            start(thread);
        }
        for (finished = 0; finished == 0;) {
            for (threadIdx.x = 0; threadIdx.x < WARP; threadIdx.x++) {
                swapcontext(&scheduler, &threads[threadIdx.x].context);
            }
        }
        if (finished != WARP) {
            return false;
        }
    }
    return true;
}

}  // namespace kernel
