package io.onefold.server.internal.cli;

import java.io.PrintStream;
import java.util.concurrent.locks.ReentrantLock;

/** Messages, and below them a status line that the next output replaces. */
final class StandardError {
    private static final String ERASE_LINE = "\r\033[K";

    private final PrintStream sink;
    private final ReentrantLock lock = new ReentrantLock();
    private boolean statusShown;

    StandardError(PrintStream sink) {
        this.sink = sink;
    }

    void write(String text) {
        lock.lock();
        writeAndUnlock(text, false);
    }

    /** An empty line erases it. It gives way to another writer, who may be stuck. */
    void showStatus(String line) {
        if (lock.tryLock()) {
            // Wrapping is off meanwhile, since only one row can be erased.
            writeAndUnlock(line.isEmpty() ? "" : "\033[?7l" + line + "\033[?7h", !line.isEmpty());
        }
    }

    private void writeAndUnlock(String text, boolean isStatus) {
        try {
            sink.print(statusShown ? ERASE_LINE + text : text);
            sink.flush();
            statusShown = isStatus;
        } finally {
            lock.unlock();
        }
    }
}
