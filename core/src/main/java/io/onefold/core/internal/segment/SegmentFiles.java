package io.onefold.core.internal.segment;

import io.onefold.core.CorruptDataException;
import io.onefold.core.OnefoldException;
import io.onefold.core.internal.crypto.Keyring;
import io.onefold.core.internal.crypto.Seal;
import io.onefold.core.internal.device.Device;
import io.onefold.core.internal.folders.Folder;
import io.onefold.core.internal.folders.Folders;
import io.onefold.core.internal.folders.MirroredFile;
import io.onefold.core.internal.folders.Removals;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.format.FileHeader;
import io.onefold.core.internal.format.Id;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The segments' files in a store's folders: a header, the salt of the segment's key, a checksum, and then records. */
public final class SegmentFiles {
    private static final String SUFFIX = ".log";
    private static final int SECTOR_BYTES = 4096;
    private static final String DAMAGED_SUFFIX = ".damaged";

    private final Folders folders;
    private final Id store;
    private final Keyring keys;
    private final Removals removals;

    public SegmentFiles(Folders folders, Id store, Keyring keys, Removals removals) {
        this.folders = folders;
        this.store = store;
        this.keys = keys;
        this.removals = removals;
    }

    public static String name(Id segment) {
        return Folder.SEGMENTS + "/" + segment + SUFFIX;
    }

    SegmentWriter create() throws IOException {
        folders.requireWritable();
        Id id = folders.newId();
        Bytes salt = keys.newSalt();
        Bytes start = new ByteSink()
                .bytes(new FileHeader(FileHeader.Type.SEGMENT, store, id).encode())
                .bytes(salt)
                .checksum()
                .view();
        return new SegmentWriter(id, new MirroredFile(folders, id, name(id)), start, keys.fileSeal(id, salt));
    }

    /** The segments that an earlier run left. One that was sealed while a folder was away may hold a failed write, and is left out. */
    List<Segment> recover() throws IOException {
        Map<Id, List<Bytes>> copies = new TreeMap<>();
        Map<Id, List<Long>> holes = new HashMap<>();
        folders.onEach(folders.up(), folder -> {
            Device device = folder.device();
            for (String fileName : device.list(Folder.SEGMENTS)) {
                Id id = Id.inFileName(fileName, SUFFIX);
                if (id != null && !removals.wasAnnounced(id)) {
                    // A killed process may have left bytes only in the page cache, and new writes will rely on them.
                    device.sync(name(id));
                    device.sync(Folder.SEGMENTS);
                    Bytes copy = read(device, id, holes);
                    requireOwn(copy, id, device.describe(name(id)));
                    copies.computeIfAbsent(id, unused -> new ArrayList<>()).add(copy);
                }
            }
        });
        List<Segment> segments = new ArrayList<>();
        copies.forEach((id, found) -> {
            Segment segment = merge(id, found);
            // An unreadable end is no torn one, unless some copy shows that nothing follows.
            if (holes.getOrDefault(id, List.of()).stream()
                            .filter(end -> end > segment.fileBytes())
                            .count()
                    == found.size()) {
                segment.markDamaged();
            }
            segments.add(segment);
        });
        return segments;
    }

    /** Reads a copy with zeros in place of bad sectors, and notes where the last of those ends. */
    private static Bytes read(Device device, Id id, Map<Id, List<Long>> holes) throws IOException {
        int size = Math.toIntExact(device.size(name(id)));
        try {
            return device.read(name(id), 0, size);
        } catch (IOException whole) {
            ByteSink copy = new ByteSink(new byte[size]);
            long holeEnd = 0;
            while (copy.size() < size) {
                int length = Math.min(SECTOR_BYTES, size - copy.size());
                try {
                    copy.bytes(device.read(name(id), copy.size(), length));
                } catch (IOException e) {
                    if (Device.isOwnFault(e) || e instanceof FileSystemException) {
                        throw e;
                    }
                    holeEnd = copy.bytes(Bytes.zerosUpTo(length)).size();
                }
            }
            holes.computeIfAbsent(id, unused -> new ArrayList<>()).add(holeEnd);
            return copy.view();
        }
    }

    private void requireOwn(Bytes copy, Id id, String name) throws OnefoldException {
        try {
            FileHeader.decode(copy, name).requireIdentity(store, id, name);
        } catch (CorruptDataException expected) {
            // Whether it is torn or damaged shows in what follows it.
        }
    }

    /**
     * Takes each record from any copy that has it. Only the last can be torn, since each is synced before the next is
     * written; so a gap with a good record after it is damage, and the good ones are kept.
     */
    private Segment merge(Id id, List<Bytes> copies) {
        Segment segment = new Segment(id, () -> false);
        int startBytes = FileHeader.BYTES + keys.saltBytes() + Integer.BYTES;
        Optional<Bytes> salt = copies.stream()
                .filter(copy -> copy.length() >= startBytes)
                .map(copy -> copy.slice(0, startBytes))
                .max(Comparator.comparing(Bytes::endsInOwnChecksum))
                .map(start -> start.slice(FileHeader.BYTES, keys.saltBytes()));
        Seal seal = keys.fileSeal(id, salt.orElse(Bytes.EMPTY));
        int longest = copies.stream().mapToInt(Bytes::length).max().orElse(0);
        boolean afterGap = false;
        for (int position = startBytes; position < longest; ) {
            Bytes payload = null;
            for (int i = 0; i < copies.size() && payload == null; i++) {
                payload = SegmentRecord.payloadAt(id, copies.get(i), position);
            }
            if (payload == null) {
                afterGap = true;
                position++;
                continue;
            }
            int end = position + SegmentRecord.HEAD_BYTES + payload.length();
            try {
                segment.add(SegmentRecord.decode(seal.open(Seal.label(position), payload)), end);
            } catch (CorruptDataException e) {
                afterGap = true;
            }
            if (afterGap) {
                segment.markDamaged();
            }
            position = end;
        }
        return segment;
    }

    /** Deletes a segment that is sealed. A damaged one is kept under another name, for whoever must decide what to do. */
    void retire(Segment segment) throws IOException {
        if (!segment.damaged()) {
            removals.removeSegment(segment.id());
            return;
        }
        folders.onEach(folders.up(), folder -> {
            if (folder.device().list(Folder.SEGMENTS).contains(segment.id() + SUFFIX)) {
                folder.device().rename(name(segment.id()), name(segment.id()) + DAMAGED_SUFFIX);
                folder.device().sync(Folder.SEGMENTS);
            }
        });
    }

    List<String> damaged() throws IOException {
        List<String> paths = new ArrayList<>();
        folders.onEach(
                folders.up(),
                folder -> folder.device().list(Folder.SEGMENTS).stream()
                        .filter(name -> name.endsWith(DAMAGED_SUFFIX))
                        .forEach(name -> paths.add(folder.device().describe(Folder.SEGMENTS + "/" + name))));
        return paths;
    }
}
