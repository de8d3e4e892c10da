package io.onefold.server.internal.cluster.index;

import io.onefold.core.CorruptDataException;
import io.onefold.core.StoreUnavailableException;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.index.Database;
import io.onefold.server.internal.cluster.control.Control;
import io.onefold.server.internal.cluster.control.Group;
import io.onefold.server.internal.cluster.control.IndexCopy;
import io.onefold.server.internal.cluster.control.Layout;
import io.onefold.server.internal.cluster.control.Member;
import io.onefold.server.internal.cluster.control.Span;
import io.onefold.server.internal.cluster.rpc.Dispatcher;
import io.onefold.server.internal.cluster.rpc.Op;
import io.onefold.server.internal.cluster.rpc.Request;
import io.onefold.server.internal.cluster.rpc.Wire;
import io.onefold.server.internal.cluster.work.Barrier;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Answers for this node's copies of the index. Each stored value starts with the version of the map under which it was last
 * written, so that a copy which was away fetches only what it missed.
 */
public final class IndexShard {
    private static final int PAGE_KEYS = 4096;
    private static final int MAX_SCANNED_KEYS = 100_000;

    private final Control control;
    private final ShardHome home;

    /** Held from checking the map until an edit is made. */
    private final ReentrantLock editing = new ReentrantLock();

    /** @param next where to go on, or nothing at the end of the span */
    record Page(List<Edit> merges, Bytes next) {
        void writeTo(ByteSink sink) {
            Wire.sized(Wire.list(sink, merges, (out, edit) -> edit.writeTo(out)), next);
        }

        static Page readFrom(ByteSource source) throws IOException {
            return new Page(Wire.list(source, Edit::readFrom), Wire.sized(source));
        }
    }

    private interface Check {
        void of(Layout layout, Group group) throws StoreUnavailableException;
    }

    public IndexShard(Control control, ShardHome home, Dispatcher dispatcher) {
        this.control = control;
        this.home = home;
        dispatcher.serve(Op.LOOK_UP, this::lookUp);
        dispatcher.serve(
                Op.EDIT_INDEX,
                (request, reply) -> edit(
                        Wire.list(request.body(), Edit::readFrom), (layout, group) -> request.requireCurrent(group)));
        dispatcher.serve(Op.COPY_INDEX, this::copy);
    }

    private Layout requireEnrolled(ShardHome.Shard shard) throws StoreUnavailableException {
        Layout layout = control.layout();
        Member self = layout.members().get(control.self());
        if (self == null || !self.index().equals(shard.id) || layout.groups().isEmpty()) {
            throw new StoreUnavailableException("the cluster has not heard of this node's index yet");
        }
        return layout;
    }

    private void requireAnswers(Request request, Group group) throws StoreUnavailableException {
        request.requireCurrent(group);
        if (group.indexOn(control.self())
                .filter(copy -> copy.state() == IndexCopy.State.CURRENT)
                .isEmpty()) {
            throw new StoreUnavailableException("the node's copy of the index is not current");
        }
    }

    private void lookUp(Request request, ByteSink reply) throws IOException {
        List<byte[]> keys =
                Wire.list(request.body(), source -> Wire.sized(source).toArray());
        home.use(shard -> {
            for (byte[] stored : shard.db.getAll(keys)) {
                Wire.sized(reply, valueIn(stored));
            }
            // Afterwards, since a copy that is given up is deleted.
            Layout layout = requireEnrolled(shard);
            for (byte[] key : keys) {
                requireAnswers(request, IndexKeys.groupOf(layout, key));
            }
            return true;
        });
    }

    private static Bytes valueIn(byte @Nullable [] stored) throws CorruptDataException {
        if (stored == null) {
            return Bytes.EMPTY;
        }
        ByteSource source = new ByteSource(Bytes.of(stored));
        source.varint();
        return Wire.rest(source);
    }

    /** Takes in what another copy has, for as long as this one has been joining since that version. */
    void merge(List<Edit> edits, long since) throws IOException {
        edit(edits, (layout, group) -> {
            if (group.indexOn(control.self())
                    .filter(copy -> copy.since() == since)
                    .isEmpty()) {
                throw new StoreUnavailableException("the copy of the index is no longer wanted");
            }
        });
    }

    private void edit(List<Edit> edits, Check check) throws IOException {
        home.use(shard -> {
            editing.lock();
            try {
                Layout layout = requireEnrolled(shard);
                for (Edit edit : edits) {
                    check.of(layout, IndexKeys.groupOf(layout, edit.key()));
                }
                apply(shard, edits, layout.version());
            } finally {
                editing.unlock();
            }
            shard.sync.await();
            return true;
        });
    }

