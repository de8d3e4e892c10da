package io.onefold.server.internal.cluster.origin;

import static java.util.Objects.requireNonNull;

import io.onefold.core.Address;
import io.onefold.core.CorruptDataException;
import io.onefold.core.OnefoldException;
import io.onefold.core.internal.crypto.Credential;
import io.onefold.core.internal.crypto.WrappedKey;
import io.onefold.core.internal.device.Device;
import io.onefold.core.internal.folders.Erasure;
import io.onefold.core.internal.folders.Membership;
import io.onefold.core.internal.folders.Wishes;
import io.onefold.core.internal.index.Database;
import io.onefold.core.internal.local.LocalStorage;
import io.onefold.core.internal.model.BlockInfo;
import io.onefold.core.internal.pack.PackSource;
import io.onefold.core.internal.pack.PackTools;
import io.onefold.core.internal.work.MemoryPlan;
import io.onefold.server.internal.cluster.control.Charter;
import io.onefold.server.internal.cluster.control.ControlJson;
import io.onefold.server.internal.cluster.control.RootSet;
import io.onefold.server.internal.cluster.pack.PackParts;
import io.onefold.server.internal.cluster.pack.Publisher;
import io.onefold.server.internal.cluster.raft.RatisConsensus;
import io.onefold.server.internal.cluster.store.MemberEngine;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A store of one machine, on its way to being a cluster's first data. The caller holds its folders' locks. */
public final class SingleStore implements Closeable {
    private static final Logger LOG = LoggerFactory.getLogger(SingleStore.class);
    private static final MemoryPlan MEMORY = new MemoryPlan(32 << 20);

    private final PackTools tools;
    private final Membership membership;
    private final LocalStorage storage;

    private SingleStore(PackTools tools, Membership membership, LocalStorage storage) {
        this.tools = tools;
        this.membership = membership;
        this.storage = storage;
    }

    /** Refuses a store that may not show its latest state. */
    public static SingleStore open(List<Device> folders, @Nullable Credential credential, Database.Factory databases)
            throws IOException {
        PackTools tools = new PackTools(MEMORY);
        Membership membership = null;
        LocalStorage storage = null;
        try {
            membership = Membership.openHeld(folders, new Wishes(false, null, null, credential), tools.workers());
            storage = new LocalStorage(membership, databases, tools, MEMORY);
            storage.requireWritable();
            storage.log().sealAll();
            return new SingleStore(tools, membership, storage);
        } catch (IOException | RuntimeException e) {
            try (tools;
                    Membership opened = membership;
                    LocalStorage started = storage) {
                throw e;
            }
        }
    }

    /** The cluster takes the store's id, keys and cuts, so that its packs stay as they are. */
    public Charter charter(Erasure code) {
        return new Charter(membership.store(), code, membership.chunking(), membership.keys());
    }

    public @Nullable WrappedKey wrappedKey() {
        return membership.wrappedKey();
    }

    /** Codes every pack across the cluster. Returns whether all could be read. */
    public boolean copyInto(MemberEngine engine) throws IOException {
        PackParts parts = engine.parts();
        Founding.giveGroups(parts.control());
        LongAdder unreadable = new LongAdder();
        storage.index().packs().forEach(Long.MAX_VALUE, pack -> {
            parts.rpc().chores().requireRunning();
            try {
                if (!parts.surveyor().protects(pack.id())) {
                    PackSource source = storage.shelf().open(pack.id());
                    List<BlockInfo> blocks = storage.files().read(pack.id()).blocks();
                    parts.publisher().publish(requireNonNull(source), blocks, Publisher.Purpose.DATA);
                }
            } catch (CorruptDataException e) {
                LOG.error(
                        "The cluster does without pack {}, so the store's files will be kept: {}",
                        pack.id(),
                        e.getMessage());
                unreadable.increment();
            }
        });
        return unreadable.sum() == 0;
    }

    /** The cluster's first roots. */
    public RootSet roots() throws IOException {
        SortedMap<String, Address> roots = new TreeMap<>();
        storage.index().roots().forEach(page -> {
            page.forEach(root -> root.target().ifPresent(target -> roots.put(root.name(), target)));
            if (roots.size() > RootSet.MAX_ROOTS) {
                throw new OnefoldException(
                        "a cluster holds at most " + RootSet.MAX_ROOTS + " named blobs, and the store has more");
            }
        });
        if (ControlJson.write(roots).length() > RatisConsensus.MAX_COMMAND_BYTES / 2) {
            throw new OnefoldException("the names of the store's blobs are too long, all together, for a cluster");
        }
        // Above the store's own records, each of which has only some of the roots.
        return new RootSet(storage.index().roots().lastSequence() + 1, roots);
    }

    @Override
    public void close() throws IOException {
        try (tools;
                membership) {
            storage.close();
        }
    }

    /** Deletes the files of a store that the cluster has taken in whole. The descriptor goes first, so nothing opens a part. */
    public static void delete(Device folder) throws IOException {
        if (folder.delete(Membership.DESCRIPTOR_FILE)) {
            folder.sync("");
        }
        for (String directory : folder.list("packs")) {
            deleteDirectory(folder, "packs/" + directory);
        }
        for (String directory : List.of("packs", "incoming", "segments", "removed", "index")) {
            deleteDirectory(folder, directory);
        }
    }

    private static void deleteDirectory(Device folder, String directory) throws IOException {
        for (String name : folder.list(directory)) {
            folder.delete(directory + "/" + name);
        }
        folder.delete(directory);
    }
}
