package io.onefold.core.internal;

import io.onefold.core.internal.crypto.Keyring;
import io.onefold.core.internal.device.Device;
import io.onefold.core.internal.fingerprint.FingerprintBackend;
import io.onefold.core.internal.folders.Wishes;
import io.onefold.core.internal.index.Database;
import io.onefold.core.internal.work.Workers;
import java.security.SecureRandom;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;

/**
 * What a store is opened with. Tests choose the parts, so that one seed decides a whole run; users get the real ones.
 *
 * @param entropy the source of ids and of a new store's master key
 */
public record Settings(
        List<Device> devices,
        Wishes wishes,
        boolean deltas,
        long memoryBytes,
        Database.Factory databases,
        Function<Keyring, FingerprintBackend> fingerprints,
        Supplier<Workers> workers,
        RandomGenerator entropy) {

    public Settings(
            List<Device> devices,
            Wishes wishes,
            boolean deltas,
            long memoryBytes,
            Database.Factory databases,
            Function<Keyring, FingerprintBackend> fingerprints) {
        this(devices, wishes, deltas, memoryBytes, databases, fingerprints, Workers::new, new SecureRandom());
    }
}
