package io.onefold.tiering.internal.format;

import io.onefold.core.OnefoldException;

/** A container does not hold what it should. */
public final class DamagedContainerException extends OnefoldException {
    private static final long serialVersionUID = 1;

    private final long container;

    DamagedContainerException(long container, String message) {
        super(message);
        this.container = container;
    }

    public long container() {
        return container;
    }
}
