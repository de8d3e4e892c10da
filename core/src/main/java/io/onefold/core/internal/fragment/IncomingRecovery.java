package io.onefold.core.internal.fragment;

import io.onefold.core.CorruptDataException;
import io.onefold.core.internal.folders.Folder;
import io.onefold.core.internal.folders.Folders;
import io.onefold.core.internal.folders.Removals;
import io.onefold.core.internal.format.Id;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Clears up after a crash: a pack of which a fragment was renamed gets its others, and any other draft is dropped. */
record IncomingRecovery(PackShelf shelf, Folders folders, Id store, Removals removals) {
    void run() throws IOException {
        Set<Id> unfinished = new HashSet<>();
        folders.onEach(folders.up(), folder -> {
            for (String name : folder.device().list(Folder.INCOMING)) {
                Id pack = Id.inFileName(name, PackNames.SUFFIX);
                if (pack == null) {
                    folder.device().delete(Folder.INCOMING + "/" + name);
                } else {
                    unfinished.add(pack);
                }
            }
        });
        for (Id pack : unfinished) {
            if (Survey.of(folders, store, pack).foundNothing()) {
                // A lost folder may have the one fragment that was renamed.
                if (folders.lost() > 0) {
                    removals.removePacks(List.of(pack));
                }
            } else {
                folders.onEach(folders.up(), folder -> promote(folder, pack));
            }
            folders.onEach(folders.up(), folder -> folder.device().delete(PackNames.incoming(pack)));
        }
    }

    private void promote(Folder folder, Id pack) throws IOException {
        try {
            Shape.read(folder.device(), PackNames.incoming(pack), store, pack);
        } catch (NoSuchFileException | CorruptDataException unfinished) {
            return;
        }
        shelf.ensureDirectory(folder, pack.firstByte());
        folder.device().rename(PackNames.incoming(pack), PackNames.published(pack));
        folder.device().sync(PackNames.directory(pack.firstByte()));
    }
}
