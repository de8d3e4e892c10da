package io.onefold.core.parity;

import static java.util.Objects.requireNonNull;

import io.onefold.core.OnefoldException;
import io.onefold.core.internal.parity.Creation;
import io.onefold.core.internal.parity.Geometry;
import io.onefold.core.internal.parity.Grouping;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.LongConsumer;

/** Configures and creates a parity set. Start with {@link ParitySet#builder}. */
public final class ParityBuilder {
    private static final int DEFAULT_WINDOW = 4;

    private final Path folder;
    private Geometry geometry;
    private long cacheBytes = Math.min(Runtime.getRuntime().maxMemory() / 4, 512 << 20);
    private int window;
    private int wholeFiles;
    private LongConsumer progress = bytes -> {};

    ParityBuilder(Path folder, int subFiles, int parityFiles) {
        this.folder = folder;
        this.geometry = new Geometry(subFiles, parityFiles, 8 << 10);
    }

    /** The unit in which duplicates and damage are found: from 512 bytes to 1 MiB, and 8 KiB by default. */
    public ParityBuilder blockBytes(int bytes) {
        geometry = new Geometry(geometry.subFiles(), geometry.parityFiles(), bytes);
        return this;
    }

    /**
     * The heap for the fingerprints seen last, at 104 bytes each: by default a quarter of the heap, up to 512 MiB. A block
     * whose earlier copy has left the cache is coded again. With 0 every block is, zeros too, as in plain Reed-Solomon.
     */
    public ParityBuilder cacheBytes(long bytes) {
        if (bytes < 0) {
            throw new IllegalArgumentException("a cache cannot have " + bytes + " bytes");
        }
        cacheBytes = bytes;
        return this;
    }

    /** How many consecutive files exchange sub-files, so that those of like size are coded together: 4 by default. */
    public ParityBuilder window(int files) {
        if (files < 1) {
            throw new IllegalArgumentException("a window has at least one file, not " + files);
        }
        window = files;
        return requireOneLayout();
    }

    /** Lays the code across all the files, so that any {@code count} of them, from 1 to M, may be lost whole. */
    public ParityBuilder surviveFiles(int count) {
        if (count < 1 || count > geometry.parityFiles()) {
            throw new IllegalArgumentException("the number of files to survive is from 1 to M, which is "
                    + geometry.parityFiles() + ", not " + count);
        }
        wholeFiles = count;
        return requireOneLayout();
    }

    private ParityBuilder requireOneLayout() {
        if (window > 0 && wholeFiles > 0) {
            throw new IllegalArgumentException(
                    "a layout that survives whole files spans all of them, and takes no window");
        }
        return this;
    }

    /** Tells {@code bytesDone} of each step of the work. The steps add up to about the size of the files. */
    public ParityBuilder progress(LongConsumer bytesDone) {
        progress = requireNonNull(bytesDone);
        return this;
    }

    /**
     * Reads the files twice, and writes the set, which is on disk when this returns. The folder is made if it is missing.
     *
     * @throws OnefoldException if the folder has a set already, or a file changes meanwhile
     */
    public ParityStats create(List<Path> files) throws IOException {
        if (files.isEmpty()) {
            throw new IllegalArgumentException("a parity set needs a file");
        }
        Grouping grouping = wholeFiles > 0
                ? new Grouping(Integer.MAX_VALUE, geometry.parityFiles() / wholeFiles)
                : new Grouping(window > 0 ? window : DEFAULT_WINDOW, geometry.subFiles());
        Creation.run(folder, files, new Creation.Choices(geometry, grouping, cacheBytes, progress));
        return ParitySet.in(folder).stats();
    }
}
