package io.onefold.objects.internal.range;

import io.onefold.core.Address;
import io.onefold.core.Block;
import io.onefold.core.Session;
import io.onefold.objects.internal.codec.Decoder;
import io.onefold.objects.internal.codec.Encoder;
import io.onefold.objects.internal.codec.Format;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReentrantLock;

/** As much of one range's log as this node has needed. It gets the rest from the owner's memory, or else from the blocks. */
final class RangeLog {
    private static final int BATCHES_WITH_SUMS = 128;
    /** Beyond the first batch, which may fill a block. */
    private static final int MAX_ANSWER_BYTES = 3 << 20;

    private record Stored(List<Address> links, Batch.Content content) {}

    private final long generation;
    private final int range;
    /** An address decides all that comes before it, so a batch is right here even if it is never committed. */
    private final Map<Address, Batch> known = new ConcurrentHashMap<>();

    private final AtomicReference<Batch> lastCommitted = new AtomicReference<>(Batch.NONE);
    private final Queue<Batch> withSums = new ArrayBlockingQueue<>(BATCHES_WITH_SUMS);
    /** Lets readers share one fetch. */
    private final ReentrantLock fetching = new ReentrantLock();

    RangeLog(long generation, int range) {
        this.generation = generation;
        this.range = range;
    }

    /** The log as it was when its root named {@code head}. */
    Batch at(Address head, Ranges ranges, Peers peers, Session session) throws IOException {
        Batch batch = known.get(head);
        if (batch == null) {
            fetching.lock();
            try {
                askOwner(head, ranges, peers);
                batch = readBlocks(head, session);
            } finally {
                fetching.unlock();
            }
        }
        if (batch.restoreSum()) {
            keepSum(batch);
        }
        noteCommitted(batch);
        return batch;
    }

    /** Call this before the commit, since another node may hear of that first, and ask. */
    Batch add(Batch previous, Address address, Batch.Content content) {
        Batch batch = new Batch(previous, address, content);
        known.put(address, batch);
        keepSum(batch);
        return batch;
    }

    void withdraw(Batch uncommitted) {
        known.remove(uncommitted.address());
    }

    /** Writes the first of the batches that another node lacks, or none if this one lacks them too. */
    void answer(Message.Tail request, Encoder out) {
        List<Batch> later = known.getOrDefault(request.head(), Batch.NONE).after(request.known());
        for (Batch batch : later) {
            if (batch.weightBytes - later.getFirst().weightBytes <= MAX_ANSWER_BYTES) {
                batch.content.write(out.references(List.of(batch.address())));
            }
        }
    }

    private void keepSum(Batch batch) {
        while (!withSums.offer(batch)) {
            Optional.ofNullable(withSums.poll()).ifPresent(Batch::forgetSum);
        }
    }

    private void noteCommitted(Batch batch) {
        lastCommitted.accumulateAndGet(batch, (one, other) -> one.number >= other.number ? one : other);
    }

    private void askOwner(Address head, Ranges ranges, Peers peers) throws IOException {
        String owner = ranges.owner(range);
        while (!known.containsKey(head) && !peers.isSelf(owner) && peers.isResponsive(owner)) {
            // Those who wait for the lock want later heads.
            Address latest = peers.cluster().roots().getOrDefault(ranges.rootName(range), head);
            Batch batch = Objects.requireNonNull(lastCommitted.get());
            Decoder in = peers.fetch(owner, new Message.Tail(generation, range, latest, batch.number));
            if (in == null || !in.hasMore()) {
                return;
            }
            while (in.hasMore()) {
                batch = add(batch, in.references().getFirst(), Batch.Content.read(in));
            }
            noteCommitted(batch);
        }
    }

    private Batch readBlocks(Address head, Session session) throws IOException {
        Map<Address, Stored> found = new HashMap<>();
        for (List<Address> wanted = unknown(List.of(head), found); !wanted.isEmpty(); ) {
            List<Address> links = new ArrayList<>();
            List<Block> blocks = session.read(wanted);
            for (int i = 0; i < blocks.size(); i++) {
                Decoder in = new Decoder(blocks.get(i)).expect(Format.RANGE_LOG);
                Stored stored = new Stored(in.references(), Batch.Content.read(in));
                found.put(wanted.get(i), stored);
                links.addAll(stored.links);
            }
            wanted = unknown(links, found);
        }
        Deque<Address> chain = new ArrayDeque<>();
        Address next = head;
        while (next != null && found.containsKey(next)) {
            chain.push(next);
            List<Address> links = found.get(next).links;
            next = links.isEmpty() ? null : links.getFirst();
        }
        Batch batch = next == null ? Batch.NONE : Objects.requireNonNull(known.get(next));
        for (Address address : chain) {
            batch = add(batch, address, Objects.requireNonNull(found.get(address)).content);
        }
        return batch;
    }

    private List<Address> unknown(List<Address> addresses, Map<Address, Stored> found) {
        return addresses.stream()
                .filter(address -> !known.containsKey(address) && !found.containsKey(address))
                .distinct()
                .toList();
    }
}
