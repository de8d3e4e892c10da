package io.onefold.core.internal.device;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;

/** Closes any number of things, the last first, and all of them even if some fail. */
public final class Closer implements Closeable {
    private final Deque<Closeable> open = new ArrayDeque<>();

    public <T extends Closeable> T add(T next) {
        open.push(next);
        return next;
    }

    @Override
    public void close() throws IOException {
        IOException failure = null;
        while (!open.isEmpty()) {
            try {
                open.pop().close();
            } catch (IOException e) {
                failure = failure == null ? e : failure;
            }
        }
        if (failure != null) {
            throw failure;
        }
    }
}
