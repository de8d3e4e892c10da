package io.onefold.server.internal.cluster.net;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** A bound on the number and the bytes of messages, granted in order of arrival. One that exceeds it passes alone. */
final class Budget {
    private record Claim(int bytes, CompletableFuture<Boolean> granted) {}

    private final int maxCount;
    private final long maxBytes;
    private final Queue<Claim> waiting = new ArrayDeque<>();
    private int count;
    private long usedBytes;

    Budget(int maxCount, long maxBytes) {
        this.maxCount = maxCount;
        this.maxBytes = maxBytes;
    }

    /** Completes when the room is the caller's, who must then release it. */
    synchronized CompletableFuture<Boolean> claim(int bytes) {
        if (waiting.isEmpty() && take(bytes)) {
            return CompletableFuture.completedFuture(true);
        }
        Claim claim = new Claim(bytes, new CompletableFuture<>());
        waiting.add(claim);
        return claim.granted();
    }

    /** Blocks for the room, and holds none if it throws. */
    void await(int bytes, long timeoutNanos) throws InterruptedException, TimeoutException {
        CompletableFuture<Boolean> granted = claim(bytes);
        try {
            granted.get(timeoutNanos, TimeUnit.NANOSECONDS);
        } catch (InterruptedException | TimeoutException e) {
            withdraw(granted, bytes);
            throw e;
        } catch (ExecutionException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Gives up a claim, whether or not it has been granted. */
    void withdraw(CompletableFuture<Boolean> granted, int bytes) {
        boolean wasWaiting;
        synchronized (this) {
            wasWaiting = waiting.remove(new Claim(bytes, granted));
        }
        giveBack(wasWaiting ? 0 : 1, wasWaiting ? 0 : bytes);
    }

    void release(int bytes) {
        giveBack(1, bytes);
    }

    private void giveBack(int messages, int bytes) {
        List<Claim> granted = new ArrayList<>();
        synchronized (this) {
            count -= messages;
            usedBytes -= bytes;
            while (!waiting.isEmpty() && take(waiting.element().bytes())) {
                granted.add(waiting.remove());
            }
        }
        granted.forEach(claim -> claim.granted().complete(true));
    }

    private boolean take(int bytes) {
        if (count > 0 && (count >= maxCount || usedBytes + bytes > maxBytes)) {
            return false;
        }
        count++;
        usedBytes += bytes;
        return true;
    }
}
