package io.onefold.core.internal.device;

import io.onefold.core.StoreFullException;
import io.onefold.core.internal.format.Bytes;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;

/** A folder of the local file system. */
public final class FolderDevice implements Device {
    /** The JDK keeps a direct buffer as large as each thread's largest read. */
    private static final int MAX_READ_BYTES = 512 << 10;

    private static final long NEARLY_FULL_BYTES = 1 << 20;

    private final Path root;

    public FolderDevice(Path root) {
        this.root = root;
    }

    @Override
    public Closeable lock() throws IOException {
        createDurably(root.toAbsolutePath());
        return StoreLock.acquire(root);
    }

    static void createDurably(Path directory) throws IOException {
        Path parent = directory.getParent();
        if (parent != null && !Files.isDirectory(directory)) {
            createDurably(parent);
            Files.createDirectories(directory);
            new FolderDevice(parent).sync("");
        }
    }

    @Override
    public OutputFile create(String name) throws IOException {
        Path path = root.resolve(name);
        writing(() -> Files.createFile(path));
        return new LocalFile(new RandomAccessFile(path.toFile(), "rw"));
    }

    @Override
    public Bytes read(String name, long position, int length) throws IOException {
        try (FileChannel file = FileChannel.open(root.resolve(name))) {
            byte[] bytes = new byte[length];
            for (int done = 0; done < length; ) {
                int count = file.read(
                        ByteBuffer.wrap(bytes, done, Math.min(length - done, MAX_READ_BYTES)), position + done);
                if (count < 0) {
                    throw new EOFException(describe(name) + " ends at byte " + (position + done));
                }
                done += count;
            }
            return Bytes.of(bytes);
        }
    }

    @Override
    public long size(String name) throws IOException {
        return Files.size(root.resolve(name));
    }

    @Override
    public List<String> list(String directory) throws IOException {
        List<String> names = new ArrayList<>();
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(root.resolve(directory))) {
            entries.forEach(entry -> names.add(String.valueOf(entry.getFileName())));
        } catch (NoSuchFileException e) {
            return List.of();
        } catch (DirectoryIteratorException e) {
            throw e.getCause();
        }
        return names;
    }

    @Override
    public void rename(String from, String to) throws IOException {
        writing(() -> Files.move(root.resolve(from), root.resolve(to), StandardCopyOption.ATOMIC_MOVE));
    }

    @Override
    public boolean delete(String name) throws IOException {
        return Files.deleteIfExists(root.resolve(name));
    }

    @Override
    public void createDirectory(String name) throws IOException {
        Path directory = root.resolve(name);
        try {
            writing(() -> Files.createDirectory(directory));
        } catch (IOException e) {
            if (!Files.isDirectory(directory)) {
                throw e;
            }
        }
    }

    @Override
    public void sync(String name) throws IOException {
        // An interrupt would close the channel, and fail the commits of other threads that share this sync.
        boolean interrupted = false;
        try {
            while (true) {
                interrupted |= Thread.interrupted();
                try (FileChannel file = FileChannel.open(root.resolve(name))) {
                    writing(() -> file.force(true));
                    return;
                } catch (ClosedByInterruptException e) {
                    interrupted = true;
                }
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    @Override
    public long freeBytes() {
        return root.toFile().getUsableSpace();
    }

    @Override
    public long capacityBytes() {
        return root.toFile().getTotalSpace();
    }

    @Override
    public String describe(String name) {
        return root.resolve(name).toString();
    }

    private interface Write {
        void run() throws IOException;
    }

    /** Java has no exception for a full disk, and the message may be translated, so the free space counts too. */
    private void writing(Write write) throws IOException {
        try {
            write.run();
        } catch (IOException e) {
            String message = String.valueOf(e.getMessage());
            if (message.contains("No space left")
                    || message.contains("quota")
                    || (capacityBytes() > 0 && freeBytes() < NEARLY_FULL_BYTES)) {
                throw new StoreFullException("the disk of " + root + " is full: free some space and try again", e);
            }
            throw e;
        }
    }

    private final class LocalFile implements OutputFile {
        private final RandomAccessFile file;

        LocalFile(RandomAccessFile file) {
            this.file = file;
        }

        @Override
        public void append(Bytes bytes) throws IOException {
            writing(() -> file.write(bytes.array(), bytes.offset(), bytes.length()));
        }

        @Override
        public void truncate(long size) throws IOException {
            file.setLength(size);
            file.seek(size);
        }

        @Override
        public void sync() throws IOException {
            writing(() -> file.getFD().sync());
        }

        @Override
        public void close() throws IOException {
            file.close();
        }
    }
}
