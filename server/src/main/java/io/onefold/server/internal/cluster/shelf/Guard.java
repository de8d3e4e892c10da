package io.onefold.server.internal.cluster.shelf;

import java.io.IOException;

/** A check that is made under the same lock as the change, so that a listing taken under a newer map cannot miss that. */
interface Guard {
    void check() throws IOException;
}
