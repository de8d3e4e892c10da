package io.onefold.core.internal.folders;

import io.onefold.core.internal.device.Device;
import io.onefold.core.internal.format.Bytes;
import java.io.IOException;
import java.util.List;

/** One of a store's folders, and its fixed place among them. */
public record Folder(int slot, Device device) {
    public static final String PACKS = "packs";
    public static final String INCOMING = "incoming";
    public static final String SEGMENTS = "segments";
    public static final String REMOVED = "removed";

    void createDirectories() throws IOException {
        for (String name : List.of(PACKS, INCOMING, SEGMENTS, REMOVED)) {
            device.createDirectory(name);
        }
        device.sync("");
    }

    /** Makes every deletion of a pack or a segment durable, whoever made it. */
    void syncDeletions() throws IOException {
        for (String directory : device.list(PACKS)) {
            device.sync(PACKS + "/" + directory);
        }
        device.sync(SEGMENTS);
    }

    /** Whether its disk is gone, as opposed to refusing one request. */
    boolean hasVanished() {
        try {
            return device.list("").isEmpty();
        } catch (IOException e) {
            return !Device.isOwnFault(e);
        }
    }

    /** Writes and syncs a small file, in place of any other of that name. Its directory is not synced. */
    void write(String name, Bytes contents) throws IOException {
        device.delete(name);
        try (Device.OutputFile file = device.create(name)) {
            file.append(contents);
            file.sync();
        }
    }

    @Override
    public String toString() {
        return device.describe("");
    }
}
