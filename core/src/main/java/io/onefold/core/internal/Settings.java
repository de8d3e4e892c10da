package io.onefold.core.internal;

import io.onefold.core.Chunking;
import io.onefold.core.internal.device.Device;
import io.onefold.core.internal.fingerprint.FingerprintBackend;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** What a store is opened with. Tests choose the device and the fingerprints; users get the real ones. */
public record Settings(
        Path directory,
        boolean create,
        @Nullable Chunking chunking,
        boolean deltas,
        long memoryBytes,
        Device device,
        FingerprintBackend fingerprints) {}
