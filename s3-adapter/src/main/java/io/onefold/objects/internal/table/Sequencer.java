package io.onefold.objects.internal.table;

import io.onefold.core.Onefold;
import io.onefold.core.Session;
import io.onefold.objects.internal.sorted.Changes;
import io.onefold.objects.internal.sorted.Layer;
import io.onefold.objects.internal.tree.NodeCache;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Puts all writes in one order. Those that arrive while a batch is being synced make up the next, which costs one log
 * block and one commit however many they are.
 */
final class Sequencer {
    private static final int MAX_WAITING_REQUESTS = 1024;

    private final Onefold store;
    private final TableRoot root;
    private final NodeCache nodes;
    private final Merger merger;
    private final ReentrantLock lock = new ReentrantLock();
    private final Condition hasWork = lock.newCondition();
    private final Condition hasRoom = lock.newCondition();
    private final ArrayDeque<Request<?>> waiting = new ArrayDeque<>();
    private boolean stopping;

    Sequencer(Onefold store, TableRoot root, NodeCache nodes, Merger merger) {
        this.store = store;
        this.root = root;
        this.nodes = nodes;
        this.merger = merger;
    }

    /** Waits while the queue is full. */
    void submit(Request<?> request) throws IOException {
        lock.lock();
        try {
            while (!stopping && waiting.size() >= MAX_WAITING_REQUESTS) {
                hasRoom.awaitUninterruptibly();
            }
            if (stopping) {
                throw Table.closedException();
            }
            waiting.add(request);
            hasWork.signal();
        } finally {
            lock.unlock();
        }
    }

    /** Refuses new requests. {@link #run} returns once it has answered the others. */
    void stop() {
        lock.lock();
        try {
            stopping = true;
            hasWork.signal();
            hasRoom.signalAll();
        } finally {
            lock.unlock();
        }
    }

    void run() {
        for (ArrayDeque<Request<?>> taken = take(); !taken.isEmpty(); taken = take()) {
            while (!taken.isEmpty()) {
                commitBatchFrom(taken);
            }
        }
    }

    private ArrayDeque<Request<?>> take() {
        lock.lock();
        try {
            while (waiting.isEmpty() && !stopping) {
                hasWork.awaitUninterruptibly();
            }
            ArrayDeque<Request<?>> taken = new ArrayDeque<>(waiting);
            waiting.clear();
            hasRoom.signalAll();
            return taken;
        } finally {
            lock.unlock();
        }
    }

    /** Catches errors too: if this thread died, every writer would wait for ever. */
    private void commitBatchFrom(ArrayDeque<Request<?>> taken) {
        List<Request<?>> members = new ArrayList<>();
        try {
            merger.awaitRoomInLog();
            commit(taken, members);
        } catch (Throwable failure) {
            if (members.size() > 1) {
                members.forEach(member -> retryAlone(member, failure));
                return;
            }
            if (members.isEmpty()) {
                members.addAll(taken);
                taken.clear();
            }
            members.forEach(member -> member.fail(failure));
        }
    }

    /** One request's session may have failed the whole batch. */
    private void retryAlone(Request<?> request, Throwable batchFailure) {
        try {
            commit(new ArrayDeque<>(List.of(request)), new ArrayList<>());
        } catch (Throwable consequence) {
            request.fail(batchFailure);
        }
    }

    /** Moves as many requests as one block holds from {@code taken} to {@code members}, and commits and answers them. */
    private void commit(ArrayDeque<Request<?>> taken, List<Request<?>> members) throws IOException {
        try (Session session = store.session()) {
            Collection<Session> participants = new LinkedHashSet<>();
            root.commit(session, participants, state -> {
                Layer snapshot = state.layers(nodes, session);
                Changes batch = Changes.NONE;
                while (!taken.isEmpty() && batch.weightBytes() < Transaction.MAX_WEIGHT_BYTES) {
                    members.add(taken.remove());
                    batch = members.getLast().addTo(batch, participants, snapshot);
                }
                // An answer that changes nothing must still bury a failed commit, or a crash could undo a deletion.
                return batch.isEmpty() && !root.isInDoubt()
                        ? null
                        : state.withActive(state.active().append(session, batch));
            });
        }
        members.forEach(Request::answer);
        merger.wakeIfLogIsFull();
    }
}
