package io.onefold.core;

/** The store is encrypted and was given no secret or another one, or it is not and was given one. */
public final class WrongKeyException extends OnefoldException {
    public WrongKeyException(String message) {
        super(message);
    }
}
