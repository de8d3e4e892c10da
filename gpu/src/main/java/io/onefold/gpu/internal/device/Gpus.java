package io.onefold.gpu.internal.device;

import io.onefold.gpu.internal.driver.Driver;
import io.onefold.gpu.internal.driver.DriverException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** A machine's GPUs. */
public final class Gpus {
    private Gpus() {}

    /** Opens all that work, and tells {@code problems} of the others. If none works, the exception tells of them instead. */
    public static List<GpuDevice> open(Driver driver, Consumer<String> problems) throws IOException {
        int count = count(driver);
        List<GpuDevice> devices = new ArrayList<>();
        List<String> failures = new ArrayList<>();
        for (int ordinal = 0; ordinal < count; ordinal++) {
            try {
                devices.add(GpuDevice.open(driver, ordinal, GpuDevice.Limits.DEFAULT));
            } catch (DriverException e) {
                failures.add(name(ordinal) + " cannot be used: " + e.getMessage());
            }
        }
        if (devices.isEmpty()) {
            throw new IOException(String.join("; ", failures));
        }
        failures.forEach(problems);
        return devices;
    }

    /** How many the driver finds: at least one. */
    public static int count(Driver driver) throws IOException {
        int count = driver.deviceCount();
        if (count == 0) {
            throw new IOException("the NVIDIA driver finds no GPU");
        }
        return count;
    }

    public static String name(int ordinal) {
        return "gpu" + ordinal;
    }
}
