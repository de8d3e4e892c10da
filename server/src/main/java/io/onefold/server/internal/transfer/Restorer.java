package io.onefold.server.internal.transfer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import io.onefold.core.OnefoldException;
import io.onefold.server.internal.node.PrivateFiles;
import io.onefold.server.internal.storage.Download;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;

/** Writes single objects to files and streams. */
public final class Restorer {
    private static final int BUFFER_BYTES = 256 << 10;
    private static final int MAX_LINK_BYTES = 4096;

    private final Drafts drafts;
    private final Tally tally;

    public Restorer(Drafts drafts, Tally tally) {
        this.drafts = drafts;
        this.tally = tally;
    }

    public void toStream(Download download, OutputStream sink) throws IOException {
        copy(download, sink);
        tally.done(download.object().sizeBytes());
    }

    /** Replaces {@code file} with the whole object, or leaves it as it was. A link there is replaced, not followed. */
    public void toFile(Download download, Path file) throws IOException {
        FileMetadata metadata = FileMetadata.parse(download.object().metadata());
        boolean replacing = Files.isRegularFile(file, NOFOLLOW_LINKS);
        // Until it has its final mode, nobody else may open what could be a private file.
        FileAttribute<?>[] attributes = replacing || metadata.permissions().isPresent()
                ? new FileAttribute<?>[] {PrivateFiles.OWNER_ONLY}
                : new FileAttribute<?>[0];
        drafts.replace(file, draft -> Files.createFile(draft, attributes), draft -> {
            try (FileChannel channel = FileChannel.open(draft, StandardOpenOption.WRITE, NOFOLLOW_LINKS)) {
                copy(download, Channels.newOutputStream(channel));
                if (replacing) {
                    // Or a power cut could lose both the old content and the new.
                    channel.force(false);
                }
            }
            try {
                if (replacing && metadata.permissions().isEmpty()) {
                    Files.setPosixFilePermissions(draft, Files.getPosixFilePermissions(file));
                }
                metadata.applyTo(draft);
            } catch (NoSuchFileException e) {
                throw e;
            } catch (FileSystemException e) {
                // Some file systems, such as FAT, have no modes. That is no reason to withhold the content.
                tally.warn(file + " is whole, but its time and mode could not be set");
            }
        });
        tally.done(download.object().sizeBytes());
    }

    /** Like {@link #toFile}, but an object that was a symbolic link becomes one again. */
    void toFileOrLink(Download download, Path file) throws IOException {
        if (!FileMetadata.parse(download.object().metadata()).isLink()) {
            toFile(download, file);
            return;
        }
        String target = new String(download.body().readNBytes(MAX_LINK_BYTES), UTF_8);
        if (target.isEmpty() || target.indexOf('\0') >= 0 || download.object().sizeBytes() >= MAX_LINK_BYTES) {
            throw new OnefoldException("its mode says that it is a symbolic link, but its content is no path");
        }
        drafts.replace(file, draft -> Files.createSymbolicLink(draft, Path.of(target)), draft -> {});
        tally.done(download.object().sizeBytes());
    }

    private void copy(Download download, OutputStream sink) throws IOException {
        byte[] buffer = new byte[Math.clamp(download.object().sizeBytes(), 1, BUFFER_BYTES)];
        int count;
        while ((count = download.body().readNBytes(buffer, 0, buffer.length)) > 0) {
            sink.write(buffer, 0, count);
            tally.moved(count);
        }
    }
}
