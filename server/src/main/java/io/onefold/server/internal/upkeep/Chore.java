package io.onefold.server.internal.upkeep;

import java.io.IOException;
import java.time.Instant;
import java.util.Optional;

/** One kind of background work. */
interface Chore {
    /** As the log calls it. */
    String name();

    /** When its interval began, if it keeps that over a restart. Otherwise it is due at the start. */
    default Optional<Instant> lastDone() {
        return Optional.empty();
    }

    /** Whether it should not wait for its interval's end. */
    default boolean isUrgent() throws IOException {
        return false;
    }

    void run() throws IOException;
}
