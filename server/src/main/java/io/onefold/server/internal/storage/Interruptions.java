package io.onefold.server.internal.storage;

import java.io.IOException;
import java.util.HashSet;
import java.util.Set;

/** Runs long work so that another thread can end it. Only work that is safe to interrupt belongs here. */
final class Interruptions {
    interface Work<T> {
        T run() throws IOException;
    }

    private final Set<Thread> working = new HashSet<>();
    private volatile boolean stopped;

    <T> T allow(Work<T> work) throws IOException {
        enter();
        try {
            return work.run();
        } catch (IOException e) {
            throw stopped ? stopping() : e;
        } finally {
            leave();
        }
    }

    private synchronized void enter() throws IOException {
        if (stopped) {
            throw stopping();
        }
        working.add(Thread.currentThread());
    }

    /** The interrupt is cleared, or it would close the connection that the thread has yet to answer on. */
    private synchronized void leave() {
        working.remove(Thread.currentThread());
        if (stopped) {
            var unused = Thread.interrupted();
        }
    }

    /** Ends the work under way, and refuses more. */
    synchronized void stop() {
        stopped = true;
        working.forEach(Thread::interrupt);
    }

    private static IOException stopping() {
        return new StorageUnavailableException(
                "the server is shutting down, and nothing was lost; run the command again");
    }
}
