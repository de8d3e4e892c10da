package io.onefold.core.internal.device;

import static java.util.Objects.requireNonNull;

import io.onefold.core.internal.format.Bytes;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import org.jspecify.annotations.Nullable;

/** A file that is written beside its place, and then takes that place in one step or is deleted. Only its owner can read it. */
public final class Replacement implements Closeable {
    private static final String SUFFIX = ".partial";

    private final Path target;
    private final Path draft;
    private @Nullable FileChannel channel;
    private boolean isSealed;

    /** The draft's name starts with {@code prefix}. Missing folders are made. If the target is a link, the link is replaced. */
    public Replacement(Path target, String prefix) throws IOException {
        this.target = target.toAbsolutePath();
        Path folder = requireNonNull(this.target.getParent());
        FolderDevice.createDurably(folder);
        draft = Files.createTempFile(folder, prefix, SUFFIX);
    }

    /** The target that leaves a link in place, and replaces the file behind it. */
    public static Path behindLinks(Path path) throws IOException {
        return Files.exists(path) ? path.toRealPath() : path.toAbsolutePath();
    }

    /** Deletes what killed processes have left in a folder. One that still runs fails when it comes to commit. */
    public static void deleteDrafts(Path folder, String prefix) throws IOException {
        for (String name : new FolderDevice(folder).list("")) {
            if (name.startsWith(prefix) && name.endsWith(SUFFIX)) {
                Files.deleteIfExists(folder.resolve(name));
            }
        }
    }

    public Path draft() {
        return draft;
    }

    /** Opens the draft, unless it is open. */
    public FileChannel channel() throws IOException {
        if (channel == null || !channel.isOpen()) {
            channel = FileChannel.open(draft, StandardOpenOption.READ, StandardOpenOption.WRITE);
        }
        return channel;
    }

    /** Closes the draft until it is next used. */
    public void rest() throws IOException {
        if (channel != null) {
            channel.close();
        }
    }

    public void write(Bytes bytes, long position) throws IOException {
        FileRanges.write(channel(), bytes.buffer(), position);
    }

    /** Makes the draft this long. What has not been written reads as zeros, and takes no room. */
    public void extendTo(long sizeBytes) throws IOException {
        if (channel().size() < sizeBytes) {
            write(Bytes.of(new byte[1]), sizeBytes - 1);
        }
    }

    /**
     * Does all of a commit that takes time or is likely to fail: it syncs the draft, and gives it the owner, group and permissions of
     * a file that it replaces.
     */
    public void seal() throws IOException {
        try (FileChannel open = channel()) {
            PosixFileAttributeView view = Files.getFileAttributeView(draft, PosixFileAttributeView.class);
            if (view != null && Files.isRegularFile(target, LinkOption.NOFOLLOW_LINKS)) {
                PosixFileAttributes old = Files.readAttributes(target, PosixFileAttributes.class);
                view.setOwner(old.owner());
                view.setGroup(old.group());
                view.setPermissions(old.permissions());
            }
            open.force(true);
        }
        isSealed = true;
    }

    /** Renames the draft, once it is sealed. */
    public void commit() throws IOException {
        if (!isSealed) {
            seal();
        }
        Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
        new FolderDevice(requireNonNull(target.getParent())).sync("");
    }

    @Override
    public void close() throws IOException {
        rest();
        Files.deleteIfExists(draft);
    }
}
