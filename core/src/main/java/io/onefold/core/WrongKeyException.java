package io.onefold.core;

/** The store is encrypted and was given no secret or another one, or it is not and was given one. */
public final class WrongKeyException extends OnefoldException {
    private final boolean needsPassphrase;

    /** With a message for the user, and whether a passphrase could help. */
    public WrongKeyException(String message, boolean needsPassphrase) {
        super(message);
        this.needsPassphrase = needsPassphrase;
    }

    /** Whether the store opens with a passphrase, so that asking for one could help. */
    public boolean needsPassphrase() {
        return needsPassphrase;
    }
}
