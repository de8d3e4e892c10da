package io.onefold.core;

/** The directory holds no store. */
public final class NoSuchStoreException extends OnefoldException {
    public NoSuchStoreException(String message) {
        super(message);
    }
}
