package io.onefold.core.internal.local;

import io.onefold.core.Block;
import io.onefold.core.Chunking;
import io.onefold.core.FormatTooNewException;
import io.onefold.core.internal.device.Device;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.format.FileHeader;
import io.onefold.core.internal.format.Id;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * What a store is, and what was chosen when it was made.
 *
 * @param device this folder's id
 * @param deviceSet the ids of all the store's folders
 */
record Descriptor(Id store, Id device, List<Id> deviceSet, Chunking chunking) {
    static final String FILE = "onefold.store";
    static final String DRAFT = FILE + ".new";

    private static final int BOUNDED_MINIMUM = 1;
    private static final int MAX_BYTES = 1 << 20;

    static Descriptor create(Device folder, Chunking chunking) throws IOException {
        Id device = Id.random();
        Descriptor descriptor = new Descriptor(Id.random(), device, List.of(device), chunking);
        folder.delete(DRAFT);
        try (Device.OutputFile file = folder.create(DRAFT)) {
            file.append(descriptor.encode());
            file.sync();
        }
        folder.rename(DRAFT, FILE);
        folder.sync("");
        return descriptor;
    }

    private Bytes encode() {
        ByteSink sink = new ByteSink().bytes(new FileHeader(FileHeader.Type.DESCRIPTOR, store, device).encode());
        sink.varint(deviceSet.size());
        deviceSet.forEach(sink::id);
        return sink.varint(BOUNDED_MINIMUM)
                .varint(chunking.minBytes())
                .varint(chunking.maxBytes())
                .checksum()
                .view();
    }

    static Descriptor read(Device folder) throws IOException {
        String name = folder.describe(FILE);
        Bytes file = folder.read(FILE, 0, (int) Math.min(folder.size(FILE), MAX_BYTES));
        FileHeader header = FileHeader.decode(file, name);
        ByteSource source = ByteSource.checked(file, name);
        source.bytes(FileHeader.BYTES);
        List<Id> deviceSet = new ArrayList<>();
        for (int left = source.count(); left > 0; left--) {
            deviceSet.add(source.id());
        }
        long algorithm = source.varint();
        int minBytes = source.varint(Block.MAX_BYTES);
        int maxBytes = source.varint(Block.MAX_BYTES);
        Chunking chunking = minBytes == maxBytes ? Chunking.fixed(maxBytes) : Chunking.contentDefined();
        if (algorithm != BOUNDED_MINIMUM || chunking.minBytes() != minBytes || chunking.maxBytes() != maxBytes) {
            throw new FormatTooNewException(
                    name + " asks for cuts that only a newer Onefold makes: upgrade to open it");
        }
        return new Descriptor(header.store(), header.file(), deviceSet, chunking);
    }
}
