package io.onefold.core.internal.checkpoint;

import static java.util.Objects.requireNonNull;

import io.onefold.core.OnefoldException;
import io.onefold.core.checkpoint.Collectives;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.work.Task;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Collectives from calls between two ranks. A reduction goes up a binomial tree to rank 0, and its result comes down the same way. */
public final class TreeCollectives implements Collectives {
    /** Carries a message to a rank's {@link #answer}, once at most. A call that gets no answer fails within the timeout. */
    public interface Post {
        CompletableFuture<byte[]> call(int rank, byte[] message);

        default void close() {}
    }

    private static final int VALUE = 1;
    private static final int ACCESS = 2;
    private static final int ABORT = 3;
    private static final int PING = 4;
    private static final int PIECE_BYTES = 4 << 20;
    /** How long a rank that gives up waits for the others to hear of it, or to say where they are. */
    private static final Duration LAST_WORDS = Duration.ofSeconds(2);

    private record Slot(long step, int from) {}

    private record Value(ByteArrayOutputStream pieces, CompletableFuture<byte[]> whole) {}

    private final int rank;
    private final int size;
    private final String host;
    private final Duration timeout;
    private final Post post;
    private final Map<Slot, Value> inbox = new ConcurrentHashMap<>();
    private final AtomicReference<@Nullable String> ending = new AtomicReference<>();
    private final AtomicLong begun = new AtomicLong();
    /** Held while the others are told of an abort, which wakes this rank's own thread to close. */
    private final Lock telling = new ReentrantLock();

    private volatile boolean hasFinishedAStep;
    private volatile Window window = request -> {
        throw new IOException("it has no window");
    };

    public TreeCollectives(int rank, int size, String host, Duration timeout, Post post) {
        if (!timeout.isPositive()) {
            throw new IllegalArgumentException("a timeout must be more than zero");
        }
        this.rank = rank;
        this.size = size;
        this.host = host;
        this.timeout = timeout;
        this.post = post;
    }

    public static List<Collectives> inProcess(List<String> hosts, Duration timeout) {
        List<TreeCollectives> all = new ArrayList<>();
        Post post = (to, message) -> {
            try {
                return CompletableFuture.completedFuture(all.get(to).answer(message));
            } catch (IOException e) {
                return CompletableFuture.failedFuture(e);
            }
        };
        for (String host : hosts) {
            all.add(new TreeCollectives(all.size(), hosts.size(), host, timeout, post));
        }
        return List.copyOf(all);
    }

