package io.onefold.objects.internal.range;

import io.onefold.core.Onefold;
import io.onefold.core.Session;
import io.onefold.objects.ObjectStore;
import io.onefold.objects.internal.TableObjectStore;
import io.onefold.objects.internal.codec.Encoder;
import io.onefold.objects.internal.table.Operation;
import io.onefold.objects.internal.table.Slice;
import io.onefold.objects.internal.table.Table;
import io.onefold.objects.internal.table.TableSettings;
import io.onefold.objects.internal.table.View;
import io.onefold.objects.internal.tree.NodeCache;
import java.io.IOException;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;

/** One node's way into the table of a cluster. Reads and writes through any node are linearizable. */
public final class SharedTable implements Table {
    private final Onefold store;
    private final Cluster cluster;
    private final Peers peers;
    private final Snapshots snapshots;
    private final PartBuilder builder;
    private final SharedMerge merge;
    private final Upkeep upkeep;
    private final RangeSequencer sequencer;
    private final long writer;
    private final AtomicLong writes;
    private final List<CompletableFuture<Void>> threads = new ArrayList<>();
    private volatile boolean closed;

    private SharedTable(Onefold store, Cluster cluster, TableSettings settings) {
        this.store = store;
        this.cluster = cluster;
        peers = new Peers(cluster, this::decide);
        snapshots = new Snapshots(store, peers, new NodeCache(settings.cacheBytes()));
        builder = new PartBuilder(cluster, snapshots, settings);
        merge = new SharedMerge(peers, snapshots, builder, settings);
        upkeep = new Upkeep(cluster, snapshots, merge, settings);
        sequencer = new RangeSequencer(cluster, snapshots, upkeep);
        writer = Receipt.writerOf(cluster.self());
        // Past the numbers of any table that this run had open before.
        writes = new AtomicLong(cluster.nanos());
    }

    /** Opens a node's objects. This reads nothing, so it needs no majority. Close the result before the store and the cluster. */
    public static ObjectStore openObjects(Onefold store, Cluster cluster) {
        return openObjects(store, cluster, TableSettings.DEFAULTS, InstantSource.system());
    }

    /** All nodes must have the same size of tree nodes in their settings. */
    public static ObjectStore openObjects(Onefold store, Cluster cluster, TableSettings settings, InstantSource clock) {
        SharedTable table = new SharedTable(store, cluster, settings);
        cluster.serve(table::answer);
        table.start("onefold-objects-log", table.sequencer::run);
        table.start("onefold-objects-merge", table.upkeep::runMerges);
        table.start("onefold-objects-owners", table.upkeep::watchOwners);
        return new TableObjectStore(table, clock);
    }

    /** The ranges and their owners, as far as the node of these objects has heard. They must come from {@link #openObjects}. */
    public static List<RangeInfo> ranges(ObjectStore objects) throws IOException {
        return ((SharedTable) ((TableObjectStore) objects).table()).snapshots.withHeard(RangeInfo::of);
    }

    @Override
    public Session session() throws IOException {
        if (closed) {
            throw Table.closedException();
        }
        return store.session();
    }

    @Override
    public View view(Session session) throws IOException {
        return new View(new Reading(snapshots.current(session)));
    }

    @Override
    public <T> T glance(Work<View, T> work) throws IOException {
        try (Session session = session()) {
            return work.apply(new View(new Reading(snapshots.heard(session))));
        } catch (IOException perhapsStale) {
            return read(work);
        }
    }

    @Override
    public Slice slice(Session session, NodeCache cache, byte[] from, byte[] limit) throws IOException {
        Snapshot snapshot = snapshots.current(session);
        return Slice.of(snapshot.logsAt(from), snapshot.base(), cache, session, from, snapshot.endAt(from, limit));
    }

    /** A cluster has no read-only state: a write that cannot be made safe fails as unavailable. */
    @Override
    public void requireWritable() {}

    @Override
    public boolean isEncrypted() {
        return store.protection().isEncrypted();
    }

    @Override
    public <T> T writeIfChanged(Operation<T> operation) throws IOException {
        try (Session session = session()) {
            return newWrite(session, operation).run(false);
        }
    }

    @Override
    public <T> T write(Session session, Operation<T> operation) throws IOException {
        return newWrite(session, operation).run(true);
    }

    private <T> SharedWrite<T> newWrite(Session session, Operation<T> operation) throws IOException {
        if (closed) {
            throw Table.closedException();
        }
        Receipt first = new Receipt(writer, writes.incrementAndGet(), 0);
        return new SharedWrite<>(peers, snapshots, upkeep, first, session, operation);
    }

    @Override
    public void mergeAll() throws IOException {
        merge.mergeAll();
    }

    /** Other nodes' writers are declined from now on, and commit for themselves until the ranges have new owners. */
    @Override
    public void close() {
        closed = true;
        sequencer.stop();
        upkeep.stop();
        builder.close();
        threads.forEach(CompletableFuture::join);
    }

    private byte[] answer(byte[] request) throws IOException {
        Message message = Message.read(Message.unpack(request));
        Encoder out = new Encoder();
        if (message instanceof Message.Tail tail) {
            RangeLog log = snapshots.log(tail.generation(), tail.range());
            if (log != null) {
                log.answer(tail, out);
            }
        } else {
            out.text(decide(message).name());
        }
        return Message.pack(out);
    }

    private Verdict decide(Message message) throws IOException {
        CompletableFuture<Verdict> verdict = switch (message) {
            case Proposal proposal -> sequencer.propose(proposal);
            case Message.Hold hold -> sequencer.hold(hold);
            case Message.Build build -> builder.start(build).exceptionally(failure -> Verdict.DECLINED);
            case Message.Release release -> {
                sequencer.release(release);
                yield CompletableFuture.completedFuture(Verdict.DONE);
            }
            case Message.Tail tail -> throw new IllegalArgumentException("a tail has no verdict: " + tail);
        };
        return verdict.isDone() || cluster.await(verdict, Peers.PATIENCE) ? verdict.join() : Verdict.PENDING;
    }

    private void start(String name, Runnable loop) {
        threads.add(CompletableFuture.runAsync(loop, task -> cluster.start(name, task)));
    }
}
