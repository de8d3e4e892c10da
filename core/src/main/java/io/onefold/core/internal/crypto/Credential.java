package io.onefold.core.internal.crypto;

/**
 * A user's secret.
 *
 * @param guessable whether a person chose it, so that trying it must be made slow
 */
public record Credential(boolean guessable, String text) {
    @Override
    public String toString() {
        return guessable ? "passphrase" : "key file";
    }
}
