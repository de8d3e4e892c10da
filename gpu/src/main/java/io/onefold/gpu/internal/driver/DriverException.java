package io.onefold.gpu.internal.driver;

import java.io.IOException;

/** A call to the driver failed. Unless it ran out of memory, its context cannot be trusted again. */
public final class DriverException extends IOException {
    private final boolean outOfMemory;

    public DriverException(String message, boolean outOfMemory) {
        super(message);
        this.outOfMemory = outOfMemory;
    }

    public boolean isOutOfMemory() {
        return outOfMemory;
    }
}
