package io.onefold.server.internal.transfer;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Recognises a store's folders, by whatever path they are reached. */
final class OwnFolders {
    private final List<Path> folders;
    private final Set<Object> ids = new HashSet<>();

    /** The folders need not exist. */
    OwnFolders(List<Path> folders) {
        this.folders = folders;
        lookAgain();
    }

    /** A lost folder may have been made since. */
    void lookAgain() {
        for (Path folder : folders) {
            try {
                ids.add(Files.readAttributes(folder, BasicFileAttributes.class).fileKey());
            } catch (IOException expected) {
                // What cannot be reached cannot be met on a walk either.
            }
        }
    }

    boolean include(BasicFileAttributes folder) {
        return ids.contains(folder.fileKey());
    }
}
