package io.onefold.objects.internal.range;

import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.core.Address;
import io.onefold.core.RootChange;
import io.onefold.core.Session;
import io.onefold.core.StoreUnavailableException;
import io.onefold.objects.ObjectStore;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;

/** Keeps {@link Cluster}'s contract for one node of a {@link Fleet}, with the faults that the fleet's hooks ask for. */
class FakeNode implements Cluster {
    final AtomicInteger catchUps = new AtomicInteger();
    final AtomicInteger tickets = new AtomicInteger();

    volatile ObjectStore objects;
    volatile boolean isMember = true;

    private final Fleet fleet;
    private final String name;
    private final AtomicReference<Fleet.Roots> heard;
    private volatile Handler handler;
    private volatile boolean isDead;

    FakeNode(Fleet fleet, String name) {
        this.fleet = fleet;
        this.name = name;
        heard = new AtomicReference<>(fleet.roots);
    }

    void kill() {
        isDead = true;
        isMember = false;
    }

    void hear(Fleet.Roots roots) {
        heard.accumulateAndGet(roots, (one, other) -> one.index() >= other.index() ? one : other);
    }

    @Override
    public String self() {
        return name;
    }

    @Override
    public List<String> nodes() {
        return fleet.members().stream().map(FakeNode::self).toList();
    }

    @Override
    public boolean isLeader() {
        return fleet.members().stream().limit(fleet.leaders).anyMatch(this::equals);
    }

    @Override
    public Map<String, Address> roots() {
        if (!fleet.lags) {
            hear(fleet.roots);
        }
        return heard.get().named();
    }

    @Override
    public void catchUp() throws IOException {
        requireMajority();
        catchUps.incrementAndGet();
        hear(fleet.roots);
    }

    @Override
    public byte[] ticket(Session session) throws IOException {
        requireMajority();
        tickets.incrementAndGet();
        long epoch = fleet.epoch.get();
        session.commit(List.of());
        return ByteBuffer.allocate(Long.BYTES).putLong(epoch).array();
    }

    @Override
    public boolean isFresh(byte[] ticket) {
        return ByteBuffer.wrap(ticket).getLong() == fleet.epoch.get();
    }

    @Override
    public Outcome commit(Session session, List<RootChange> changes, List<byte[]> proofs) throws IOException {
        requireMajority();
        Fleet.Fault fault = fleet.beforeCommit.on(this, changes);
        requireMajority();
        Outcome outcome = fault == Fleet.Fault.REQUEST_LOST ? null : apply(session, changes, proofs);
        if (fault == Fleet.Fault.REQUEST_LOST || fault == Fleet.Fault.ANSWER_LOST) {
            throw new StoreUnavailableException("the leader changed");
        }
        hear(fleet.roots);
        return outcome;
    }

    @Override
    public byte[] call(String node, byte[] request, Duration deadline) throws IOException {
        assertThat(request.length).isLessThanOrEqualTo(8 << 20);
        requireMajority();
        FakeNode to = fleet.named(node);
        Fleet.Fault fault = fleet.beforeCall.on(this, to, Message.read(Message.unpack(request)));
        switch (fault) {
            case REPEATED, ANSWER_LOST -> deliver(to, request);
            case LATE ->
                fleet.late.add(() -> {
                    if (!to.isDead) {
                        deliver(to, request);
                    }
                });
            case NONE, REQUEST_LOST -> {}
        }
        if (fault == Fleet.Fault.NONE || fault == Fleet.Fault.REPEATED) {
            byte[] answer = deliver(to, request);
            if (!to.isDead) {
                hear(to.heard.get());
                return answer;
            }
        }
        throw new StoreUnavailableException(node + " did not answer");
    }

    @Override
    public void serve(Handler next) {
        handler = next;
    }

    @Override
    public long nanos() {
        return System.nanoTime() + fleet.skippedNanos.get();
    }

    @Override
    public boolean await(CompletableFuture<?> event, Duration limit) throws IOException {
        fleet.beforeWait.accept(limit);
        try {
            event.get(limit.toNanos(), TimeUnit.NANOSECONDS);
            return true;
        } catch (ExecutionException failed) {
            return true;
        } catch (TimeoutException over) {
            return false;
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        }
    }

    @Override
    public void start(String thread, Runnable work) {
        Thread.ofVirtual().name(name + "-" + thread).start(work);
    }

    private Outcome apply(Session session, List<RootChange> changes, List<byte[]> proofs) throws IOException {
        fleet.committing.lock();
        try {
            if (!proofs.stream().allMatch(this::isFresh)) {
                return Outcome.STALE_TICKET;
            }
            if (!session.commit(changes)) {
                return Outcome.ROOTS_CHANGED;
            }
            Map<String, Address> named = new HashMap<>(fleet.roots.named());
            changes.forEach(change -> named.compute(change.name(), (unused, old) -> change.target()));
            fleet.roots = new Fleet.Roots(fleet.roots.index() + 1, Map.copyOf(named));
            return Outcome.COMMITTED;
        } finally {
            fleet.committing.unlock();
        }
    }

    private byte[] deliver(FakeNode to, byte[] request) throws IOException {
        to.requireMajority();
        to.hear(heard.get());
        return to.handler.answer(request);
    }

    private void requireMajority() throws StoreUnavailableException {
        if (isDead || !fleet.hasMajority) {
            throw new StoreUnavailableException(name + " reaches no majority");
        }
    }
}
