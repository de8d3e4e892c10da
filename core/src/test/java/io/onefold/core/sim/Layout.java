package io.onefold.core.sim;

import static io.onefold.core.Samples.KIB;

import io.onefold.core.Chunking;
import io.onefold.core.Onefold;
import io.onefold.core.Stores;
import io.onefold.core.internal.Settings;
import io.onefold.core.internal.crypto.Credential;
import io.onefold.core.internal.fingerprint.CpuFingerprints;
import io.onefold.core.internal.folders.Erasure;
import io.onefold.core.internal.folders.Wishes;
import java.io.IOException;
import java.util.List;
import java.util.random.RandomGenerator;

/** What kind of store is tested. Its memory is so small that a few KiB fill a segment, a stripe or a mark set. */
record Layout(Erasure erasure, int folders, boolean encrypted, Chunking chunking, int memoryBytes) {
    static final int BLOCK_BYTES = 4 * KIB;

    static Layout of(int data, int parity, int folders, boolean encrypted) {
        return new Layout(new Erasure(data, parity), folders, encrypted, Chunking.fixed(BLOCK_BYTES), 128 * KIB);
    }

    static Layout any(RandomGenerator random) {
        Layout code = Chance.among(
                random,
                List.of(
                        of(1, 0, 1, false),
                        of(1, 0, 1, false),
                        of(1, 0, 1, false),
                        of(1, 0, 2, false),
                        of(1, 1, 2, false),
                        of(1, 1, 3, false),
                        of(1, 2, 3, false),
                        of(2, 1, 3, false),
                        of(2, 1, 3, false),
                        of(2, 1, 5, false),
                        of(4, 2, 6, false),
                        of(4, 2, 7, false)));
        return new Layout(
                code.erasure(),
                code.folders(),
                Chance.oneIn(random, 4),
                Chance.oneIn(random, 3) ? Chunking.contentDefined() : code.chunking(),
                (32 * KIB) << random.nextInt(5));
    }

    int parity() {
        return erasure.parity();
    }

    Onefold open(Machine machine, Scheduler scheduler, RandomGenerator random) throws IOException {
        Credential key = encrypted ? new Credential(false, "a key that stands for 32 random bytes") : null;
        return Stores.open(new Settings(
                List.copyOf(machine.devices()),
                new Wishes(true, chunking, erasure, key),
                true,
                memoryBytes,
                MemoryDatabase.FACTORY,
                CpuFingerprints::new,
                scheduler::newWorkers,
                random));
    }
}