    @Override
    public int rank() {
        return rank;
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public String host() {
        return host;
    }

    /** The ranks that a reduction talks to. */
    public List<Integer> neighbours() {
        return Stream.concat(rank == 0 ? Stream.empty() : Stream.of(parent()), children().stream())
                .toList();
    }

    /** Whether this rank is still at the start of its job. One that is not may be left over from the job before. */
    public boolean isAtStart() {
        return !hasFinishedAStep && ending.get() == null;
    }

    private int parent() {
        return rank & (rank - 1);
    }

    private List<Integer> children() {
        List<Integer> children = new ArrayList<>();
        for (int bit = 1; (rank & bit) == 0 && rank + bit < size; bit *= 2) {
            children.add(rank + bit);
        }
        return children;
    }

    @Override
    public byte[] allReduce(byte[] own, Merge merge) throws IOException {
        requireRunning();
        long step = begun.incrementAndGet();
        long deadlineNanos = System.nanoTime() + timeout.toNanos();
        byte[] value = own;
        for (int child : children()) {
            value = merge.apply(value, receive(new Slot(step, child), deadlineNanos));
        }
        if (rank > 0) {
            send(parent(), step, value);
            value = receive(new Slot(step, parent()), deadlineNanos);
        }
        hasFinishedAStep = true;
        for (int child : children().reversed()) {
            send(child, step, value);
        }
        return value;
    }

    /**
     * An early failure proves nothing: after the last step, a rank may be gone before its answer is. Whoever misses a value times
     * out. But a call that took the whole timeout ends the job, or the next wait would add another.
     */
    private void send(int to, long step, byte[] value) throws IOException {
        int offset = 0;
        do {
            int length = Math.min(PIECE_BYTES, value.length - offset);
            ByteSink message =
                    new ByteSink().u8(VALUE).varint(step).varint(rank).varint(value.length);
            message.bytes(new Bytes(value, offset, length));
            long deadlineNanos = System.nanoTime() + timeout.toNanos();
            if (post.call(to, message.toArray())
                    .handle((answer, failure) -> failure != null)
                    .join()) {
                if (System.nanoTime() - deadlineNanos >= 0) {
                    requireRunning();
                    abort(whoIsLate(new Slot(step, to)));
                    throw ended();
                }
                return;
            }
            offset += length;
        } while (offset < value.length);
    }

    private byte[] receive(Slot slot, long deadlineNanos) throws IOException {
        try {
            CompletableFuture<byte[]> whole = valueIn(slot).whole;
            if (!whole.isDone()) {
                requireRunning();
            }
            return whole.get(deadlineNanos - System.nanoTime(), TimeUnit.NANOSECONDS);
        } catch (TimeoutException e) {
            abort(whoIsLate(slot));
        } catch (ExecutionException aborted) {
            // Its reason follows.
        } catch (InterruptedException e) {
            abort("rank " + rank + " was interrupted");
            Thread.currentThread().interrupt();
        } finally {
            inbox.remove(slot);
        }
        throw ended();
    }

    private Value valueIn(Slot slot) {
        return inbox.computeIfAbsent(slot, any -> new Value(new ByteArrayOutputStream(), new CompletableFuture<>()));
    }

    /** The rank that this one waits for may only be waiting for another. */
    private String whoIsLate(Slot awaited) {
        List<byte @Nullable []> answers = tellAll(new ByteSink().u8(PING).toArray());
        List<Integer> late = IntStream.range(0, size)
                .filter(other -> {
                    byte[] answer = answers.get(other);
                    return answer == null || ByteBuffer.wrap(answer).getLong() < awaited.step;
                })
                .boxed()
                .toList();
        return Team.describe(late.isEmpty() ? List.of(awaited.from) : late)
                + (hasFinishedAStep ? " stopped answering for " : " did not arrive within ")
                + timeout.toMillis() / 1000.0 + " s";
    }

    private List<byte @Nullable []> tellAll(byte[] message) {
        List<CompletableFuture<byte @Nullable []>> calls = new ArrayList<>();
        for (int other = 0; other < size; other++) {
            calls.add(post.call(other, message)
                    .orTimeout(LAST_WORDS.toMillis(), TimeUnit.MILLISECONDS)
                    .<byte @Nullable []>handle((answer, failure) -> answer));
        }
        List<byte @Nullable []> answers = new ArrayList<>();
        calls.forEach(call -> answers.add(call.join()));
        return answers;
    }

    @Override
    public void expose(Window next) {
        window = next;
    }

    @Override
    public byte[] access(int other, byte[] request) throws IOException {
        requireRunning();
        try {
            return Task.await(post.call(
                    other,
                    new ByteSink(new byte[request.length + 1])
                            .u8(ACCESS)
                            .bytes(Bytes.of(request))
                            .view()
                            .array()));
        } catch (IOException e) {
            abort("rank " + other + " failed: " + e.getMessage());
            throw ended();
        }
    }

    /** Takes what {@link Post#call} has carried here. */
    public byte[] answer(byte[] message) throws IOException {
        ByteSource source = new ByteSource(Bytes.of(message));
        switch (source.u8()) {
            case VALUE -> {
                Slot slot = new Slot(source.varint(), source.varint(size - 1));
                if (slot.step > begun.get() + 1) {
                    // No rank gets that far ahead of its neighbours.
                    throw new IOException("it got a value from an earlier job");
                }
                Value value = valueIn(slot);
                long length = source.varint();
                Bytes piece = source.bytes(source.remaining());
                value.pieces.write(piece.array(), piece.offset(), piece.length());
                if (value.pieces.size() == length) {
                    value.whole.complete(value.pieces.toByteArray());
                }
            }
            case ACCESS -> {
                requireRunning();
                return window.answer(source.bytes(source.remaining()).toArray());
            }
            case ABORT -> end(source.text());
            case PING -> {
                return ByteBuffer.allocate(Long.BYTES).putLong(begun.get()).array();
            }
            default -> throw new IOException("it got a message of an unknown kind");
        }
        return new byte[0];
    }

    @Override
    public void abort(String reason) {
        telling.lock();
        try {
            if (end(reason)) {
                tellAll(new ByteSink().u8(ABORT).text(reason).toArray());
            }
        } finally {
            telling.unlock();
        }
    }

    /** The first reason stands. */
    private boolean end(String reason) {
        boolean isFirst = ending.compareAndSet(null, reason);
        inbox.values().forEach(value -> value.whole.completeExceptionally(ended()));
        return isFirst;
    }

    public void requireRunning() throws OnefoldException {
        if (ending.get() != null) {
            throw ended();
        }
    }

    private OnefoldException ended() {
        return new OnefoldException(requireNonNull(ending.get()));
    }

    @Override
    public void close() {
        telling.lock();
        try {
            end("rank " + rank + " has left the job");
        } finally {
            telling.unlock();
        }
        post.close();
    }
}
