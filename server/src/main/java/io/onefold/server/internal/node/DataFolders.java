package io.onefold.server.internal.node;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.onefold.core.OnefoldException;
import io.onefold.server.internal.text.Failures;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A store's folders, as the home of the node's own small files. Any folder may be lost, so each holds a copy of every
 * file. One that holds no store is never written to: it must stay blank for a repair to take it.
 */
public record DataFolders(List<Path> given) {
    private static final Logger LOG = LoggerFactory.getLogger(DataFolders.class);
    private static final String STORE = "onefold.store";
    private static final String NODE = "onefold.node";
    private static final int MAX_FILE_BYTES = 64 << 10;

    /** One folder's copy of a file. */
    public record Copy(Path file, String content, FileTime modified) {}

    public DataFolders {
        given = List.copyOf(given);
    }

    public static DataFolders of(Path... folders) {
        return new DataFolders(List.of(folders));
    }

    /** The folders that hold a part of a store now. */
    public List<Path> present() {
        return given.stream()
                .filter(folder -> Files.exists(folder.resolve(STORE)) || Files.exists(folder.resolve(NODE)))
                .toList();
    }

    /** Whether they are those of a cluster's node. */
    public boolean areANodes() {
        return given.stream().anyMatch(folder -> Files.exists(folder.resolve(NODE)));
    }

    /**
     * The copies that can be read: the newest first, as one that was edited is, and of equally new ones those that most
     * folders agree on. If there are copies and none can be read, this throws.
     */
    public List<Copy> read(String name) throws IOException {
        List<Copy> copies = new ArrayList<>();
        IOException failure = null;
        for (Path folder : present()) {
            Path file = folder.resolve(name);
            try (InputStream in = Files.newInputStream(file)) {
                copies.add(new Copy(
                        file, new String(in.readNBytes(MAX_FILE_BYTES), UTF_8), Files.getLastModifiedTime(file)));
            } catch (NoSuchFileException expected) {
                // A folder that has just been replaced has no copy yet.
            } catch (IOException e) {
                failure = e;
            }
        }
        if (copies.isEmpty() && failure != null) {
            throw failure;
        }
        Map<String, Long> votes = copies.stream().collect(Collectors.groupingBy(Copy::content, Collectors.counting()));
        copies.sort(Comparator.comparing(Copy::modified)
                .thenComparingLong(copy -> votes.getOrDefault(copy.content(), 0L))
                .reversed());
        return copies;
    }

    /** Puts the file into every folder that is present. It fails only if none takes it. */
    public void write(String name, String content) throws IOException {
        List<Path> folders = present();
        if (writeTo(folders, name, content, FileTime.from(Instant.now())) == 0) {
            throw new OnefoldException("none of the store's folders is there to take " + name);
        }
    }

    /** Gives {@code source} to each folder that lacks it or has something else. */
    public void spread(Copy source) throws IOException {
        String name = source.file().getFileName().toString();
        List<Path> behind = new ArrayList<>(present());
        read(name).stream()
                .filter(copy -> copy.content().equals(source.content()))
                .forEach(copy -> behind.removeIf(folder -> folder.resolve(name).equals(copy.file())));
        try {
            writeTo(behind, name, source.content(), source.modified());
        } catch (IOException e) {
            LOG.warn("A folder stays without its copy of {}: {}", name, Failures.describe(e));
        }
    }

    private static int writeTo(List<Path> folders, String name, String content, FileTime modified) throws IOException {
        List<IOException> failures = new ArrayList<>();
        for (Path folder : folders) {
            try {
                PrivateFiles.write(folder.resolve(name), content, modified);
            } catch (IOException e) {
                failures.add(e);
            }
        }
        if (!failures.isEmpty() && failures.size() == folders.size()) {
            throw failures.getFirst();
        }
        failures.forEach(e -> LOG.warn("A folder stays without its copy of {}: {}", name, Failures.describe(e)));
        return folders.size() - failures.size();
    }

    public void delete(String name) {
        for (Path folder : present()) {
            try {
                Files.deleteIfExists(folder.resolve(name));
            } catch (IOException e) {
                LOG.warn("A copy of {} stays behind: {}", name, Failures.describe(e));
            }
        }
    }
}
