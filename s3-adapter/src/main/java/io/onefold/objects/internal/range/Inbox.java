package io.onefold.objects.internal.range;

import io.onefold.objects.internal.table.Transaction;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/**
 * What waits for a node's sequencer, in order of arrival. It remembers each verdict, so that a message which is repeated gets the
 * same one, and one that was refused stays so.
 */
final class Inbox {
    private static final int MAX_WAITING = 1024;
    private static final long MAX_WAITING_BYTES = 32 << 20;
    private static final int REMEMBERED = 16 * MAX_WAITING;

    sealed interface Item {
        CompletableFuture<Verdict> verdict();
    }

    record Proposed(Proposal proposal, long weightBytes, CompletableFuture<Verdict> verdict) implements Item {}

    record Held(Duration limit, CompletableFuture<Verdict> verdict, CompletableFuture<Boolean> released)
            implements Item {}

    private final ReentrantLock lock = new ReentrantLock();
    private final Deque<Item> waiting = new ArrayDeque<>();
    private final SequencedMap<Receipt, CompletableFuture<Verdict>> verdicts = new LinkedHashMap<>();
    /** For each writer, its highest write whose verdict is forgotten. */
    private final Map<Long, Long> forgotten = new HashMap<>();

    private final SequencedMap<Receipt, Held> holds = new LinkedHashMap<>();
    private long waitingBytes;
    private boolean isClosed;

    CompletableFuture<Verdict> propose(Proposal proposal) {
        Receipt receipt = proposal.receipt();
        Proposed item = new Proposed(proposal, proposal.weightBytes(), new CompletableFuture<>());
        return locked(() -> {
            CompletableFuture<Verdict> known = verdicts.get(receipt);
            if (known != null) {
                return known;
            }
            if (receipt.write() <= forgotten.getOrDefault(receipt.writer(), Long.MIN_VALUE)) {
                return CompletableFuture.completedFuture(Verdict.UNKNOWN);
            }
            verdicts.put(receipt, item.verdict);
            if (verdicts.size() > REMEMBERED) {
                Receipt oldest = verdicts.pollFirstEntry().getKey();
                forgotten.merge(oldest.writer(), oldest.write(), Math::max);
            }
            return enqueue(item, item.weightBytes);
        });
    }

    CompletableFuture<Verdict> hold(Receipt receipt, Duration limit) {
        return locked(() -> {
            Held known = holds.get(receipt);
            return known != null ? known.verdict : enqueue(remember(receipt, limit), 0);
        });
    }

    /** It may come before its hold, which is then void. */
    void release(Receipt receipt) {
        Held held = locked(() -> {
            Held known = holds.get(receipt);
            return known != null ? known : remember(receipt, Duration.ZERO);
        });
        held.released.complete(true);
        held.verdict.complete(Verdict.OVERTAKEN);
    }

    /** One hold, or as many of the proposals before the next hold as one block takes. Empty if nothing waits. */
    List<Item> take() {
        return locked(() -> {
            List<Item> taken = new ArrayList<>();
            long takenBytes = 0;
            while (takenBytes < Transaction.MAX_WEIGHT_BYTES && waiting.peek() instanceof Proposed next) {
                takenBytes += next.weightBytes;
                taken.add(waiting.remove());
            }
            waitingBytes -= takenBytes;
            return taken.isEmpty() && !waiting.isEmpty() ? List.of(waiting.remove()) : taken;
        });
    }

    /** Declines all that waits, and all that will come. */
    void close() {
        List<Item> left = locked(() -> {
            isClosed = true;
            List<Item> all = List.copyOf(waiting);
            waiting.clear();
            return all;
        });
        left.forEach(item -> item.verdict().complete(Verdict.DECLINED));
    }

    private Held remember(Receipt receipt, Duration limit) {
        Held held = new Held(limit, new CompletableFuture<>(), new CompletableFuture<>());
        holds.put(receipt, held);
        if (holds.size() > 2 * MAX_WAITING) {
            holds.pollFirstEntry();
        }
        return held;
    }

    private CompletableFuture<Verdict> enqueue(Item item, long weightBytes) {
        if (isClosed) {
            item.verdict().complete(Verdict.DECLINED);
        } else if (waiting.size() >= MAX_WAITING || waitingBytes >= MAX_WAITING_BYTES) {
            item.verdict().complete(Verdict.BUSY);
        } else {
            waiting.add(item);
            waitingBytes += weightBytes;
        }
        return item.verdict();
    }

    private <T> T locked(Supplier<T> work) {
        lock.lock();
        try {
            return work.get();
        } finally {
            lock.unlock();
        }
    }
}
