package io.onefold.server.internal.cli;

import java.util.function.Supplier;

/** The arguments make no sense together. The message says what to type instead. */
final class UsageException extends RuntimeException {
    UsageException(String message) {
        super(message);
    }

    /** Runs what hands the user's arguments to a library, which refuses them in words that the user can read. */
    static <T> T unlessLegal(Supplier<T> setUp) {
        try {
            return setUp.get();
        } catch (IllegalArgumentException e) {
            throw new UsageException(String.valueOf(e.getMessage()));
        }
    }
}
