package io.onefold.tiering.internal.cloud;

import io.onefold.core.OnefoldException;

/** An object is not in the bucket. That is damage only if the latest manifest still names it. */
public final class MissingObjectException extends OnefoldException {
    private static final long serialVersionUID = 1;

    public MissingObjectException(String description) {
        super(description + " is missing");
    }
}
