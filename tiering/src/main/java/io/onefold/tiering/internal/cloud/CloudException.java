package io.onefold.tiering.internal.cloud;

import io.onefold.core.OnefoldException;

/** The bucket could not be reached, or refused a request. That says nothing about what is in it. */
public final class CloudException extends OnefoldException {
    private static final long serialVersionUID = 1;

    public CloudException(String message, Throwable cause) {
        super(message, cause);
    }
}
