package io.onefold.gpu.internal.driver;

import static io.onefold.gpu.internal.driver.CudaDriver.check;
import static java.util.Objects.requireNonNull;
import static jcuda.driver.JCudaDriver.cuCtxPopCurrent;
import static jcuda.driver.JCudaDriver.cuCtxPushCurrent;
import static jcuda.driver.JCudaDriver.cuLaunchKernel;
import static jcuda.driver.JCudaDriver.cuMemAlloc;
import static jcuda.driver.JCudaDriver.cuMemFree;
import static jcuda.driver.JCudaDriver.cuMemFreeHost;
import static jcuda.driver.JCudaDriver.cuMemGetInfo;
import static jcuda.driver.JCudaDriver.cuMemHostAlloc;
import static jcuda.driver.JCudaDriver.cuMemcpyDtoHAsync;
import static jcuda.driver.JCudaDriver.cuMemcpyHtoDAsync;
import static jcuda.driver.JCudaDriver.cuStreamCreate;
import static jcuda.driver.JCudaDriver.cuStreamSynchronize;

import java.nio.ByteBuffer;
import java.util.function.IntSupplier;
import jcuda.Pointer;
import jcuda.driver.CUcontext;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUfunction;
import jcuda.driver.CUstream;
import jcuda.driver.CUstream_flags;

/** A context of the real driver. It is a thread's current one only during a call, since the application may have its own there. */
final class CudaContext implements Driver.Context {
    private final CUcontext context;
    private final CUfunction kernel;
    private final String model;

    CudaContext(CUcontext context, CUfunction kernel, String model) {
        this.context = context;
        this.kernel = kernel;
        this.model = model;
    }

    @Override
    public String model() {
        return model;
    }

    @Override
    public long freeBytes() throws DriverException {
        long[] free = new long[1];
        call("cuMemGetInfo", () -> cuMemGetInfo(free, new long[1]));
        return free[0];
    }

    @Override
    public Driver.Buffer allocate(int bytes) throws DriverException {
        CUdeviceptr device = new CUdeviceptr();
        call("cuMemAlloc", () -> cuMemAlloc(device, bytes));
        Pointer pinned = new Pointer();
        try {
            call("cuMemHostAlloc", () -> cuMemHostAlloc(pinned, bytes, 0));
        } catch (DriverException e) {
            call("cuMemFree", () -> cuMemFree(device));
            throw e;
        }
        return new CudaBuffer(pinned, device);
    }

    @Override
    public Driver.Stream newStream() throws DriverException {
        CUstream stream = new CUstream();
        call("cuStreamCreate", () -> cuStreamCreate(stream, CUstream_flags.CU_STREAM_NON_BLOCKING));
        return new CudaStream(stream);
    }

    @Override
    public void close() {
        CudaDriver.destroy(context);
    }

    private void call(String name, IntSupplier work) throws DriverException {
        check("cuCtxPushCurrent", () -> cuCtxPushCurrent(context));
        try {
            check(name, work);
        } finally {
            CudaDriver.resultOf(() -> cuCtxPopCurrent(new CUcontext()));
        }
    }

    private final class CudaBuffer implements Driver.Buffer {
        final Pointer pinned;
        final CUdeviceptr device;
        private final ByteBuffer host;

        CudaBuffer(Pointer pinned, CUdeviceptr device) {
            this.pinned = pinned;
            this.device = device;
            this.host = requireNonNull(pinned.getByteBuffer());
        }

        @Override
        public ByteBuffer host() {
            return host;
        }

        @Override
        public void free() throws DriverException {
            call("cuMemFree", () -> cuMemFree(device));
            call("cuMemFreeHost", () -> cuMemFreeHost(pinned));
        }
    }

    private final class CudaStream implements Driver.Stream {
        private final CUstream stream;

        CudaStream(CUstream stream) {
            this.stream = stream;
        }

        @Override
        public void copyIn(Driver.Buffer buffer, int offset, int bytes) throws DriverException {
            CudaBuffer both = (CudaBuffer) buffer;
            CUdeviceptr target = both.device.withByteOffset(offset);
            call(
                    "cuMemcpyHtoDAsync",
                    () -> cuMemcpyHtoDAsync(target, both.pinned.withByteOffset(offset), bytes, stream));
        }

        @Override
        public void launch(Driver.Buffer buffer, int warps) throws DriverException {
            // An array of pointers to the arguments, of which there is one.
            Pointer arguments = Pointer.to(Pointer.to(((CudaBuffer) buffer).device));
            call(
                    "cuLaunchKernel",
                    () -> cuLaunchKernel(kernel, warps, 1, 1, Driver.WARP, 1, 1, 0, stream, arguments, null));
        }

        @Override
        public void copyOut(Driver.Buffer buffer, int offset, int bytes) throws DriverException {
            CudaBuffer both = (CudaBuffer) buffer;
            Pointer target = both.pinned.withByteOffset(offset);
            call(
                    "cuMemcpyDtoHAsync",
                    () -> cuMemcpyDtoHAsync(target, both.device.withByteOffset(offset), bytes, stream));
        }

        @Override
        public void await() throws DriverException {
            call("cuStreamSynchronize", () -> cuStreamSynchronize(stream));
        }
    }
}
