package io.onefold.core.internal.fragment;

import io.onefold.core.CorruptDataException;
import io.onefold.core.internal.device.Device;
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
    private static final int PIECE_BYTES = 1 << 20;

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

    /** A folder that was set aside during the write keeps its draft, which a rebuilt fragment may have overtaken. */
    private void promote(Folder folder, Id pack) throws IOException {
        Device device = folder.device();
        if (!isWhole(device, PackNames.incoming(pack), pack)) {
            return;
        }
        shelf.ensureDirectory(folder, pack.firstByte());
        if (!isWhole(device, PackNames.published(pack), pack)) {
            copy(device, PackNames.incoming(pack), PackNames.mending(pack));
            device.rename(PackNames.mending(pack), PackNames.published(pack));
        }
        device.sync(PackNames.directory(pack.firstByte()));
    }

    private boolean isWhole(Device device, String name, Id pack) throws IOException {
        try {
            Shape.read(device, name, store, pack);
            return true;
        } catch (NoSuchFileException | CorruptDataException unfinished) {
            return false;
        }
    }

    /** If a file's sync has failed, it may still be read, but no later sync writes it. */
    private static void copy(Device device, String from, String to) throws IOException {
        long size = device.size(from);
        try (Device.OutputFile file = device.create(to)) {
            for (long position = 0; position < size; position += PIECE_BYTES) {
                file.append(device.read(from, position, (int) Math.min(PIECE_BYTES, size - position)));
            }
            file.sync();
        }
    }
}
