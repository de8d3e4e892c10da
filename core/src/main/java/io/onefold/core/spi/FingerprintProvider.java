package io.onefold.core.spi;

import java.io.IOException;
import java.util.List;

/** Finds devices. A store looks for providers with {@link java.util.ServiceLoader}, on a thread of its own. */
public interface FingerprintProvider {
    /**
     * Opens all the devices of this kind, at least one. The caller closes them.
     *
     * @throws IOException if there is none, with a plain sentence that says why
     */
    List<FingerprintDevice> open() throws IOException;
}
