package io.onefold.server.internal.transfer;

import java.io.IOException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.util.List;

/** Stores all that is under a folder. */
public final class FolderUpload implements FolderWalk.Visitor {
    private final Uploader uploader;
    private final Tally tally;
    private final Lanes lanes;

    private FolderUpload(Uploader uploader, Tally tally, Lanes lanes) {
        this.uploader = uploader;
        this.tally = tally;
        this.lanes = lanes;
    }

    /** Goes on past files that cannot be read, and stops when the store fails. */
    public static void run(Path folder, String prefix, List<Path> storeFolders, Uploader uploader, Tally tally)
            throws IOException {
        try (Lanes lanes = new Lanes()) {
            new FolderWalk(storeFolders, new FolderUpload(uploader, tally, lanes), tally).under(folder, prefix);
            lanes.drain();
        }
    }

    @Override
    public void file(Path file, PosixFileAttributes attributes, String key) throws IOException {
        start(attributes.size(), () -> uploader.putFile(file, attributes, key));
    }

    @Override
    public void marker(Path file, PosixFileAttributes attributes, String key, String content) throws IOException {
        start(0, () -> uploader.putMarker(file, attributes, key, content));
    }

    @Override
    public void failed(SourceException failure) {
        tally.failed("not stored: " + failure.getMessage());
    }

    private void start(long sizeBytes, Lanes.Transfer transfer) throws IOException {
        lanes.upload(sizeBytes, () -> {
            try {
                transfer.run();
            } catch (SourceException e) {
                failed(e);
            }
        });
    }
}
