package io.onefold.server.internal.transfer;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import io.onefold.core.OnefoldException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;

/**
 * Turns keys into paths that are inside one folder, whatever the keys say.
 *
 * <p>Each folder on the way is checked not to be a link. A restore never replaces a folder, since a rename cannot put a
 * file or link in a folder's place, so the check stays true while other objects are being written.
 */
final class TargetFolder {
    private final Path root;
    private final OwnFolders storeFolders;
    private Path lastChecked;

    TargetFolder(Path root, List<Path> storeFolders) {
        this.root = root;
        this.storeFolders = new OwnFolders(storeFolders);
        this.lastChecked = root;
    }

    /** The path for a key's remainder after the prefix. It touches no file. */
    Path pathOf(String relativeKey) throws OnefoldException {
        Path path = root;
        for (String name : relativeKey.split("/", -1)) {
            if (name.isEmpty() || name.equals(".") || name.equals("..")) {
                throw new OnefoldException(
                        "a part of its key is empty, \".\" or \"..\"; get it alone, to a file that you name");
            }
            try {
                path = path.resolve(name);
            } catch (InvalidPathException e) {
                throw new OnefoldException("its key is no file name here; get it alone, to a file that you name", e);
            }
        }
        return path;
    }

    /** Makes the folders down to {@code folder}, which came from {@link #pathOf}. One thread at a time may call this. */
    void makeFolders(Path folder) throws IOException {
        if (folder.equals(root) || lastChecked.startsWith(folder)) {
            return;
        }
        makeFolders(parentOf(folder));
        if (!Files.exists(folder, NOFOLLOW_LINKS)) {
            Files.createDirectory(folder);
            storeFolders.lookAgain();
        }
        BasicFileAttributes found = Files.readAttributes(folder, BasicFileAttributes.class, NOFOLLOW_LINKS);
        if (found.isSymbolicLink()) {
            throw new OnefoldException(
                    folder + " is a symbolic link, which get does not follow; restore to an empty folder");
        }
        if (!found.isDirectory()) {
            throw new OnefoldException(folder + " is a file, where this key needs a folder; get it to another place");
        }
        if (storeFolders.include(found)) {
            throw new OnefoldException(folder + " is the store itself; restore to another folder");
        }
        lastChecked = folder;
    }

    static Path parentOf(Path path) {
        return requireNonNull(path.getParent());
    }
}
