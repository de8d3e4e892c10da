package io.onefold.server.internal.transfer;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import io.onefold.core.OnefoldException;
import io.onefold.server.internal.storage.Download;
import io.onefold.server.internal.storage.ObjectSource;
import io.onefold.server.internal.storage.ObjectSummary;
import io.onefold.server.internal.storage.StorageUnavailableException;
import io.onefold.server.internal.text.Failures;
import io.onefold.tiering.internal.cloud.CloudException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Restores objects into a folder. It goes on past each object that it cannot restore, and names it. */
public final class FolderRestore {
    private final ObjectSource storage;
    private final String bucket;
    private final Path folder;
    private final TargetFolder target;
    private final Restorer restorer;
    private final Tally tally;
    private final Set<Path> beingWritten = ConcurrentHashMap.newKeySet();

    /** Restores into {@code folder}, which is made when it is first needed, and never into {@code storeFolders}. */
    public FolderRestore(
            ObjectSource storage, String bucket, Path folder, List<Path> storeFolders, Restorer restorer, Tally tally) {
        this.storage = storage;
        this.bucket = bucket;
        this.folder = folder;
        this.target = new TargetFolder(folder, storeFolders);
        this.restorer = restorer;
        this.tally = tally;
    }

    /** Restores every object under {@code prefix}, at the path that the rest of its key gives. */
    public void restoreAll(String prefix) throws IOException {
        try (Lanes lanes = new Lanes()) {
            storage.forAllObjects(bucket, prefix, page -> {
                makeRoot();
                for (ObjectSummary object : page) {
                    orReport(object.key(), () -> restore(object, object.key().substring(prefix.length()), lanes));
                }
            });
            lanes.drain();
        }
    }

    /** Restores one object under the last part of its key. */
    public void restoreOne(Download download) throws IOException {
        String key = download.object().key();
        makeRoot();
        orReport(key, () -> write(download, target.pathOf(key.substring(key.lastIndexOf('/') + 1))));
    }

    /** Makes the folder itself. The user named it, so it may be reached through links. */
    public void makeRoot() throws IOException {
        Files.createDirectories(folder);
    }

    private void restore(ObjectSummary object, String relativeKey, Lanes lanes) throws IOException {
        if (object.key().endsWith("/")) {
            restoreFolder(object, relativeKey, lanes);
            return;
        }
        Path file = target.pathOf(relativeKey);
        makeFolders(TargetFolder.parentOf(file), lanes);
        beingWritten.add(file);
        lanes.restore(
                object.sizeBytes(),
                () -> orReport(object.key(), () -> {
                    try (Download download = storage.get(bucket, object.key())) {
                        write(download, file);
                    } finally {
                        beingWritten.remove(file);
                    }
                }));
    }

    private void write(Download download, Path file) throws IOException {
        if (Files.isDirectory(file, NOFOLLOW_LINKS)) {
            throw new OnefoldException(file + " is a folder, where this key needs a file; get it to another place");
        }
        restorer.toFileOrLink(download, file);
    }

    private void restoreFolder(ObjectSummary marker, String relativeKey, Lanes lanes) throws IOException {
        if (marker.sizeBytes() > 0) {
            throw new OnefoldException("its key names a folder, yet it has content; get it with an S3 client");
        }
        if (!relativeKey.isEmpty()) {
            Path path = target.pathOf(relativeKey.substring(0, relativeKey.length() - 1));
            boolean existed = Files.exists(path, NOFOLLOW_LINKS);
            makeFolders(path, lanes);
            // A read-only mode would shut out objects that were added under the marker since.
            if (!existed
                    && storage.objects(bucket, marker.key(), marker.key())
                            .entries()
                            .isEmpty()) {
                FileMetadata.parse(marker.metadata()).applyTo(path);
            }
        }
        tally.done(marker.sizeBytes());
    }

    /** Of the keys "a" and "a/b", the first always gets the name, however the lanes are scheduled. */
    private void makeFolders(Path path, Lanes lanes) throws IOException {
        if (beingWritten.stream().anyMatch(path::startsWith)) {
            lanes.drain();
        }
        target.makeFolders(path);
    }

    private void orReport(String key, Lanes.Transfer transfer) throws IOException {
        try {
            transfer.run();
        } catch (StorageUnavailableException | CloudException | InterruptedIOException e) {
            throw e;
        } catch (IOException e) {
            tally.failed("not restored: " + bucket + "/" + key + ": " + Failures.describe(e));
        }
    }
}
