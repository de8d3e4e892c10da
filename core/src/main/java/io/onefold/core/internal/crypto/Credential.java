package io.onefold.core.internal.crypto;

import static java.util.Objects.requireNonNull;

import io.onefold.core.Secret;
import java.util.function.Function;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * A user's secret.
 *
 * @param guessable whether a person chose it, so that trying it must be made slow
 * @param shared the keys that a new store takes, so that it can share blocks with another
 */
public record Credential(
        boolean guessable, String text, @Nullable Keyring shared) {
    private static volatile @Nullable Function<Secret, Credential> opener;
    private static volatile @Nullable Function<Credential, Secret> maker;

    public Credential(boolean guessable, String text) {
        this(guessable, text, null);
    }

    /** {@link Secret} calls this when it is loaded, so that it needs no public way to what it holds. */
    public static void lookInto(Function<Secret, Credential> secrets, Function<Credential, Secret> credentials) {
        opener = secrets;
        maker = credentials;
    }

    /** The same secret, with which a new store gets these keys in place of fresh ones. */
    public static Secret sharing(Secret secret, Keyring keys) {
        Credential given = of(secret);
        return requireNonNull(maker).apply(new Credential(given.guessable, given.text, keys));
    }

    public Keyring keysOfANewStore(RandomGenerator entropy) {
        return shared != null ? shared : Keyring.generate(entropy);
    }

    public static Credential of(Secret secret) {
        return requireNonNull(opener).apply(secret);
    }

    @Override
    public String toString() {
        return guessable ? "passphrase" : "key file";
    }
}
