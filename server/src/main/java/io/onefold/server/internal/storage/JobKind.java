package io.onefold.server.internal.storage;

import java.util.Locale;

/** The kinds of long work on a store. */
public enum JobKind {
    COLLECTION,
    SCRUB,
    REPAIR,
    VERIFY,
    TIERING;

    /** As the admin API and the metrics call it. */
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
