package io.onefold.server.internal.transfer;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the objects that a folder makes, in order. What it leaves out, it names. */
final class FolderWalk {
    private final OwnFolders storeFolders;
    private final Visitor visitor;
    private final Tally tally;

    /** An exception from any of these ends the walk. */
    interface Visitor {
        void file(Path file, PosixFileAttributes attributes, String key) throws IOException;

        /** A symbolic link with its target, or an empty folder. */
        void marker(Path file, PosixFileAttributes attributes, String key, String content) throws IOException;

        /** An entry that cannot be read or named. */
        void failed(SourceException failure);
    }

    /** The walk leaves out {@code storeFolders}, which need not exist. */
    FolderWalk(List<Path> storeFolders, Visitor visitor, Tally tally) {
        this.storeFolders = new OwnFolders(storeFolders);
        this.visitor = visitor;
        this.tally = tally;
    }

    /** Visits all that is under the folder, and returns whether it has any entries. */
    boolean under(Path folder, String prefix) throws IOException {
        SortedFolder entries = new SortedFolder(folder, SortedFolder.ENTRIES_PER_PASS);
        boolean any = false;
        while (true) {
            Path name = read(folder, entries::next);
            if (name == null) {
                return any;
            }
            any = true;
            try {
                visit(folder.resolve(name), prefix + text(name, folder.resolve(name) + ": its name"));
            } catch (SourceException e) {
                visitor.failed(e);
            }
        }
    }

    private void visit(Path entry, String key) throws IOException {
        PosixFileAttributes attributes =
                read(entry, () -> Files.readAttributes(entry, PosixFileAttributes.class, NOFOLLOW_LINKS));
        if (attributes.isRegularFile()) {
            visitor.file(entry, attributes, key);
        } else if (attributes.isSymbolicLink()) {
            String target = text(read(entry, () -> Files.readSymbolicLink(entry)), entry + ": its target");
            visitor.marker(entry, attributes, key, target);
        } else if (!attributes.isDirectory()) {
            tally.skipped("skipped " + entry + ": a socket, pipe or device has no content to store");
        } else if (storeFolders.include(attributes)) {
            tally.skipped("skipped " + entry + ": it is the store itself");
        } else if (!under(entry, key + "/")) {
            visitor.marker(entry, attributes, key + "/", "");
        }
    }

    /** Java shows bytes that it cannot decode as U+FFFD, which would give two files one key. */
    private static String text(Path path, String subject) throws SourceException {
        String text = path.toString();
        if (text.indexOf('\uFFFD') >= 0 && !spells(text, path)) {
            throw new SourceException(subject + " is not UTF-8; rename it, or store a tar of the folder");
        }
        return text;
    }

    private static boolean spells(String text, Path path) {
        try {
            return Path.of(text).equals(path);
        } catch (InvalidPathException e) {
            return false;
        }
    }

    private interface Read<T extends @Nullable Object> {
        T get() throws IOException;
    }

    private static <T extends @Nullable Object> T read(Path source, Read<T> read) throws SourceException {
        try {
            return read.get();
        } catch (IOException e) {
            throw new SourceException(source, e);
        }
    }
}
