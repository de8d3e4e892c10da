package io.onefold.server.internal.transfer;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Gives a folder's entries in the order of their names' bytes. A folder too large to sort at once is read in passes. */
final class SortedFolder {
    static final int ENTRIES_PER_PASS = 100_000;

    private final Path folder;
    private final int entriesPerPass;
    private final NavigableSet<Path> upcoming = new TreeSet<>();
    private @Nullable Path last;
    private boolean morePasses = true;

    SortedFolder(Path folder, int entriesPerPass) {
        this.folder = folder;
        this.entriesPerPass = entriesPerPass;
    }

    /** The name of the next entry, or null after the last. */
    @Nullable
    Path next() throws IOException {
        if (upcoming.isEmpty() && morePasses) {
            readPass();
        }
        last = upcoming.pollFirst();
        return last;
    }

    private void readPass() throws IOException {
        morePasses = false;
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder)) {
            for (Path entry : entries) {
                Path name = entry.getFileName();
                if ((last == null || name.compareTo(last) > 0)
                        && upcoming.add(name)
                        && upcoming.size() > entriesPerPass) {
                    upcoming.pollLast();
                    morePasses = true;
                }
            }
        } catch (DirectoryIteratorException e) {
            throw requireNonNull(e.getCause());
        }
    }
}
