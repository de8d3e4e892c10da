package io.onefold.core.parity;

import static java.util.Objects.requireNonNull;

import io.onefold.core.OnefoldException;
import io.onefold.core.internal.parity.OpenSet;
import io.onefold.core.internal.parity.Repair;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Parity for files that stay where they are, kept in a folder of its own.
 *
 * <pre>{@code
 * ParitySet.builder(Path.of("parity"), 6, 3).create(List.of(Path.of("a.img"), Path.of("b.img")));
 * ParityReport report = ParitySet.in(Path.of("parity")).repair();
 * }</pre>
 *
 * <p>Each file counts as K sub-files of equal length. The files can be rebuilt after damage to any M of their sub-files and
 * the M parity files, as long as one of the M+1 maps is left. An instance is immutable, and holds nothing open.
 */
public final class ParitySet {
    private final Path folder;
    private final @Nullable Path base;
    private final LongConsumer progress;

    private ParitySet(Path folder, @Nullable Path base, LongConsumer progress) {
        this.folder = folder;
        this.base = base;
        this.progress = progress;
    }

    /** Starts to configure a new set in {@code folder}. K and M are at least 1, and at most 32 together. */
    public static ParityBuilder builder(Path folder, int subFiles, int parityFiles) {
        return new ParityBuilder(folder, subFiles, parityFiles);
    }

    /** The set that was created in {@code folder}, or has been moved there together with its files. */
    public static ParitySet in(Path folder) {
        return new ParitySet(folder, null, bytes -> {});
    }

    /** The same set, for files that have moved apart from it. {@code base} is now the deepest folder that has them all. */
    public ParitySet withFilesIn(Path base) {
        return new ParitySet(folder, requireNonNull(base), progress);
    }

    /** The same set, which tells {@code bytesChecked} of each stretch of the files that it has read. */
    public ParitySet withProgress(LongConsumer bytesChecked) {
        return new ParitySet(folder, base, requireNonNull(bytesChecked));
    }

    /** What the set protects, and at what cost. This reads only the map. */
    public ParityStats stats() throws IOException {
        try (OpenSet set = OpenSet.open(folder, base)) {
            return set.stats();
        }
    }

    /** Reads everything, and changes nothing. */
    public ParityReport verify() throws IOException {
        try (OpenSet set = OpenSet.open(folder, base)) {
            return Repair.verify(set, progress);
        }
    }

    /** Like {@link #repair(List, boolean)}, for all files but the edited ones. */
    public ParityReport repair() throws IOException {
        return repair(List.of(), false);
    }

    /**
     * Rebuilds damaged and missing files, checks them, and puts each in its place in one step. Then it mends the set's own
     * files. If any file that it should rebuild is beyond repair, nothing changes, and the report says what is missing.
     *
     * @param only the files to rebuild, or none for all
     * @param restoreEdited whether a file with another size or time of modification is rolled back, which discards its edits
     * @throws OnefoldException if one of {@code only} is not in the set
     */
    public ParityReport repair(List<Path> only, boolean restoreEdited) throws IOException {
        try (OpenSet set = OpenSet.open(folder, base)) {
            return Repair.repair(set, only, restoreEdited, progress);
        }
    }
}
