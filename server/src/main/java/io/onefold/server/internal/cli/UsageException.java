package io.onefold.server.internal.cli;

import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;

/** The arguments make no sense together. The message says what to type instead. */
final class UsageException extends RuntimeException {
    UsageException(String message) {
        super(message);
    }

    /** Runs what hands the user's arguments to a library, which refuses them in words that the user can read. */
    static <T> T unlessLegal(Supplier<T> setUp) {
        return unlessLegal("", setUp);
    }

    /** Refuses the options that are marked as given, if there are any, and says {@code why} of the first. */
    static void refuseAny(Map<String, Boolean> options, String why) {
        new TreeMap<>(options).forEach((option, isGiven) -> {
            if (isGiven) {
                throw new UsageException(option + " " + why);
            }
        });
    }

    /** The same for the value of one option or variable, which the message then names. */
    static <T> T unlessLegal(String name, Supplier<T> setUp) {
        try {
            return setUp.get();
        } catch (IllegalArgumentException | UsageException e) {
            throw new UsageException((name.isEmpty() ? "" : name + " cannot be used: ") + e.getMessage());
        }
    }
}
