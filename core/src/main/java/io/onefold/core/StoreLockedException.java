package io.onefold.core;

/** The store is open already. The message says in which process. */
public final class StoreLockedException extends OnefoldException {
    /** With a message for the user. */
    public StoreLockedException(String message) {
        super(message);
    }
}
