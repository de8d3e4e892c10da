package io.onefold.gpu.internal.driver;

import java.nio.ByteBuffer;

/** CUDA's driver, as far as the backend needs it. Any thread may make any call. */
public interface Driver {
    /** The threads of the kernel that work together, each on one chunk. */
    int WARP = 32;

    int deviceCount() throws DriverException;

    /** Makes a context on that device, and loads the kernel into it. */
    Context open(int ordinal) throws DriverException;

    interface Context extends AutoCloseable {
        /** The card's name, as its maker gives it. */
        String model();

        /** The device memory that no process holds now. */
        long freeBytes() throws DriverException;

        Buffer allocate(int bytes) throws DriverException;

        Stream newStream() throws DriverException;

        /** Frees its buffers and streams too. Touching one afterwards may crash the JVM. */
        @Override
        void close();
    }

    /** Pinned host memory, and as much device memory. Both start with arbitrary contents. */
    interface Buffer {
        /** The host's side, little-endian as the device is. */
        ByteBuffer host();

        void free() throws DriverException;
    }

    /** Work that runs in order, at some time before {@link #await} returns. Until then the buffer belongs to the device. */
    interface Stream {
        void copyIn(Buffer buffer, int offset, int bytes) throws DriverException;

        void launch(Buffer buffer, int warps) throws DriverException;

        void copyOut(Buffer buffer, int offset, int bytes) throws DriverException;

        /** Sleeps until all is done. */
        void await() throws DriverException;
    }
}
