package io.onefold.core.internal;

import io.onefold.core.internal.crypto.Keyring;
import io.onefold.core.internal.device.Device;
import io.onefold.core.internal.fingerprint.FingerprintBackend;
import io.onefold.core.internal.folders.Wishes;
import io.onefold.core.internal.index.Database;
import java.util.List;
import java.util.function.Function;

/** What a store is opened with. Tests choose the devices, the database and the fingerprints; users get the real ones. */
public record Settings(
        List<Device> devices,
        Wishes wishes,
        boolean deltas,
        long memoryBytes,
        Database.Factory databases,
        Function<Keyring, FingerprintBackend> fingerprints) {}
