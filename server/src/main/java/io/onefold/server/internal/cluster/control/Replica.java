package io.onefold.server.internal.cluster.control;

import io.onefold.core.StoreUnavailableException;
import io.onefold.core.internal.crypto.Keyring;
import io.onefold.core.internal.crypto.Seal;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.format.Id;
import io.onefold.server.internal.cluster.raft.Consensus;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** This node's copy of the cluster's state. In an encrypted cluster, Raft sees only sealed commands and snapshots. */
public final class Replica implements Consensus.Machine {
    private static final String CANNOT_FOLLOW =
            "this node cannot follow the cluster's log, perhaps because others run a newer Onefold";
    private static final byte[] COMMAND = Seal.label(1);
    private static final byte[] SNAPSHOT = Seal.label(2);

    private final Seal seal;
    private final AtomicReference<CompletableFuture<Boolean>> nextLayout =
            new AtomicReference<>(new CompletableFuture<>());
    private volatile ClusterState state = ClusterState.EMPTY;
    private volatile @Nullable Exception failure;

    public Replica(Id cluster, Keyring keys) {
        seal = keys.fileSeal(cluster, Bytes.EMPTY);
    }

    /** An event that comes when the map next changes. */
    public CompletableFuture<Boolean> nextLayout() {
        return nextLayout.get();
    }

    private void moveOn(ClusterState next) {
        boolean isNewLayout = next.layout().version() != state.layout().version();
        state = next;
        if (isNewLayout) {
            nextLayout.getAndSet(new CompletableFuture<>()).complete(true);
        }
    }

    public ClusterState state() {
        return state;
    }

    Bytes encode(Command command) {
        return seal.close(COMMAND, ControlJson.write(command));
    }

    /** Throws if the log held something that this node could not follow. Its state then stays as it was before that. */
    public void requireFollowing() throws StoreUnavailableException {
        Exception cause = failure;
        if (cause != null) {
            throw new StoreUnavailableException(CANNOT_FOLLOW, cause);
        }
    }

    @Override
    public Bytes apply(Bytes command) {
        ClusterState next;
        try {
            next = ControlJson.read(seal.open(COMMAND, command), Command.class).applyTo(state);
        } catch (IOException | RuntimeException e) {
            throw stopFollowing(e);
        }
        if (next != null) {
            moveOn(next);
        }
        return Bytes.of(new byte[] {(byte) (next == null ? 0 : 1)});
    }

    @Override
    public Bytes snapshot() {
        return seal.close(SNAPSHOT, ControlJson.write(state));
    }

    @Override
    public void restore(Bytes snapshot) {
        try {
            moveOn(ControlJson.read(seal.open(SNAPSHOT, snapshot), ClusterState.class));
        } catch (IOException | RuntimeException e) {
            throw stopFollowing(e);
        }
    }

    private RuntimeException stopFollowing(Exception cause) {
        failure = cause;
        return new IllegalStateException(CANNOT_FOLLOW, cause);
    }
}
