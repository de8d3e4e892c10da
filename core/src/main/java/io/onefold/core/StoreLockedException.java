package io.onefold.core;

/** The store is open already. The message says in which process. */
public final class StoreLockedException extends OnefoldException {
    public StoreLockedException(String message) {
        super(message);
    }
}
