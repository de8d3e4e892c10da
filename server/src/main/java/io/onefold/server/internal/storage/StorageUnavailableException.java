package io.onefold.server.internal.storage;

import io.onefold.core.OnefoldException;

/** The server that holds the store has stopped or is stopping, so there is no use in going on to other objects. */
public final class StorageUnavailableException extends OnefoldException {
    public StorageUnavailableException(String message) {
        super(message);
    }
}
