package io.onefold.objects.internal.table;

import io.onefold.core.Onefold;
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

/** The table of one machine: one root, one log, and one thread that runs all transactions. */
public final class LocalTable implements Table {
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

    private LocalTable(Onefold store, TableSettings settings) throws IOException {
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

    static Table open(Onefold store, TableSettings settings) throws IOException {
        claim(store);
        try {
            return new LocalTable(store, settings);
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

    @Override
    public Session session() throws IOException {
        if (closed.get()) {
            throw Table.closedException();
        }
        return store.session();
    }

    @Override
    public View view(Session session) {
        return new View(root.state().layers(nodes, session));
    }

    @Override
    public Slice slice(Session session, NodeCache cache, byte[] from, byte[] limit) throws IOException {
        return Slice.of(Changes.NONE, root.state(), cache, session, from, limit);
    }

    @Override
    public void requireWritable() throws ObjectStoreException {
        Protection protection = store.protection();
        if (!protection.isWritable() && protection.lostFolders() > 0) {
            throw new ObjectStoreException(
                    ObjectStoreException.Reason.READ_ONLY,
                    "the store is read-only, with " + protection.lostFolders() + " of its " + protection.folders()
                            + " folders lost: bring them back, or replace them and run a repair");
        }
    }

    @Override
    public <T> T writeIfChanged(Operation<T> operation) throws IOException {
        Optional<T> unchanged = read(view -> {
            Transaction trial = new Transaction(view.layers(), Changes.NONE);
            T result = operation.apply(trial);
            return trial.batch().isEmpty() ? Optional.of(result) : Optional.empty();
        });
        return unchanged.isPresent() ? unchanged.get() : write(operation);
    }

    @Override
    public boolean isEncrypted() {
        return store.protection().isEncrypted();
    }

    @Override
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

    @Override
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
