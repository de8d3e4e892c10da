package io.onefold.server.internal.cluster.shelf;

import io.onefold.core.CorruptDataException;
import io.onefold.core.internal.device.Device;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.format.FileHeader;
import io.onefold.core.internal.format.Id;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** One file of a journal: a header, and then records that each add a fragment or say that one is deleted. */
final class JournalFile {
    static final String DIRECTORY = "journal";
    static final String SUFFIX = ".log";

    private static final int RECORD_HEADER_BYTES = 29;

    final String name;
    private final Id id;
    long size;
    int liveRecords;

    /** An empty image stands for a deletion. */
    record Entry(Id pack, int index, long position, Bytes image) {}

    JournalFile(Id id) {
        this.id = id;
        name = DIRECTORY + "/" + id + SUFFIX;
    }

    Bytes header(Id store) {
        return new FileHeader(FileHeader.Type.JOURNAL, store, id).encode();
    }

    /** The record that goes at the end of the file. Its image ends it. */
    Bytes record(Id pack, int index, Bytes image) {
        ByteSink record = new ByteSink(new byte[RECORD_HEADER_BYTES + image.length()])
                .id(pack)
                .u8(index)
                .i32(image.length())
                .i32(image.crc32c());
        return record.i32(checksum(record.view(), size)).bytes(image).view();
    }

    /** It covers the record's place, so that bytes inside an image cannot pass for a record. */
    private int checksum(Bytes start, long position) {
        return new ByteSink()
                .id(id)
                .fixed(position, Long.BYTES)
                .bytes(start)
                .view()
                .crc32c();
    }

    /** The intact records. Damage costs only those that it touches, and a torn end was never acknowledged. */
    List<Entry> read(Device device, Id store) throws IOException {
        size = device.size(name);
        Bytes all = device.read(name, 0, Math.toIntExact(size));
        try {
            FileHeader.decode(all, device.describe(name)).requireIdentity(store, id, device.describe(name));
        } catch (CorruptDataException expected) {
            // Each record has checksums of its own, and each image names its store.
        }
        List<Entry> entries = new ArrayList<>();
        for (int at = FileHeader.BYTES; at + RECORD_HEADER_BYTES <= size; ) {
            ByteSource start = new ByteSource(all.slice(at, RECORD_HEADER_BYTES));
            Id pack = start.id();
            int index = start.u8();
            int length = start.i32();
            int crc = start.i32();
            int imageAt = at + RECORD_HEADER_BYTES;
            if (length < 0
                    || length > size - imageAt
                    || start.i32() != checksum(all.slice(at, RECORD_HEADER_BYTES - Integer.BYTES), at)) {
                at++;
                continue;
            }
            if (all.slice(imageAt, length).crc32c() == crc) {
                entries.add(new Entry(pack, index, imageAt, all.slice(imageAt, length)));
            }
            at = imageAt + length;
        }
        return entries;
    }
}
