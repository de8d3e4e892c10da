package io.onefold.server.internal.upkeep;

import java.io.IOException;
import java.time.Instant;

/** One kind of background work. */
interface Chore {
    /** As the log calls it. */
    String name();

    /** When its interval began. */
    Instant lastDone();

    /** Whether it should not wait for its interval's end. */
    boolean isUrgent() throws IOException;

    void run() throws IOException;
}
