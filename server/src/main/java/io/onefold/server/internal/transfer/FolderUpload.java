package io.onefold.server.internal.transfer;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFileAttributes;
import org.jspecify.annotations.Nullable;

/** Stores all that is under a folder, in order. What it leaves out, it names. */
public final class FolderUpload {
    private final Uploader uploader;
    private final Tally tally;
    private final Lanes lanes;
    private final Object storeFolderId;

    private FolderUpload(Uploader uploader, Tally tally, Lanes lanes, Object storeFolderId) {
        this.uploader = uploader;
        this.tally = tally;
        this.lanes = lanes;
        this.storeFolderId = storeFolderId;
    }

    /** Goes on past files that cannot be read, and stops when the store fails. */
    public static void run(Path folder, String prefix, Path storeFolder, Uploader uploader, Tally tally)
            throws IOException {
        Object storeFolderId =
                Files.readAttributes(storeFolder, BasicFileAttributes.class).fileKey();
        try (Lanes lanes = new Lanes()) {
            new FolderUpload(uploader, tally, lanes, storeFolderId).putEntries(folder, prefix);
            lanes.drain();
        }
    }

    /** Returns whether the folder has any entries. */
    private boolean putEntries(Path folder, String prefix) throws IOException {
        SortedFolder entries = new SortedFolder(folder, SortedFolder.ENTRIES_PER_PASS);
        boolean any = false;
        while (true) {
            Path name = read(folder, entries::next);
            if (name == null) {
                return any;
            }
            any = true;
            orReport(() -> putEntry(folder.resolve(name), prefix + text(name, folder.resolve(name) + ": its name")));
        }
    }

    private void putEntry(Path entry, String key) throws IOException {
        PosixFileAttributes attributes =
                read(entry, () -> Files.readAttributes(entry, PosixFileAttributes.class, NOFOLLOW_LINKS));
        if (attributes.isRegularFile()) {
            lanes.run(attributes.size(), () -> orReport(() -> uploader.putFile(entry, attributes, key)));
        } else if (attributes.isSymbolicLink()) {
            String target = text(read(entry, () -> Files.readSymbolicLink(entry)), entry + ": its target");
            lanes.run(0, () -> orReport(() -> uploader.putMarker(entry, attributes, key, target)));
        } else if (!attributes.isDirectory()) {
            tally.skipped("skipped " + entry + ": a socket, pipe or device has no content to store");
        } else if (storeFolderId.equals(attributes.fileKey())) {
            tally.skipped("skipped " + entry + ": it is the store itself");
        } else if (!putEntries(entry, key + "/")) {
            lanes.run(0, () -> orReport(() -> uploader.putMarker(entry, attributes, key + "/", "")));
        }
    }

    private void orReport(Lanes.Transfer transfer) throws IOException {
        try {
            transfer.run();
        } catch (SourceException e) {
            tally.failed("not stored: " + e.getMessage());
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
