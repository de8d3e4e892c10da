package io.onefold.it.reader;

import static io.onefold.it.reader.Input.bigEndian;
import static io.onefold.it.reader.Input.check;
import static io.onefold.it.reader.Input.crc;
import static io.onefold.it.reader.Input.join;
import static io.onefold.it.reader.Input.unhex;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdDecompressCtx;
import com.github.luben.zstd.ZstdDictContentType;
import io.onefold.it.reader.Folders.StoreFile;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The blocks and roots of all packs and segments, held in memory in place of an index. */
final class Blocks {
    private record Description(
            int kind, String address, int length, int crc, int references, Optional<String> base, int storedLength) {}

    private record Copy(Description description, Input stored, Met place) {}

    private record Root(long sequence, Optional<String> address) {}

    private final Map<String, List<Copy>> copies = new HashMap<>();
    private final Map<String, Root> roots = new HashMap<>();
    private final Crypto crypto;
    private final Set<Met> met;

    Blocks(Folders folders, Set<Met> met) throws IOException, GeneralSecurityException {
        this.crypto = folders.crypto;
        this.met = met;
        Set<String> forgotten = folders.files("removed", ".forgotten", "R").keySet();
        for (var pack : folders.files("packs", ".pack", "DM").entrySet()) {
            String id = pack.getKey();
            Optional<byte[]> bytes = Fragments.join(id, pack.getValue(), met);
            if (bytes.isEmpty() || folders.isSurelyRemoved(id)) {
                check(folders.isNoticed(id), "too few fragments of " + id);
                met.add(Met.REMOVED_PACK);
            } else {
                readPack(id, bytes.get(), !forgotten.contains(id));
            }
        }
        for (var segment : folders.files("segments", ".log", "L").entrySet()) {
            if (!folders.isNoticed(segment.getKey())) {
                for (StoreFile copy : segment.getValue()) {
                    readSegment(copy.id(), copy.content());
                }
            }
        }
    }

    Optional<String> root(String name) {
        return Optional.ofNullable(roots.get(name)).flatMap(Root::address);
    }

    /** A block's bytes, with its references. */
    Input open(String address) throws GeneralSecurityException {
        Input body = new Input(body(address));
        List<String> references = new ArrayList<>();
        while (references.size() < copy(address).description.references) {
            references.add(body.hex(32));
        }
        return new Input(body.take(body.left()), references);
    }

    byte[] body(String address) throws GeneralSecurityException {
        Copy copy = copy(address);
        Description block = copy.description;
        byte[] body = copy.stored.at(0).take(block.storedLength);
        met.add(copy.place);
        if (block.base.isPresent()) {
            met.add(Met.DELTA);
            try (ZstdDecompressCtx zstd = new ZstdDecompressCtx()) {
                zstd.loadDict(body(block.base.get()), ZstdDictContentType.RAW_CONTENT);
                body = zstd.decompress(body, block.length);
            }
        }
        byte[] prefix = join(crypto.fingerprintKey(), bigEndian(block.kind, 1), bigEndian(block.references, 4));
        byte[] hash = MessageDigest.getInstance("SHA-256").digest(join(Arrays.copyOf(prefix, 64), body));
        check(crc(body) == block.crc && Arrays.equals(hash, unhex(address)), "the body of " + address);
        return body;
    }

    private Copy copy(String address) {
        return whole(address)
                .or(() -> copiesOf(address)
                        .filter(delta ->
                                delta.description.base.flatMap(this::whole).isPresent())
                        .findFirst())
                .orElseThrow(() -> new IllegalStateException("No usable copy of " + address));
    }

    private Optional<Copy> whole(String address) {
        return copiesOf(address).filter(copy -> copy.description.base.isEmpty()).findFirst();
    }

    private Stream<Copy> copiesOf(String address) {
        return copies.getOrDefault(address, List.of()).stream();
    }

    private void readPack(String id, byte[] bytes, boolean withRoots) throws GeneralSecurityException {
        Input pack = new Input(bytes);
        int tableEnd = bytes.length - crypto.saltLength() - 4;
        int tableLength = pack.at(tableEnd).u32();
        byte[] salt = pack.take(crypto.saltLength());
        Input table = new Input(
                crypto.unseal(id, salt, -1, pack.at(tableEnd - tableLength).take(tableLength)));
        table.u8(); // style

        List<Input> frames = new ArrayList<>();
        pack.at(0);
        for (int count = table.count(); frames.size() < count; ) {
            int storedLength = table.count();
            int plainLength = table.count();
            byte[] stored = crypto.unseal(id, salt, frames.size(), pack.take(storedLength + crypto.sealLength()));
            boolean compressed = storedLength < plainLength;
            met.add(compressed ? Met.ZSTD_FRAME : Met.RAW_FRAME);
            frames.add(new Input(compressed ? Zstd.decompress(stored, plainLength) : stored));
        }
        check(pack.position() == tableEnd - tableLength, "the end of the frames");
        for (int n = table.count(); n > 0; n--) {
            readBlock(frames.get(table.count()), table, Met.BLOCK_IN_PACK);
        }
        frames.forEach(Input::end);
        readRoots(table, withRoots ? roots : new HashMap<>());
        check(table.crcHolds(0), "a table's crc");
        table.end();
    }

    private void readSegment(String id, Input segment) throws GeneralSecurityException {
        byte[] salt = segment.take(crypto.saltLength());
        check(segment.crcHolds(0), "the crc of a segment's start");
        while (segment.left() > 0) {
            int position = segment.position();
            int length = segment.u32();
            int crc = segment.u32();
            check(
                    segment.u32() == crc(unhex(id), bigEndian(position, 8), bigEndian(length, 4), bigEndian(crc, 4)),
                    "a record's crc");
            byte[] sealed = segment.take(length);
            check(crc(sealed) == crc, "a payload's crc");
            Input payload = new Input(crypto.unseal(id, salt, position, sealed));
            for (int n = payload.count(); n > 0; n--) {
                readBlock(payload, payload, Met.BLOCK_IN_SEGMENT);
            }
            readRoots(payload, roots);
            payload.end();
        }
    }

    private void readBlock(Input stored, Input in, Met place) {
        int flags = in.u8();
        String address = in.hex(32);
        int length = in.count();
        int crc = in.u32();
        int references = (flags & 7) == 0 ? 0 : in.count();
        Optional<String> base = (flags & 8) == 0 ? Optional.empty() : Optional.of(in.hex(32));
        int storedLength = base.isPresent() ? in.count() : length;
        in.take(6 * (flags >> 4));
        Description description = new Description(flags & 7, address, length, crc, references, base, storedLength);
        copies.computeIfAbsent(address, key -> new ArrayList<>())
                .add(new Copy(description, new Input(stored.take(storedLength)), place));
    }

    private static void readRoots(Input in, Map<String, Root> into) {
        for (int records = in.count(); records > 0; records--) {
            long sequence = in.num();
            for (int n = in.count(); n > 0; n--) {
                String name = in.text();
                Root root = new Root(sequence, in.u8() == 0 ? Optional.empty() : Optional.of(in.hex(32)));
                into.merge(name, root, (one, other) -> one.sequence > other.sequence ? one : other);
            }
        }
    }
}
