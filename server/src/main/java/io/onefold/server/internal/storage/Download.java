package io.onefold.server.internal.storage;

import java.io.IOException;
import java.io.InputStream;

/** An open object. Its body gives all of the object's bytes or throws; it never ends early. */
public record Download(ObjectSummary object, InputStream body) implements AutoCloseable {

    @Override
    public void close() throws IOException {
        body.close();
    }
}
