package io.onefold.core;

/** Nothing is stored under that name. */
public final class NoSuchBlobException extends OnefoldException {
    public NoSuchBlobException(String message) {
        super(message);
    }
}
