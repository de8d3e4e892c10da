package io.onefold.core;

/** A file in the store's directory belongs to another store. */
public final class ForeignFileException extends OnefoldException {
    /** With a message for the user. */
    public ForeignFileException(String message) {
        super(message);
    }
}
