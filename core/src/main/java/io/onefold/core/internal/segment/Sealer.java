package io.onefold.core.internal.segment;

import io.onefold.core.internal.format.Id;
import io.onefold.core.internal.model.BlockKind;
import io.onefold.core.internal.model.Place;
import io.onefold.core.internal.model.RootRecord;
import io.onefold.core.internal.model.StoredBlock;
import io.onefold.core.internal.pack.PackStyle;
import io.onefold.core.internal.storage.Location;
import io.onefold.core.internal.storage.MemoryFrame;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns closed segments into packs. One that cannot be sealed, on a full disk for instance, stays in use as it is. */
public final class Sealer {
    private static final Logger LOG = LoggerFactory.getLogger(Sealer.class);

    /** Writes, syncs and indexes one pack. */
    public interface Destination {
        void store(PackStyle style, List<StoredBlock> blocks, List<RootRecord> roots) throws IOException;
    }

    private final SegmentFiles files;
    private final Destination destination;
    private final Map<Id, Segment> readable = new ConcurrentHashMap<>();
    private final Queue<Segment> closed = new ConcurrentLinkedQueue<>();
    private final ReentrantLock sealing = new ReentrantLock();

    /** How many of the first closed segment's two packs are stored, so that a retry does not store one again. */
    private int packsStored;

    public Sealer(SegmentFiles files, Destination destination) {
        this.files = files;
        this.destination = destination;
    }

    /** Serves a segment's blocks from now until it is sealed. */
    void track(Segment segment) {
        readable.put(segment.id(), segment);
    }

    void enqueue(Segment segment) {
        closed.add(segment);
    }

    int backlog() {
        return closed.size();
    }

    public boolean holds(Id segment) {
        return readable.containsKey(segment);
    }

    public boolean isMirrored(Id id) {
        Segment segment = readable.get(id);
        return segment != null && segment.isMirrored();
    }

    public @Nullable Location locate(Place place) {
        Segment segment = readable.get(place.pack());
        if (segment == null || place.ordinal() < 0 || place.ordinal() >= segment.blockCount()) {
            return null;
        }
        return MemoryFrame.locate(segment.id(), segment.block(place.ordinal()));
    }

    public long unsealedBytes() {
        return readable.values().stream().mapToLong(Segment::fileBytes).sum();
    }

    public void trySealAll() {
        try {
            sealAll();
        } catch (IOException e) {
            LOG.warn("A segment stays unsealed for now, and its contents are safe: {}", e.getMessage());
        }
    }

    void sealAll() throws IOException {
        sealing.lock();
        try {
            for (Segment segment = closed.peek(); segment != null; segment = closed.peek()) {
                seal(segment);
                readable.remove(segment.id());
                closed.remove();
                packsStored = 0;
            }
        } finally {
            sealing.unlock();
        }
    }

    /** The file goes last. If a crash brings it back it is sealed again, which only leaves some garbage. */
    private void seal(Segment segment) throws IOException {
        for (; packsStored < 2; packsStored++) {
            boolean metadata = packsStored == 1;
            List<StoredBlock> blocks = IntStream.range(0, segment.blockCount())
                    .mapToObj(segment::block)
                    .filter(block -> (block.info().kind() == BlockKind.METADATA) == metadata)
                    .toList();
            List<RootRecord> roots = metadata ? segment.liveRoots() : List.of();
            if (!blocks.isEmpty() || !roots.isEmpty()) {
                destination.store(metadata ? PackStyle.METADATA : PackStyle.SMALL_WRITES, blocks, roots);
            }
        }
        files.retire(segment);
    }
}
