package io.onefold.core.internal.parity;

import io.onefold.core.internal.erasure.ReedSolomon;
import io.onefold.core.internal.format.Bytes;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.SequencedMap;

/** Keeps the files that were read last open, since a set may have more of them than a process can. */
final class OpenFiles implements Closeable {
    private static final int MAX_OPEN = 2 * ReedSolomon.MAX_SHARDS;

    private final SequencedMap<Path, ReadFile> open = new LinkedHashMap<>(MAX_OPEN, 0.75f, true);

    /** Returns false if the bytes cannot be read. */
    boolean fill(Path path, Bytes target, long position) throws IOException {
        ReadFile file = open.get(path);
        if (file == null) {
            if (open.size() == MAX_OPEN) {
                open.pollFirstEntry().getValue().close();
            }
            file = ReadFile.open(path);
            open.put(path, file);
        }
        return file.fill(target, position);
    }

    @Override
    public void close() throws IOException {
        while (!open.isEmpty()) {
            open.pollFirstEntry().getValue().close();
        }
    }
}
