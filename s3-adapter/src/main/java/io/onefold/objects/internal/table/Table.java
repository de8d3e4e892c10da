package io.onefold.objects.internal.table;

import io.onefold.core.Onefold;
import io.onefold.core.OnefoldException;
import io.onefold.core.Protection;
import io.onefold.core.Session;
import io.onefold.objects.ObjectStoreException;
import io.onefold.objects.internal.session.Sessions;
import io.onefold.objects.internal.sorted.Changes;
import io.onefold.objects.internal.tree.NodeCache;
import java.io.IOException;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;

/** A durable sorted table with snapshots and serial transactions. It is safe for many threads. */
public final class Table implements AutoCloseable {
    /** A second table on a store would not see the first one's writes. */
    private static final Set<Onefold> IN_USE = ConcurrentHashMap.newKeySet();

    private final Onefold store;
    private final NodeCache nodes;
    private final TableRoot root;
    private final Merger merger;
    private final Sequencer sequencer;
    private final CompletableFuture<Void> mergerStopped;
    private final CompletableFuture<Void> sequencerStopped;
    private final AtomicBoolean closed = new AtomicBoolean();

    public interface Work<A, T> {
        T apply(A argument) throws IOException;
    }

    private Table(Onefold store, TableSettings settings) throws IOException {
        this.store = store;
        nodes = new NodeCache(settings.cacheBytes());
        try (Session session = store.session()) {
            root = new TableRoot(session);
        }
        merger = new Merger(root, new LogMerge(store, root, nodes, settings), settings);
        sequencer = new Sequencer(store, root, nodes, merger);
        mergerStopped = start("onefold-objects-merge", merger::run);
        sequencerStopped = start("onefold-objects-log", sequencer::run);
    }

    /** Replays the log. Nothing is written to a store before the first change. */
    public static Table open(Onefold store, TableSettings settings) throws IOException {
        claim(store);
        try {
            return new Table(store, settings);
        } catch (Throwable failure) {
            IN_USE.remove(store);
            throw failure;
        }
    }

    /** Runs {@code work} on a store whose table is not open, and keeps it from being opened meanwhile. */
    public static <T> T whileClosed(Onefold store, Work<Session, T> work) throws IOException {
        claim(store);
        try (Session session = store.session()) {
            return work.apply(session);
        } finally {
            IN_USE.remove(store);
        }
    }

    private static void claim(Onefold store) {
        if (!IN_USE.add(store)) {
            throw new IllegalStateException(
                    "this store's objects are open already; share that ObjectStore, or close it");
        }
    }

    static OnefoldException closedException() {
        return new OnefoldException("the object store is closed");
    }

    /** A session on the table's store, for {@link #view} and {@link #write}. */
    public Session session() throws IOException {
        if (closed.get()) {
            throw closedException();
        }
        return store.session();
    }

    /** The table as it is now. Taking the session makes sure that it is older than the snapshot, which it protects. */
    public View view(Session session) {
        return new View(root.state().layers(nodes, session));
    }

    /** Runs {@code work} in a session of its own, and again in another if that one expires. */
    public <T> T withSession(Work<Session, T> work) throws IOException {
        return Sessions.retrying(() -> {
            try (Session session = session()) {
                return work.apply(session);
            }
        });
    }

    /** Runs {@code work} on a snapshot. Its result must name no block, since nothing keeps that afterwards. */
    public <T> T read(Work<View, T> work) throws IOException {
        return withSession(session -> work.apply(view(session)));
    }

    /** The table as it is now, from {@code from} to some key after it that is not past {@code limit}. */
    public Slice slice(Session session, NodeCache cache, byte[] from, byte[] limit) throws IOException {
        return Slice.of(root.state(), cache, session, from, limit);
    }

    /** Refuses a write to a store that has lost too many folders, so that no body is read in vain. */
    public void requireWritable() throws ObjectStoreException {
        Protection protection = store.protection();
        if (!protection.isWritable() && protection.lostFolders() > 0) {
            throw new ObjectStoreException(
                    ObjectStoreException.Reason.READ_ONLY,
                    "the store is read-only, with " + protection.lostFolders() + " of its " + protection.folders()
                            + " folders lost: bring them back, or replace them and run a repair");
        }
    }

    /** Like {@link #write(Operation)}, but an operation that changes nothing in a snapshot only counts as a read. */
    public <T> T writeIfChanged(Operation<T> operation) throws IOException {
        Optional<T> unchanged = read(view -> {
            Transaction trial = new Transaction(view.layers(), Changes.NONE);
            T result = operation.apply(trial);
            return trial.batch().isEmpty() ? Optional.of(result) : Optional.empty();
        });
        return unchanged.isPresent() ? unchanged.get() : write(operation);
    }

    public boolean isEncrypted() {
        return store.protection().isEncrypted();
    }

    /** Like {@link #write(Session, Operation)}, for an operation that brings no data. */
    public <T> T write(Operation<T> operation) throws IOException {
        try (Session session = session()) {
            return write(session, operation);
        }
    }

    /**
     * Runs an operation as if nothing else ran, and returns once its changes are durable.
     *
     * @param session it may have expired, and is renewed, so it must have written or pinned each block that the changes
     *     refer to, unless they take that from their transaction
     */
    public <T> T write(Session session, Operation<T> operation) throws IOException {
        requireWritable();
        return Sessions.retrying(() -> {
            session.renew();
            // The rehearsal refuses early, and brings the nodes that the sequencer will need into the cache.
            operation.apply(new Transaction(root.state().layers(nodes, session), Changes.NONE));
            session.prepare();
            Request<T> request = new Request<>(operation, session);
            sequencer.submit(request);
            return request.await();
        });
    }

    /** Merges all that is committed into the tree, so that what was deleted or replaced is no longer referred to. */
    public void mergeAll() throws IOException {
        merger.mergeAll();
    }

    @Override
    public void close() {
        boolean first = closed.compareAndSet(false, true);
        sequencer.stop();
        sequencerStopped.join();
        merger.stop();
        mergerStopped.join();
        if (first) {
            IN_USE.remove(store);
        }
    }

    private static CompletableFuture<Void> start(String name, Runnable loop) {
        return CompletableFuture.runAsync(
                loop, task -> Thread.ofPlatform().name(name).daemon().start(task));
    }
}
