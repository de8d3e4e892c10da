package io.onefold.it.reader;

import static io.onefold.it.reader.Input.check;
import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The files in a store's folders, with its descriptor and its notices. */
final class Folders {
    /** A file whose header is sound. Its content is positioned after that. */
    record StoreFile(Path folder, int type, String storeId, String id, Input content) {}

    private record Descriptor(long generation, StoreFile file) {}

    private final List<Path> folders;
    private final Map<String, Set<Path>> noticedIn = new HashMap<>();
    private final String storeId;
    private final int members;
    private final int parity;
    final Crypto crypto;

    Folders(List<Path> folders, String secret, Set<Met> met) throws IOException, GeneralSecurityException {
        this.folders = folders;
        List<Descriptor> descriptors = new ArrayList<>();
        for (Path folder : folders) {
            StoreFile file = read(folder, folder.resolve("onefold.store"), "S");
            int size = file.content.position() + file.content.left();
            check(file.content.at(size / 2 - 4).crcHolds(0), "the descriptor's crc");
            descriptors.add(new Descriptor(file.content.at(54).num(), file));
        }
        StoreFile newest = descriptors.stream()
                .max(Comparator.comparingLong(Descriptor::generation))
                .orElseThrow()
                .file;
        storeId = newest.storeId;
        Input in = newest.content;
        in.num(); // floor
        members = in.count();
        in.take(16 * members + 16); // their ids, and the one with the index
        in.u8(); // K
        parity = in.u8();
        in.num(); // cut algorithm
        in.num(); // least chunk
        in.num(); // greatest chunk
        crypto = new Crypto(in, storeId, secret, met);

        for (List<StoreFile> copies : files("removed", ".list", "R").values()) {
            for (StoreFile notice : copies) {
                while (notice.content.left() > 4) {
                    noticedIn
                            .computeIfAbsent(notice.content.hex(16), id -> new HashSet<>())
                            .add(notice.folder);
                }
                check(notice.content.crcHolds(0), "a notice's crc");
            }
        }
    }

    boolean isNoticed(String id) {
        return noticedIn.containsKey(id);
    }

    boolean isSurelyRemoved(String id) {
        int folders = noticedIn.getOrDefault(id, Set.of()).size();
        return folders > parity || 2 * folders >= members;
    }

    /** Each id's copies or fragments, from all the folders. */
    Map<String, List<StoreFile>> files(String directory, String ending, String types) throws IOException {
        Map<String, List<StoreFile>> byId = new TreeMap<>();
        for (Path folder : folders) {
            try (Stream<Path> paths = Files.walk(folder.resolve(directory))) {
                for (Path path :
                        paths.filter(each -> each.toString().endsWith(ending)).toList()) {
                    StoreFile file = read(folder, path, types);
                    check(file.storeId.equals(storeId), "the store's id in " + path);
                    check(path.getFileName().toString().startsWith(file.id + "."), "the name of " + path);
                    byId.computeIfAbsent(file.id, id -> new ArrayList<>()).add(file);
                }
            }
        }
        return byId;
    }

    private static StoreFile read(Path folder, Path path, String types) throws IOException {
        Input in = new Input(Files.readAllBytes(path));
        check(new String(in.take(7), US_ASCII).equals("ONEFOLD"), "the start of " + path);
        int type = in.u8();
        check(types.indexOf(type) >= 0 && in.u16() == 1 && in.u64() == 0, "the type, version or features of " + path);
        StoreFile file = new StoreFile(folder, type, in.hex(16), in.hex(16), in);
        check(in.crcHolds(0), "the header's crc in " + path);
        return file;
    }
}
