package io.onefold.core.parity;

import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.core.Samples;
import io.onefold.core.Stores;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Files under a parity set, with their original bytes, and ways to harm them. */
final class Images {
    static final int BLOCK = 512;

    final Path home;
    final Path set;
    final Map<Path, byte[]> originals = new LinkedHashMap<>();

    Images(Path temp) throws IOException {
        home = Files.createDirectories(temp.resolve("images")).toRealPath();
        set = home.resolveSibling("parity");
    }

    /** A block for each letter, the same for the same letter. A dot is zeros. */
    static byte[] blocks(String letters) {
        return Samples.join(letters.chars()
                .mapToObj(c -> c == '.' ? new byte[BLOCK] : Samples.random(c, BLOCK))
                .toArray(byte[][]::new));
    }

    Path add(String name, byte[] bytes) throws IOException {
        Path file = home.resolve(name);
        Files.createDirectories(file.getParent());
        originals.put(Files.write(file, bytes), bytes);
        return file;
    }

    List<Path> paths() {
        return List.copyOf(originals.keySet());
    }

    ParityBuilder builder(int subFiles, int parityFiles) {
        return ParitySet.builder(set, subFiles, parityFiles).blockBytes(BLOCK);
    }

    /** Inverts bytes as a disk would: with the size and time left as they are. */
    static void rot(Path file, long from, long to) throws IOException {
        FileTime time = Files.getLastModifiedTime(file);
        byte[] bytes = Files.readAllBytes(file);
        for (int i = (int) from; i < Math.min(to, bytes.length); i++) {
            bytes[i] ^= -1;
        }
        Files.setLastModifiedTime(Files.write(file, bytes), time);
    }

    static void rotBlocks(Path file, int... blocks) throws IOException {
        for (int block : blocks) {
            rot(file, (long) block * BLOCK, (long) block * BLOCK + 1);
        }
    }

    static void rotSubFile(Path file, int subFile, int subFiles) throws IOException {
        long each = Math.ceilDiv(Math.ceilDiv(Files.size(file), BLOCK), subFiles) * BLOCK;
        rot(file, subFile * each, (subFile + 1) * each);
    }

    /** The name, time and checksum of everything in both folders. */
    Set<String> snapshot() throws IOException {
        Set<String> all = new TreeSet<>();
        for (Path file : Stores.files(home.getParent())) {
            all.add(file + " " + Files.getLastModifiedTime(file) + " " + Arrays.hashCode(Files.readAllBytes(file)));
        }
        return all;
    }

    void assertRepairs(String what) throws IOException {
        ParityReport report = ParitySet.in(set).repair();
        assertThat(report.isWhole()).as("%s: %s", what, report.findings()).isTrue();
        assertIntact();
    }

    void assertIntact() throws IOException {
        for (Map.Entry<Path, byte[]> file : originals.entrySet()) {
            Stores.assertSame(Files.readAllBytes(file.getKey()), file.getValue());
        }
        assertThat(ParitySet.in(set).verify().findings()).isEmpty();
        assertThat(Stores.files(home.getParent()))
                .noneMatch(file -> file.toString().endsWith(".partial"));
    }
}
