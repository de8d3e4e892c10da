package io.onefold.core.internal.local;

import io.onefold.core.internal.format.Id;

/** A pack on disk that the index does not know and whose table cannot be read. */
public record UnreadablePack(Id id, boolean mayHoldRoots, String cause) {}
