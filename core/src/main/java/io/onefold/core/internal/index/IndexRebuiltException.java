package io.onefold.core.internal.index;

import io.onefold.core.OnefoldException;

/** The index was rebuilt under a collection or a check, which must start again. */
public final class IndexRebuiltException extends OnefoldException {
    IndexRebuiltException() {
        super("the index was rebuilt meanwhile: try again");
    }
}
