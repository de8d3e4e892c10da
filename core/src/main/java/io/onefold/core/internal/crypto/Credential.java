package io.onefold.core.internal.crypto;

import static java.util.Objects.requireNonNull;

import io.onefold.core.Secret;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A user's secret.
 *
 * @param guessable whether a person chose it, so that trying it must be made slow
 */
public record Credential(boolean guessable, String text) {
    private static volatile @Nullable Function<Secret, Credential> opener;

    /** {@link Secret} calls this when it is loaded, so that it needs no public way to what it holds. */
    public static void lookInto(Function<Secret, Credential> secrets) {
        opener = secrets;
    }

    public static Credential of(Secret secret) {
        return requireNonNull(opener).apply(secret);
    }

    @Override
    public String toString() {
        return guessable ? "passphrase" : "key file";
    }
}
