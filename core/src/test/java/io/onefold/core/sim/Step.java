package io.onefold.core.sim;

import java.io.IOException;

/** Something that is about to be done to a disk, or to the index on it. */
public record Step(Kind kind, MemoryDevice device, String name) {

    public enum Kind {
        READ,
        INDEX_READ,
        CREATE,
        /** Half of the bytes are written already, so a failure or a crash here tears the write. */
        APPEND,
        TRUNCATE,
        SYNC,
        RENAME,
        DELETE,
        INDEX_WRITE,
        INDEX_FLUSH
    }

    /** Runs on the engine's thread before each step, and may fail it, hold it up or take an image of the machine. */
    public interface Hook {
        Hook NONE = step -> {};

        void before(Step step) throws IOException;

        /** Runs when a read or a change of names or of the index is done, and before the engine learns of it. */
        default void after(Step step) {}
    }

    public boolean isChange() {
        return kind != Kind.READ && kind != Kind.INDEX_READ;
    }

    @Override
    public String toString() {
        return kind + " " + device.describe(name);
    }
}
