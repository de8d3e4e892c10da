package io.onefold.benchmarks;

import io.onefold.core.Onefold;
import java.io.Closeable;
import java.io.IOException;

/** A new store, which closing deletes. */
record ScratchStore(Scratch folder, Onefold store) implements Closeable {
    static ScratchStore create(long memoryBytes) throws IOException {
        Scratch folder = Scratch.create();
        return new ScratchStore(
                folder, Onefold.builder(folder.path()).memoryBytes(memoryBytes).open());
    }

    @Override
    public void close() throws IOException {
        try (folder) {
            store.close();
        }
    }
}
