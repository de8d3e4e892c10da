package io.onefold.tiering.internal.cloud;

import java.io.IOException;

/** A consumer that may fail. */
public interface Sink<T> {
    void accept(T value) throws IOException;
}
