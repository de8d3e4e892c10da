package io.onefold.core.internal.folders;

import static java.util.Objects.requireNonNull;

import io.onefold.core.internal.device.Device;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.format.Id;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A new file that is written to M+1 folders at once, or to all that are up if they are fewer. */
public final class MirroredFile implements Device.OutputFile {
    private final Folders folders;
    private final List<Folder> mirrors;
    private final Map<Folder, Device.OutputFile> copies = new HashMap<>();
    private final int failuresBefore;

    public MirroredFile(Folders folders, Id id, String name) throws IOException {
        this.folders = folders;
        failuresBefore = folders.failures();
        mirrors = folders.upFor(id).stream()
                .limit(folders.erasure().parity() + 1L)
                .toList();
        try {
            folders.onEach(mirrors, folder -> copies.put(folder, folder.device().create(name)));
        } catch (IOException e) {
            close();
            throw e;
        }
    }

    /** Whether a folder has failed since it was created. What was written since may then have too few copies. */
    public boolean isImpaired() {
        return folders.failures() != failuresBefore;
    }

    @Override
    public void append(Bytes bytes) throws IOException {
        folders.onEach(opened(), folder -> requireNonNull(copies.get(folder)).append(bytes));
    }

    @Override
    public void truncate(long size) throws IOException {
        folders.onEach(opened(), folder -> requireNonNull(copies.get(folder)).truncate(size));
    }

    @Override
    public void sync() throws IOException {
        folders.onAllAtOnce(
                opened(), folder -> requireNonNull(copies.get(folder)).sync());
    }

    public void syncDirectory(String directory) throws IOException {
        folders.onAllAtOnce(opened(), folder -> folder.device().sync(directory));
    }

    private List<Folder> opened() {
        return List.copyOf(copies.keySet());
    }

    @Override
    public void close() throws IOException {
        folders.closeAll(copies);
    }
}
