package io.onefold.gpu.internal.driver;

import static io.onefold.gpu.internal.driver.CudaDriver.check;
import static java.util.Objects.requireNonNull;
import static jcuda.driver.JCudaDriver.cuCtxDestroy;
import static jcuda.driver.JCudaDriver.cuCtxSetCurrent;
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
import jcuda.Pointer;
import jcuda.driver.CUcontext;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUfunction;
import jcuda.driver.CUresult;
import jcuda.driver.CUstream;
import jcuda.driver.CUstream_flags;

/** A context of the real driver. CUDA keeps the current context by thread, so each call starts by setting it. */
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
        enter();
        long[] free = new long[1];
        check("cuMemGetInfo", cuMemGetInfo(free, new long[1]));
        return free[0];
    }

    @Override
    public Driver.Buffer allocate(int bytes) throws DriverException {
        enter();
        CUdeviceptr device = new CUdeviceptr();
        check("cuMemAlloc", cuMemAlloc(device, bytes));
        Pointer pinned = new Pointer();
        int result = cuMemHostAlloc(pinned, bytes, 0);
        if (result != CUresult.CUDA_SUCCESS) {
            cuMemFree(device);
        }
        check("cuMemHostAlloc", result);
        return new CudaBuffer(pinned, device);
    }

    @Override
    public Driver.Stream newStream() throws DriverException {
        enter();
        CUstream stream = new CUstream();
        check("cuStreamCreate", cuStreamCreate(stream, CUstream_flags.CU_STREAM_NON_BLOCKING));
        return new CudaStream(stream);
    }

    @Override
    public void close() {
        // After a fault this repeats that fault's code, which has been reported.
        cuCtxDestroy(context);
    }

    private void enter() throws DriverException {
        check("cuCtxSetCurrent", cuCtxSetCurrent(context));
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
            enter();
            check("cuMemFree", cuMemFree(device));
            check("cuMemFreeHost", cuMemFreeHost(pinned));
        }
    }

    private final class CudaStream implements Driver.Stream {
        private final CUstream stream;

        CudaStream(CUstream stream) {
            this.stream = stream;
        }

        @Override
        public void copyIn(Driver.Buffer buffer, int offset, int bytes) throws DriverException {
            enter();
            CudaBuffer both = (CudaBuffer) buffer;
            CUdeviceptr target = both.device.withByteOffset(offset);
            check("cuMemcpyHtoDAsync", cuMemcpyHtoDAsync(target, both.pinned.withByteOffset(offset), bytes, stream));
        }

        @Override
        public void launch(Driver.Buffer buffer, int warps) throws DriverException {
            enter();
            // An array of pointers to the arguments, of which there is one.
            Pointer arguments = Pointer.to(Pointer.to(((CudaBuffer) buffer).device));
            check("cuLaunchKernel", cuLaunchKernel(kernel, warps, 1, 1, Driver.WARP, 1, 1, 0, stream, arguments, null));
        }

        @Override
        public void copyOut(Driver.Buffer buffer, int offset, int bytes) throws DriverException {
            enter();
            CudaBuffer both = (CudaBuffer) buffer;
            Pointer target = both.pinned.withByteOffset(offset);
            check("cuMemcpyDtoHAsync", cuMemcpyDtoHAsync(target, both.device.withByteOffset(offset), bytes, stream));
        }

        @Override
        public void await() throws DriverException {
            enter();
            check("cuStreamSynchronize", cuStreamSynchronize(stream));
        }
    }
}
