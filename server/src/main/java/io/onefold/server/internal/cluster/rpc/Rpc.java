package io.onefold.server.internal.cluster.rpc;

import io.onefold.core.CorruptDataException;
import io.onefold.core.StoreUnavailableException;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.format.Id;
import io.onefold.core.internal.work.Task;
import io.onefold.server.internal.cluster.control.Control;
import io.onefold.server.internal.cluster.control.Layout;
import io.onefold.server.internal.cluster.control.Member;
import io.onefold.server.internal.cluster.net.Network;
import io.onefold.server.internal.cluster.work.Chores;
import io.onefold.server.internal.cluster.work.Clockwork;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.function.Supplier;

/** Makes calls to members, and sees them through a change of the map. */
public final class Rpc {
    public static final Duration DEADLINE = Duration.ofSeconds(10);

    /** How long a read waits for one node before it asks others too. */
    public static final Duration HEDGE = Duration.ofMillis(250);

    private static final Duration PATIENCE = Duration.ofSeconds(25);
    private static final Duration POLL = Duration.ofMillis(50);
    private static final int HEADER_BYTES = 40;
    private static final int LARGE_BYTES = 64 << 10;

    private final Control control;
    private final Network network;
    private final Clockwork clock;
    private final Chores chores;
    private final Set<Id> slow = ConcurrentHashMap.newKeySet();

    /** Work that goes by one map, and may be repeated. */
    public interface Attempt<T> {
        T under(Layout layout) throws IOException;
    }

    /** A call under way. */
    public record Call(Id node, CompletableFuture<Bytes> reply) {
        public boolean isDone() {
            return reply.isDone();
        }

        /** Whether the node has said that what was asked for is damaged or missing. */
        public boolean foundDamage() {
            return reply.state() == Future.State.FAILED && reply.exceptionNow() instanceof CorruptDataException;
        }

        /** The reply, if it has come and is no failure. */
        public Optional<Bytes> answer() {
            return reply.state() == Future.State.SUCCESS ? Optional.of(reply.resultNow()) : Optional.empty();
        }
    }

    public Rpc(Control control, Network network, Clockwork clock, Chores chores) {
        this.control = control;
        this.network = network;
        this.clock = clock;
        this.chores = chores;
    }

    public Control control() {
        return control;
    }

    public Clockwork clock() {
        return clock;
    }

    public Chores chores() {
        return chores;
    }

    public Call send(Layout layout, Id node, Op op, ByteSink body) {
        return send(layout, node, op, body, DEADLINE);
    }

    public Call send(Layout layout, Id node, Op op, ByteSink body, Duration deadline) {
        return send(layout, node, op, body, Bytes.EMPTY, deadline);
    }

    /** Sends {@code bulk} after the body. It is copied at once, and only once. */
    public Call send(Layout layout, Id node, Op op, ByteSink body, Bytes bulk, Duration deadline) {
        Member member = layout.members().get(node);
        if (member == null) {
            return new Call(
                    node, CompletableFuture.failedFuture(new StoreUnavailableException("a node has left the cluster")));
        }
        Bytes message = new ByteSink(new byte[HEADER_BYTES + body.size() + bulk.length()])
                .u8(op.code)
                .id(node)
                .varint(layout.version())
                .varint(control.state().version())
                .bytes(body.view())
                .bytes(bulk)
                .view();
        Supplier<CompletableFuture<Bytes>> sending =
                () -> network.call(member.address(), op.service, message, deadline);
        Executor aside = work -> clock.start("send", work);
        // A node that takes nothing blocks its sender, who has others to ask.
        boolean mayBlock = message.length() > LARGE_BYTES || isSlow(node);
        CompletableFuture<Bytes> sent = mayBlock
                ? CompletableFuture.completedFuture(true).thenComposeAsync(now -> sending.get(), aside)
                : sending.get();
        return new Call(node, sent.thenApply(reply -> {
            slow.remove(node);
            try {
                return Wire.rest(Failure.check(new ByteSource(reply), member.address()));
            } catch (IOException e) {
                throw new CompletionException(e);
            }
        }));
    }

    /** Waits for a reply, but not from a node that is declared down meanwhile. */
    public ByteSource await(Call call) throws IOException {
        while (!clock.await(call.reply, POLL)) {
            chores.requireRunning();
            if (!control.layout().isUp(call.node)) {
                throw new StoreUnavailableException(control.layout().nameOf(call.node) + " is down");
            }
        }
        return new ByteSource(Task.await(call.reply));
    }

    public List<ByteSource> awaitAll(Collection<Call> calls) throws IOException {
        List<ByteSource> replies = new ArrayList<>();
        for (Call call : calls) {
            replies.add(await(call));
        }
        return replies;
    }

    /** Gives calls a short while. Those that do not make it are taken to be slow until they next answer. */
    public void awaitBriefly(Collection<Call> calls) throws IOException {
        clock.await(
                CompletableFuture.allOf(calls.stream().map(Call::reply).toArray(CompletableFuture<?>[]::new)), HEDGE);
        calls.stream().filter(call -> !call.isDone()).forEach(call -> slow.add(call.node));
    }

    /** Waits until {@code enough} holds, which it asks after each reply, or until no node that is up owes one. */
    public void awaitEnough(Collection<Call> calls, Task.Work<Boolean> enough) throws IOException {
        while (true) {
            CompletableFuture<?>[] owed = calls.stream()
                    .filter(call -> !call.isDone() && control.layout().isUp(call.node))
                    .map(Call::reply)
                    .toArray(CompletableFuture<?>[]::new);
            if (enough.call() || owed.length == 0) {
                return;
            }
            chores.requireRunning();
            clock.await(CompletableFuture.anyOf(owed), POLL);
        }
    }

    public boolean isSlow(Id node) {
        return slow.contains(node);
    }

    public ByteSource call(Layout layout, Id node, Op op, ByteSink body) throws IOException {
        return await(send(layout, node, op, body));
    }

    /** Repeats an attempt under the latest map for as long as nodes are unavailable and may soon be declared down. */
    public <T> T retrying(Attempt<T> attempt) throws IOException {
        long deadline = clock.after(PATIENCE);
        for (Layout layout = control.founded(); ; layout = control.layout()) {
            try {
                return attempt.under(layout);
            } catch (StoreUnavailableException e) {
                if (clock.isPast(deadline) || chores.isStopping()) {
                    throw e;
                }
                if (control.latest().layout().version() == layout.version()) {
                    if (Hopeless.is(e)) {
                        throw e;
                    }
                    clock.sleep(POLL);
                }
            }
        }
    }
}
