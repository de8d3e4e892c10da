package io.onefold.gpu.internal.driver;

import static java.nio.charset.StandardCharsets.UTF_8;
import static jcuda.driver.JCudaDriver.cuCtxCreate;
import static jcuda.driver.JCudaDriver.cuCtxDestroy;
import static jcuda.driver.JCudaDriver.cuCtxPopCurrent;
import static jcuda.driver.JCudaDriver.cuDeviceGet;
import static jcuda.driver.JCudaDriver.cuDeviceGetCount;
import static jcuda.driver.JCudaDriver.cuDeviceGetName;
import static jcuda.driver.JCudaDriver.cuInit;
import static jcuda.driver.JCudaDriver.cuModuleGetFunction;
import static jcuda.driver.JCudaDriver.cuModuleLoadDataEx;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;
import jcuda.CudaException;
import jcuda.Pointer;
import jcuda.driver.CUcontext;
import jcuda.driver.CUctx_flags;
import jcuda.driver.CUdevice;
import jcuda.driver.CUfunction;
import jcuda.driver.CUmodule;
import jcuda.driver.CUresult;

/** The real driver, through JCuda. */
final class CudaDriver implements Driver {
    private final ByteBuffer ptx;

    private CudaDriver(ByteBuffer ptx) {
        this.ptx = ptx;
    }

    static CudaDriver start() throws IOException {
        check("cuInit", () -> cuInit(0));
        try (InputStream resource = CudaDriver.class.getResourceAsStream("fingerprint.ptx")) {
            byte[] text = resource.readAllBytes();
            // The driver reads up to a zero byte.
            return new CudaDriver(ByteBuffer.allocateDirect(text.length + 1).put(0, text));
        }
    }

    @Override
    public int deviceCount() throws DriverException {
        int[] count = new int[1];
        check("cuDeviceGetCount", () -> cuDeviceGetCount(count));
        return count[0];
    }

    @Override
    public Context open(int ordinal) throws DriverException {
        CUdevice device = new CUdevice();
        check("cuDeviceGet", () -> cuDeviceGet(device, ordinal));
        byte[] name = new byte[256];
        check("cuDeviceGetName", () -> cuDeviceGetName(name, name.length, device));

        // A context of our own, so that waits can sleep without changing how the application's own CUDA code waits.
        CUcontext context = new CUcontext();
        check("cuCtxCreate", () -> cuCtxCreate(context, CUctx_flags.CU_CTX_SCHED_BLOCKING_SYNC, device));
        try {
            CUfunction kernel = loadKernel();
            check("cuCtxPopCurrent", () -> cuCtxPopCurrent(new CUcontext()));
            return new CudaContext(context, kernel, new String(name, UTF_8).split("\0", 2)[0]);
        } catch (DriverException e) {
            destroy(context);
            throw e;
        }
    }

    /** After a fault this repeats that fault's code, which has been reported. */
    static void destroy(CUcontext context) {
        resultOf(() -> cuCtxDestroy(context));
    }

    private CUfunction loadKernel() throws DriverException {
        // Given an array, even an empty one for the options' values, JCuda holds up the collector while the driver
        // compiles.
        CUmodule module = new CUmodule();
        Pointer noValues = Pointer.to(ByteBuffer.allocateDirect(Long.BYTES));
        check("cuModuleLoadDataEx", () -> cuModuleLoadDataEx(module, Pointer.to(ptx), 0, new int[0], noValues));
        CUfunction kernel = new CUfunction();
        check("cuModuleGetFunction", () -> cuModuleGetFunction(kernel, module, "fingerprint"));
        return kernel;
    }

    /** An application that uses JCuda too may have switched its exceptions on, for the whole JVM. They have only the code's name. */
    static int resultOf(IntSupplier work) {
        try {
            return work.getAsInt();
        } catch (CudaException e) {
            return IntStream.range(1, CUresult.CUDA_ERROR_UNKNOWN)
                    .filter(code -> CUresult.stringFor(code).equals(e.getMessage()))
                    .findFirst()
                    .orElse(CUresult.CUDA_ERROR_UNKNOWN);
        }
    }

    static void check(String call, IntSupplier work) throws DriverException {
        int result = resultOf(work);
        if (result == CUresult.CUDA_SUCCESS) {
            return;
        }
        String meaning = switch (result) {
            case CUresult.CUDA_ERROR_NO_DEVICE ->
                "the NVIDIA driver finds no GPU, or CUDA_VISIBLE_DEVICES hides them all";
            case CUresult.CUDA_ERROR_OUT_OF_MEMORY -> "the GPU is out of memory";
            case CUresult.CUDA_ERROR_UNSUPPORTED_PTX_VERSION ->
                "the NVIDIA driver is too old for the kernel, which needs release 525";
            case CUresult.CUDA_ERROR_NO_BINARY_FOR_GPU, CUresult.CUDA_ERROR_INVALID_PTX ->
                "the kernel cannot be compiled for this GPU; it needs compute capability 7.5";
            case CUresult.CUDA_ERROR_SYSTEM_DRIVER_MISMATCH ->
                "the NVIDIA driver's library and kernel module differ, as after an upgrade without a reboot";
            case CUresult.CUDA_ERROR_JIT_COMPILER_NOT_FOUND ->
                "the NVIDIA driver's libnvidia-ptxjitcompiler.so.1 is missing, so the kernel cannot be compiled";
            case CUresult.CUDA_ERROR_STUB_LIBRARY ->
                "libcuda.so.1 is the CUDA toolkit's stub; take its folder out of LD_LIBRARY_PATH";
            case CUresult.CUDA_ERROR_DEVICE_UNAVAILABLE -> "the GPU's compute mode admits no further process";
            default -> "the NVIDIA driver failed";
        };
        throw new DriverException(
                meaning + " (" + call + " gave " + result + ", " + CUresult.stringFor(result) + ")",
                result == CUresult.CUDA_ERROR_OUT_OF_MEMORY);
    }
}
