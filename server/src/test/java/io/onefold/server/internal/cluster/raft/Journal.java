package io.onefold.server.internal.cluster.raft;

import io.onefold.core.internal.format.Bytes;
import io.onefold.server.internal.cluster.raft.Consensus.Machine;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** A machine that remembers the first line of each command, and replies with its position. */
final class Journal implements Machine {
    private final List<String> lines = new ArrayList<>();
    final AtomicInteger restores = new AtomicInteger();
    volatile String unknown;

    synchronized List<String> lines() {
        return List.copyOf(lines);
    }

    @Override
    public synchronized Bytes apply(Bytes command) {
        if (text(command).equals(unknown)) {
            throw new IllegalStateException("an unknown command");
        }
        lines.add(text(command).lines().findFirst().orElseThrow());
        return bytes(String.valueOf(lines.size() - 1));
    }

    @Override
    public synchronized Bytes snapshot() {
        return bytes(String.join("\n", lines));
    }

    @Override
    public synchronized void restore(Bytes snapshot) {
        restores.incrementAndGet();
        lines.clear();
        text(snapshot).lines().forEach(lines::add);
    }

    static Bytes bytes(String text) {
        return Bytes.of(text.getBytes(StandardCharsets.UTF_8));
    }

    static String text(Bytes bytes) {
        return new String(bytes.toArray(), StandardCharsets.UTF_8);
    }
}
