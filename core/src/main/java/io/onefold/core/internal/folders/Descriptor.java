package io.onefold.core.internal.folders;

import io.onefold.core.Block;
import io.onefold.core.Chunking;
import io.onefold.core.FormatTooNewException;
import io.onefold.core.internal.crypto.WrappedKey;
import io.onefold.core.internal.device.Device;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.format.FileHeader;
import io.onefold.core.internal.format.Id;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a store is. Each folder has a copy, and the one with the highest generation holds.
 *
 * @param floor a generation that every member has seen; a folder with a lower one was put back from an old copy
 * @param members the id of the folder in each slot
 * @param indexHome the member whose index is current; one found in any other folder may be stale
 */
record Descriptor(
        Id store,
        long generation,
        long floor,
        List<Id> members,
        Id indexHome,
        Erasure erasure,
        Chunking chunking,
        @Nullable WrappedKey key) {
    static final String FILE = "onefold.store";
    static final String DRAFT = FILE + ".new";
    static final String SCRAP = FILE + ".tmp";
    private static final int BOUNDED_MINIMUM = 1;
    private static final int MAX_BYTES = 1 << 20;
    private static final int SECTOR_BYTES = 4096;

    /** A folder's copy, which member that folder is, and whether both halves of its file are sound. */
    record Copy(Id member, Descriptor descriptor, boolean intact) {}

    Descriptor nextGeneration() {
        return withMembers(members);
    }

    Descriptor withMembers(List<Id> changed) {
        return new Descriptor(store, generation + 1, floor, List.copyOf(changed), indexHome, erasure, chunking, key);
    }

    Descriptor withIndexHome(Id member) {
        return new Descriptor(store, generation + 1, floor, members, member, erasure, chunking, key);
    }

    Descriptor withKey(WrappedKey changed) {
        return new Descriptor(store, generation + 1, floor, members, indexHome, erasure, chunking, changed);
    }

    Descriptor withRaisedFloor() {
        return new Descriptor(store, generation + 1, generation + 1, members, indexHome, erasure, chunking, key);
    }

    boolean sameAs(Descriptor other) {
        return encode(store).buffer().equals(other.encode(store).buffer());
    }

    /** It is written twice, in different sectors: in a store of one folder, this is the only copy of the master key. */
    Bytes encode(Id member) {
        ByteSink sink = new ByteSink().bytes(new FileHeader(FileHeader.Type.DESCRIPTOR, store, member).encode());
        sink.varint(generation).varint(floor).varint(members.size());
        members.forEach(sink::id);
        sink.id(indexHome).u8(erasure.data()).u8(erasure.parity());
        sink.varint(BOUNDED_MINIMUM).varint(chunking.minBytes()).varint(chunking.maxBytes());
        sink.u8(key == null ? 0 : 1);
        if (key != null) {
            key.writeTo(sink);
        }
        Bytes half = sink.bytes(Bytes.zerosUpTo(Math.floorMod(-sink.size() - Integer.BYTES, SECTOR_BYTES)))
                .checksum()
                .view();
        return new ByteSink().bytes(half).bytes(half).view();
    }

    static Copy read(Device folder, String fileName) throws IOException {
        String name = folder.describe(fileName);
        Bytes both = folder.read(fileName, 0, (int) Math.min(folder.size(fileName), MAX_BYTES));
        Bytes first = both.slice(0, both.length() / 2);
        Bytes second = both.slice(first.length(), first.length());
        Bytes file = second.endsInOwnChecksum() && !first.endsInOwnChecksum() ? second : first;
        FileHeader header = FileHeader.decode(file, name);
        ByteSource source = ByteSource.checked(file, name);
        source.bytes(FileHeader.BYTES);
        long generation = source.varint();
        long floor = source.varint();
        List<Id> members = new ArrayList<>();
        for (int left = source.count(); left > 0; left--) {
            members.add(source.id());
        }
        Id indexHome = source.id();
        Erasure erasure = new Erasure(source.u8(), source.u8());
        long algorithm = source.varint();
        int minBytes = source.varint(Block.MAX_BYTES);
        int maxBytes = source.varint(Block.MAX_BYTES);
        Chunking chunking = minBytes == maxBytes ? Chunking.fixed(maxBytes) : Chunking.contentDefined();
        int wrapping = source.u8();
        if (algorithm != BOUNDED_MINIMUM
                || chunking.minBytes() != minBytes
                || chunking.maxBytes() != maxBytes
                || wrapping > 1) {
            throw new FormatTooNewException(
                    name + " asks for cuts or keys that only a newer Onefold makes: upgrade to open it");
        }
        WrappedKey key = wrapping == 0 ? null : WrappedKey.readFrom(source);
        return new Copy(
                header.file(),
                new Descriptor(header.store(), generation, floor, members, indexHome, erasure, chunking, key),
                first.buffer().equals(second.buffer()));
    }
}
