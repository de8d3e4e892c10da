package io.onefold.core;

/** Nothing is stored under that name. */
public final class NoSuchBlobException extends OnefoldException {
    /** With a message for the user. */
    public NoSuchBlobException(String message) {
        super(message);
    }
}
