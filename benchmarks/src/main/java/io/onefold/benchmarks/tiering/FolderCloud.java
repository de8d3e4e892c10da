package io.onefold.benchmarks.tiering;

import io.onefold.core.internal.format.Bytes;
import io.onefold.tiering.internal.cloud.Cloud;
import io.onefold.tiering.internal.cloud.MissingObjectException;
import io.onefold.tiering.internal.cloud.Sink;
import io.onefold.tiering.internal.cloud.Throttle;
import io.onefold.tiering.internal.format.ContainerRow;
import io.onefold.tiering.internal.format.Ids;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Instant;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.concurrent.ConcurrentSkipListMap;
import org.jspecify.annotations.Nullable;

/** A bucket in a folder, so that no server shares the cores. Containers are only noted, since a batch never reads them. */
final class FolderCloud implements Cloud {
    private final Path folder;
    private final NavigableMap<String, Long> sizes = new ConcurrentSkipListMap<>();

    FolderCloud(Path folder) {
        this.folder = folder;
    }

    void noteContainer(ContainerRow row) {
        sizes.put(Ids.containerName(row.id()), row.plannedBytes());
    }

    private Path fileOf(String name) {
        return folder.resolve(name.replace('/', '_'));
    }

    @Override
    public synchronized boolean replace(String name, @Nullable String tag, Bytes content) throws IOException {
        boolean matches =
                Objects.equals(tag, sizes.containsKey(name) ? get(name).tag() : null);
        if (matches) {
            put(name, content, "", Throttle.NONE);
        }
        return matches;
    }

    @Override
    public Tagged get(String name) throws IOException {
        if (!sizes.containsKey(name)) {
            throw new MissingObjectException(name);
        }
        Bytes content = Bytes.of(Files.readAllBytes(fileOf(name)));
        return new Tagged(
                content,
                Integer.toString(
                        content.slice(0, content.length() - Integer.BYTES).crc32c()));
    }

    @Override
    public Bytes get(String name, long offset, int length) {
        throw new UnsupportedOperationException("a batch reads no range");
    }

    @Override
    public Bytes tail(String name, int length) {
        throw new UnsupportedOperationException("a batch reads no range");
    }

    @Override
    public void put(String name, Bytes content, String storageClass, Throttle throttle) throws IOException {
        Path draft = fileOf(name + ".new");
        try (OutputStream out = Files.newOutputStream(draft)) {
            out.write(content.array(), content.offset(), content.length());
        }
        Files.move(draft, fileOf(name), StandardCopyOption.ATOMIC_MOVE);
        sizes.put(name, (long) content.length());
    }

    @Override
    public void list(String prefix, Sink<List<Listed>> pages) throws IOException {
        pages.accept(sizes.subMap(prefix, prefix + Character.MAX_VALUE).entrySet().stream()
                .map(object -> new Listed(object.getKey(), object.getValue(), Instant.EPOCH))
                .toList());
    }

    @Override
    public void delete(List<String> names) throws IOException {
        for (String name : names) {
            sizes.remove(name);
            Files.deleteIfExists(fileOf(name));
        }
    }

    @Override
    public String describe(String name) {
        return name;
    }

    @Override
    public void close() {}
}
