package io.onefold.core;

import io.onefold.core.internal.device.Device;
import io.onefold.core.internal.device.FolderDevice;
import io.onefold.core.internal.format.Bytes;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;

/** A real folder that knows what a power cut would leave of it, and that fails when told to. */
final class ForgetfulDevice implements Device {

    /** Runs before each change, and may fail it. */
    interface Hook {
        void before(String operation, String name) throws IOException;
    }

    private static final class Contents {
        final ByteArrayOutputStream written = new ByteArrayOutputStream();
        byte[] synced = new byte[0];
    }

    private final FolderDevice folder;
    private final Map<String, Contents> files = new HashMap<>();
    private final Map<String, Contents> durableFiles = new HashMap<>();
    private final Set<String> directories = new HashSet<>();
    private final Set<String> durableDirectories = new HashSet<>(Set.of(""));
    private final AtomicInteger syncs = new AtomicInteger();
    volatile Hook hook = (operation, name) -> {};
    final AtomicInteger reads = new AtomicInteger();
    volatile long freeBytes = 1L << 40;

    ForgetfulDevice(Path root) {
        folder = new FolderDevice(root);
    }

    int syncs() {
        return syncs.get();
    }

    /** Writes what was synced to {@code target}, with a random and perhaps garbled part of what was not. */
    synchronized Path powerCut(Path target, Random random) throws IOException {
        for (Map.Entry<String, Contents> file : durableFiles.entrySet()) {
            String parent = parentOf(file.getKey());
            if (durableDirectories.contains(parent) && durableDirectories.contains(parentOf(parent))) {
                byte[] kept = file.getValue().synced;
                byte[] all = file.getValue().written.toByteArray();
                if (all.length > kept.length && random.nextBoolean()) {
                    int torn = random.nextInt(kept.length, all.length);
                    all[torn] ^= (byte) random.nextInt(2);
                    kept = Arrays.copyOf(all, random.nextBoolean() ? all.length : torn);
                }
                Files.createDirectories(target.resolve(parent));
                Files.write(target.resolve(file.getKey()), kept);
            }
        }
        return target;
    }

    private static String parentOf(String name) {
        return name.substring(0, Math.max(0, name.lastIndexOf('/')));
    }

    @Override
    public Closeable lock() throws IOException {
        return folder.lock();
    }

    @Override
    public OutputFile create(String name) throws IOException {
        hook.before("create", name);
        OutputFile real = folder.create(name);
        Contents contents = new Contents();
        synchronized (this) {
            files.put(name, contents);
        }
        return new OutputFile() {
            @Override
            public void append(Bytes bytes) throws IOException {
                // Half goes first, so that a failure or a crash leaves a torn write.
                int half = bytes.length() / 2;
                write(bytes.slice(0, half));
                hook.before("append", name);
                write(bytes.slice(half, bytes.length() - half));
            }

            private void write(Bytes bytes) throws IOException {
                real.append(bytes);
                contents.written.write(bytes.array(), bytes.offset(), bytes.length());
            }

            @Override
            public void truncate(long size) throws IOException {
                hook.before("truncate", name);
                real.truncate(size);
                synchronized (ForgetfulDevice.this) {
                    byte[] old = contents.written.toByteArray();
                    contents.written.reset();
                    contents.written.write(old, 0, (int) size);
                }
            }

            @Override
            public void sync() throws IOException {
                hook.before("sync", name);
                syncs.incrementAndGet();
                synchronized (ForgetfulDevice.this) {
                    contents.synced = contents.written.toByteArray();
                }
            }

            @Override
            public void close() throws IOException {
                real.close();
            }
        };
    }

    @Override
    public void sync(String name) throws IOException {
        hook.before("sync", name);
        syncs.incrementAndGet();
        synchronized (this) {
            durableFiles.keySet().removeIf(file -> parentOf(file).equals(name));
            files.forEach((file, contents) -> {
                if (parentOf(file).equals(name)) {
                    durableFiles.put(file, contents);
                }
            });
            directories.stream()
                    .filter(directory -> parentOf(directory).equals(name))
                    .forEach(durableDirectories::add);
        }
    }

    @Override
    public void rename(String from, String to) throws IOException {
        hook.before("rename", from);
        synchronized (this) {
            folder.rename(from, to);
            files.put(to, files.remove(from));
        }
    }

    @Override
    public boolean delete(String name) throws IOException {
        hook.before("delete", name);
        synchronized (this) {
            files.remove(name);
            // The worst case: a deletion reaches the disk at once, before anything else that is not synced.
            durableFiles.remove(name);
            return folder.delete(name);
        }
    }

    @Override
    public synchronized void createDirectory(String name) throws IOException {
        folder.createDirectory(name);
        directories.add(name);
    }

    @Override
    public Bytes read(String name, long position, int length) throws IOException {
        reads.incrementAndGet();
        return folder.read(name, position, length);
    }

    @Override
    public long size(String name) throws IOException {
        return folder.size(name);
    }

    @Override
    public List<String> list(String directory) throws IOException {
        return folder.list(directory);
    }

    @Override
    public long freeBytes() {
        return freeBytes;
    }

    @Override
    public long capacityBytes() {
        return 1L << 40;
    }

    @Override
    public String describe(String name) {
        return folder.describe(name);
    }
}
