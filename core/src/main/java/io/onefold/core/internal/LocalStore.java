package io.onefold.core.internal;

import io.onefold.core.internal.blob.BlobTools;
import io.onefold.core.internal.block.BlockStore;
import io.onefold.core.internal.check.Turns;
import io.onefold.core.internal.crypto.Keyring;
import io.onefold.core.internal.delta.Sketcher;
import io.onefold.core.internal.fingerprint.FingerprintBackend;
import io.onefold.core.internal.folders.Membership;
import io.onefold.core.internal.local.LocalStorage;
import io.onefold.core.internal.pack.PackTools;
import io.onefold.core.internal.work.MemoryPlan;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicInteger;

/** Joins the parts of a store on one machine. */
final class LocalStore {
    private final Membership membership;
    private final PackTools tools;
    private final Settings settings;
    private final MemoryPlan memory;
    private final LocalStorage storage;
    private final FingerprintBackend fingerprints;
    private final Turns packs = new Turns();
    private final Turns checks = new Turns();

    private LocalStore(Membership membership, PackTools tools, Settings settings) throws IOException {
        this.membership = membership;
        this.tools = tools;
        this.settings = settings;
        memory = new MemoryPlan(settings.memoryBytes());
        storage = new LocalStorage(membership, settings.databases(), tools, memory);
        fingerprints = settings.fingerprints().apply(membership.keys());
    }

    static Engine open(Settings settings) throws IOException {
        PackTools tools = new PackTools(
                new MemoryPlan(settings.memoryBytes()), settings.workers().get());
        Membership membership = null;
        try {
            membership = Membership.open(settings.devices(), settings.wishes(), tools.workers(), settings.entropy());
            return new LocalStore(membership, tools, settings).engine();
        } catch (IOException | RuntimeException | Error e) {
            tools.close();
            if (membership != null) {
                membership.close();
            }
            throw e;
        }
    }

    private Engine engine() {
        Keyring keys = membership.keys();
        BlockStore blocks = new BlockStore(storage, fingerprints, tools, memory);
        Sketcher sketcher = new Sketcher(tools.scanner(), keys);
        return new Engine(
                storage,
                BlobTools.over(blocks, settings.deltas(), membership.chunking(), keys, tools, memory),
                () -> ProtectionNow.of(storage, keys),
                () -> new StoreIdentity(membership.store(), membership.chunking(), keys, membership.wrappedKey()),
                engine -> new EngineMaintenance(
                        new EngineMaintenance.Parts(
                                engine,
                                membership,
                                storage,
                                blocks,
                                sketcher,
                                memory,
                                packs,
                                checks,
                                new AtomicInteger()),
                        1),
                this::close);
    }

    private void close() throws IOException {
        // The work under way stops at its next step, now that the store is closed.
        checks.drain();
        packs.drain();
        try (membership;
                tools;
                storage) {
            // Packs that are being finished need the index.
            tools.workers().close();
            fingerprints.close();
        }
    }
}
