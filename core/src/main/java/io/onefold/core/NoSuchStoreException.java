package io.onefold.core;

/** The directory holds no store. */
public final class NoSuchStoreException extends OnefoldException {
    /** With a message for the user. */
    public NoSuchStoreException(String message) {
        super(message);
    }
}
