// A stand-in for libcuda.so.1 with two devices, which runs the kernel on the host. It is compiled against NVIDIA's own
// header, and lets JCuda and all the code above it run on a machine with no GPU. It refuses what the documentation
// forbids, and does a stream's work only when that is waited for.
#include <cuda.h>

#include <cstdio>
#include <functional>
#include <map>
#include <mutex>
#include <vector>

#include "host_kernel.h"

using Allocations = std::map<uintptr_t, size_t>;

struct CUfunc_st {};

struct CUmod_st {
    CUfunc_st function;
};

struct CUstream_st {
    CUcontext owner;
    std::vector<std::function<bool()>> pending;
};

struct CUctx_st {
    Allocations device, pinned;
    CUmod_st module;
    bool destroyed = false;
};

namespace {

constexpr int DEVICES = 2;
constexpr size_t MEMORY_BYTES = size_t{4} << 30;
constexpr size_t ALIGNMENT = 256;

std::mutex mutex;
thread_local CUcontext current;
bool initialized;

void* allocate(Allocations& allocations, size_t bytes) {
    void* memory = aligned_alloc(ALIGNMENT, (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT);
    allocations[reinterpret_cast<uintptr_t>(memory)] = bytes;
    return memset(memory, 0xa5, bytes);
}

CUresult release(Allocations& allocations, uintptr_t address) {
    if (allocations.erase(address) == 0) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    free(reinterpret_cast<void*>(address));
    return CUDA_SUCCESS;
}

bool holds(const Allocations& allocations, uintptr_t address, size_t bytes) {
    auto after = allocations.upper_bound(address);
    return after != allocations.begin() && address + bytes <= std::prev(after)->first + std::prev(after)->second;
}

CUresult copy(uintptr_t to, const Allocations& targets, uintptr_t from, const Allocations& sources, size_t bytes,
              CUstream stream) {
    if (!holds(targets, to, bytes) || !holds(sources, from, bytes)) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    stream->pending.push_back([=] {
        memcpy(reinterpret_cast<void*>(to), reinterpret_cast<void*>(from), bytes);
        return true;
    });
    return CUDA_SUCCESS;
}

}  // namespace

#define REQUIRE(condition, error) \
    if (!(condition)) return CUDA_ERROR_##error

#define IN_CONTEXT                           \
    std::lock_guard<std::mutex> lock(mutex); \
    REQUIRE(current != nullptr && !current->destroyed, INVALID_CONTEXT)

#define IN_STREAM(stream) \
    IN_CONTEXT;           \
    REQUIRE(stream != nullptr && stream->owner == current, INVALID_HANDLE)

CUresult cuInit(unsigned flags) {
    REQUIRE(flags == 0, INVALID_VALUE);
    const char* visible = getenv("CUDA_VISIBLE_DEVICES");
    REQUIRE(visible == nullptr || *visible != 0, NO_DEVICE);
    initialized = true;
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetCount(int* count) {
    REQUIRE(initialized, NOT_INITIALIZED);
    *count = DEVICES;
    return CUDA_SUCCESS;
}

CUresult cuDeviceGet(CUdevice* device, int ordinal) {
    REQUIRE(ordinal >= 0 && ordinal < DEVICES, INVALID_DEVICE);
    *device = ordinal;
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetName(char* name, int length, CUdevice) {
    snprintf(name, length, "host emulation");
    return CUDA_SUCCESS;
}

// JCuda was built with CUDA 12, whose cuCtxCreate is this one.
extern "C" CUresult cuCtxCreate_v2(CUcontext* context, unsigned flags, CUdevice) {
    REQUIRE(flags == CU_CTX_SCHED_BLOCKING_SYNC, INVALID_VALUE);
    REQUIRE(current == nullptr, INVALID_CONTEXT);
    *context = current = new CUctx_st;
    return CUDA_SUCCESS;
}

CUresult cuCtxPopCurrent(CUcontext* context) {
    IN_CONTEXT;
    *context = current;
    current = nullptr;
    return CUDA_SUCCESS;
}

// The real driver has a stack. This one insists that each thread is left as it was found, which here is with no context.
CUresult cuCtxPushCurrent(CUcontext context) {
    REQUIRE(current == nullptr, INVALID_CONTEXT);
    current = context;
    return CUDA_SUCCESS;
}

CUresult cuCtxDestroy(CUcontext context) {
    std::lock_guard<std::mutex> lock(mutex);
    for (Allocations* allocations : {&context->device, &context->pinned}) {
        while (!allocations->empty()) {
            release(*allocations, allocations->begin()->first);
        }
    }
    context->destroyed = true;
    current = current == context ? nullptr : current;
    return CUDA_SUCCESS;
}

CUresult cuModuleLoadDataEx(CUmodule* module, const void* image, unsigned options, CUjit_option*, void**) {
    IN_CONTEXT;
    REQUIRE(options == 0, INVALID_VALUE);
    const char* ptx = static_cast<const char*>(image);
    REQUIRE(strstr(ptx, ".visible .entry fingerprint(") != nullptr, INVALID_PTX);
    const char* end = strrchr(ptx, '}') + 1;
    REQUIRE(strspn(end, "\n") == strlen(end), INVALID_PTX);
    *module = &current->module;
    return CUDA_SUCCESS;
}

CUresult cuModuleGetFunction(CUfunction* function, CUmodule module, const char* name) {
    IN_CONTEXT;
    REQUIRE(module == &current->module, INVALID_HANDLE);
    REQUIRE(strcmp(name, "fingerprint") == 0, NOT_FOUND);
    *function = &module->function;
    return CUDA_SUCCESS;
}

CUresult cuMemGetInfo(size_t* freeBytes, size_t* totalBytes) {
    IN_CONTEXT;
    *freeBytes = *totalBytes = MEMORY_BYTES;
    for (const auto& allocation : current->device) {
        *freeBytes -= allocation.second;
    }
    return CUDA_SUCCESS;
}

CUresult cuMemAlloc(CUdeviceptr* address, size_t bytes) {
    IN_CONTEXT;
    REQUIRE(bytes > 0, INVALID_VALUE);
    *address = reinterpret_cast<uintptr_t>(allocate(current->device, bytes));
    return CUDA_SUCCESS;
}

CUresult cuMemHostAlloc(void** address, size_t bytes, unsigned) {
    IN_CONTEXT;
    *address = allocate(current->pinned, bytes);
    return CUDA_SUCCESS;
}

CUresult cuMemFree(CUdeviceptr address) {
    IN_CONTEXT;
    return release(current->device, address);
}

CUresult cuMemFreeHost(void* address) {
    IN_CONTEXT;
    return release(current->pinned, reinterpret_cast<uintptr_t>(address));
}

CUresult cuStreamCreate(CUstream* stream, unsigned flags) {
    IN_CONTEXT;
    REQUIRE(flags == CU_STREAM_NON_BLOCKING, INVALID_VALUE);
    *stream = new CUstream_st{current, {}};
    return CUDA_SUCCESS;
}

CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void* from, size_t bytes, CUstream stream) {
    IN_STREAM(stream);
    return copy(to, current->device, reinterpret_cast<uintptr_t>(from), current->pinned, bytes, stream);
}

CUresult cuMemcpyDtoHAsync(void* to, CUdeviceptr from, size_t bytes, CUstream stream) {
    IN_STREAM(stream);
    return copy(reinterpret_cast<uintptr_t>(to), current->pinned, from, current->device, bytes, stream);
}

CUresult cuLaunchKernel(CUfunction function, unsigned gridX, unsigned gridY, unsigned gridZ, unsigned blockX,
                        unsigned blockY, unsigned blockZ, unsigned, CUstream stream, void** arguments, void** extra) {
    IN_STREAM(stream);
    REQUIRE(function == &current->module.function, INVALID_HANDLE);
    REQUIRE(gridX > 0 && gridY == 1 && gridZ == 1 && blockX == kernel::WARP && blockY == 1 && blockZ == 1, INVALID_VALUE);
    REQUIRE(arguments != nullptr && extra == nullptr, INVALID_VALUE);
    const CUdeviceptr batch = *static_cast<CUdeviceptr*>(arguments[0]);
    REQUIRE(current->device.count(batch) == 1, ILLEGAL_ADDRESS);
    stream->pending.push_back([=] { return kernel::launch(gridX, reinterpret_cast<char*>(batch)); });
    return CUDA_SUCCESS;
}

CUresult cuStreamSynchronize(CUstream stream) {
    IN_STREAM(stream);
    for (const auto& work : stream->pending) {
        REQUIRE(work(), LAUNCH_FAILED);
    }
    stream->pending.clear();
    return CUDA_SUCCESS;
}