    private static void apply(ShardHome.Shard shard, List<Edit> edits, long version) throws IOException {
        List<Edit> reading =
                edits.stream().filter(edit -> edit.kind() != Edit.Kind.POINT).toList();
        Iterator<byte @Nullable []> stored =
                shard.db.getAll(reading.stream().map(Edit::key).toList()).iterator();
        Map<ByteBuffer, Bytes> changed = new HashMap<>();
        Database.Batch batch = new Database.Batch();
        Tally tally = shard.tally;
        for (Edit edit : edits) {
            Bytes found = edit.kind() == Edit.Kind.POINT ? Bytes.EMPTY : valueIn(stored.next());
            Bytes before = changed.getOrDefault(ByteBuffer.wrap(edit.key()), found);
            Bytes after = edit.applyTo(before);
            changed.put(ByteBuffer.wrap(edit.key()), after);
            batch.put(
                    edit.key(),
                    after.length() == 0
                            ? new byte[0]
                            : new ByteSink().varint(version).bytes(after).toArray());
            if (IndexKeys.isAddress(edit.key())) {
                tally = tally.plus(-1, Tally.of(Edit.decode(before))).plus(1, Tally.of(Edit.decode(after)));
            }
        }
        write(shard, batch, tally);
    }

    private static void write(ShardHome.Shard shard, Database.Batch batch, Tally tally) throws IOException {
        shard.db.write(batch.put(ShardHome.TALLY, tally.writeTo(new ByteSink()).toArray()));
        shard.tally = tally;
    }

    private void copy(Request request, ByteSink reply) throws IOException {
        ByteSource body = request.body();
        Span span = new Span(body.varint(Integer.MAX_VALUE), body.varint(Integer.MAX_VALUE));
        long fromVersion = body.varint();
        byte[] start = Wire.sized(body).toArray();
        home.use(shard -> {
            // An edit under an older map is either made by now, or will be refused.
            Barrier.pass(editing);
            scan(shard, span, start, fromVersion).writeTo(reply);
            Layout layout = requireEnrolled(shard);
            for (int group = span.group(); group < layout.groups().size(); group += span.groups()) {
                requireAnswers(request, layout.groups().get(group));
            }
            return true;
        });
    }

    Page page(Span span, byte[] start) throws IOException {
        return home.use(shard -> scan(shard, span, start, 0));
    }

    private static Page scan(ShardHome.Shard shard, Span span, byte[] start, long fromVersion) throws IOException {
        List<Edit> merges = new ArrayList<>();
        ByteSink next = new ByteSink();
        AtomicInteger scanned = new AtomicInteger();
        shard.db.scan(new byte[0], start, (key, stored) -> {
            if (!IndexKeys.isShared(key)) {
                return true;
            }
            if (!span.holds(IndexKeys.firstBits(key))) {
                return false;
            }
            if (merges.size() == PAGE_KEYS || scanned.incrementAndGet() > MAX_SCANNED_KEYS) {
                next.bytes(Bytes.of(key));
                return false;
            }
            if (new ByteSource(Bytes.of(stored)).varint() >= fromVersion) {
                merges.add(new Edit(Edit.Kind.MERGE, key, valueIn(stored)));
            }
            return true;
        });
        return new Page(merges, next.view());
    }

    /** Deletes some keys of a span, unless this node has a copy of it. Returns whether it deleted any. */
    public boolean dropSome(int group, int groups) throws IOException {
        Span span = new Span(group, groups);
        return home.use(shard -> {
            editing.lock();
            try {
                Layout layout = control.layout();
                if (layout.groups().size() != groups
                        || layout.groups().get(group).indexOn(control.self()).isPresent()) {
                    return false;
                }
                List<Edit> found = scan(shard, span, IndexKeys.startOf(span), 0).merges;
                Database.Batch batch = new Database.Batch();
                Tally tally = shard.tally;
                for (Edit each : found) {
                    batch.delete(each.key());
                    tally = IndexKeys.isAddress(each.key())
                            ? tally.plus(-1, Tally.of(Edit.decode(each.argument())))
                            : tally;
                }
                if (!found.isEmpty()) {
                    write(shard, batch, tally);
                }
                return !found.isEmpty();
            } finally {
                editing.unlock();
            }
        });
    }
}
