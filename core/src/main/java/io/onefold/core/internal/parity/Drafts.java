package io.onefold.core.internal.parity;

import static java.util.Objects.requireNonNull;

import io.onefold.core.CorruptDataException;
import io.onefold.core.internal.device.Closer;
import io.onefold.core.internal.device.Replacement;
import io.onefold.core.internal.erasure.ReedSolomon;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.parity.Contents.Member;
import io.onefold.core.internal.parity.Sources.Place;
import io.onefold.core.internal.parity.Stripes.Cell;
import io.onefold.core.internal.parity.Stripes.Stripe;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.SequencedSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The new files of a repair. A block is decoded straight to its place in its file's draft. A file that is left alone gets a
 * draft too, in the temp folder, if it has blocks to decode, since others may be copies of those.
 */
final class Drafts implements Closeable {
    private final OpenSet set;
    private final Recovery recovery;
    private final ReedSolomon code;
    private final String prefix;
    private final Path temp = Path.of(System.getProperty("java.io.tmpdir"));
    private final Closer closer = new Closer();
    private final OpenFiles open = closer.add(new OpenFiles());
    private final Map<Member, Replacement> drafts = new HashMap<>();
    private final SequencedSet<Replacement> written = new LinkedHashSet<>();

    Drafts(OpenSet set, Recovery recovery) {
        this.set = set;
        this.recovery = recovery;
        code = set.geometry.code();
        prefix = ".onefold-" + set.map.set() + "-";
    }

    /** Starts the files that will be replaced. */
    void begin(Map<Member, Path> destinations) throws IOException {
        Set<Path> folders = new HashSet<>(Set.of(temp));
        destinations.values().forEach(path -> folders.add(requireNonNull(path.getParent())));
        for (Path folder : folders) {
            Replacement.deleteDrafts(folder, prefix);
        }
        for (Map.Entry<Member, Path> file : destinations.entrySet()) {
            drafts.put(file.getKey(), closer.add(new Replacement(file.getValue(), prefix)));
        }
    }

    void decode(Stripe stripe, List<Cell> unknown, byte[] @Nullable [] shards) throws IOException {
        int blockBytes = set.geometry.blockBytes();
        for (int shard = 0; shard < set.geometry.subFiles(); shard++) {
            shards[shard] = new byte[blockBytes];
        }
        for (Cell cell : stripe.cells()) {
            if (unknown.contains(cell)) {
                shards[cell.shard()] = null;
            } else {
                read(cell, blockIn(shards, cell));
            }
        }
        code.reconstructData(shards, blockBytes);
        for (Cell cell : unknown) {
            writable(cell.file()).write(blockIn(shards, cell), cell.block() * blockBytes);
        }
    }

    /** Reads a cell that is intact or has a source, and checks it. */
    void read(Cell cell, Bytes target) throws IOException {
        Path path = read(recovery.placeOf(cell.file(), cell.block(), cell.fingerprint()), target);
        if (target.crc32c() != cell.entry().crc()) {
            throw Stamp.changed(path);
        }
    }

    /** Copies into a draft what was not decoded there, leaving holes for zeros. Then it reads the draft back, and checks it. */
    void complete(Member file) throws IOException {
        long sizeBytes = file.stamp().sizeBytes();
        int blockBytes = set.geometry.blockBytes();
        Replacement draft = writable(file);
        Bytes buffer = Bytes.of(new byte[blockBytes]);
        set.forEachEntry(file, (block, entry) -> {
            Place place = entry.fingerprint() == null ? null : recovery.placeOf(file, block, entry.fingerprint());
            if (place != null && !place.equals(new Place(file.firstBlock() + block, true))) {
                Bytes bytes = buffer.slice(0, set.geometry.lengthOf(block, sizeBytes));
                read(place, bytes);
                draft.write(bytes, block * blockBytes);
            }
        });
        draft.extendTo(sizeBytes);
        set.forEachEntry(file, (block, entry) -> {
            Bytes bytes = buffer.slice(0, set.geometry.lengthOf(block, sizeBytes));
            if (!open.fill(draft.draft(), bytes, block * blockBytes) || !entry.describes(bytes)) {
                throw new CorruptDataException(
                        "the rebuilt " + set.pathOf(file) + " is wrong at byte " + block * blockBytes
                                + ", so nothing was replaced; a file may have changed meanwhile, or a disk be failing");
            }
        });
    }

    /** After this only the rename is left. */
    void seal(Member file) throws IOException {
        Replacement draft = writable(file);
        draft.channel().force(false);
        Files.setLastModifiedTime(draft.draft(), FileTime.from(file.stamp().modified()));
        PosixFileAttributeView view = Files.getFileAttributeView(draft.draft(), PosixFileAttributeView.class);
        if (view != null && !file.permissions().isEmpty()) {
            view.setPermissions(PosixFilePermissions.fromString(file.permissions()));
        }
        draft.seal();
    }

    void commit(Member file) throws IOException {
        requireNonNull(drafts.get(file)).commit();
    }

    private Path read(Place place, Bytes target) throws IOException {
        Member file = set.contents.fileOf(place.block());
        Path path = place.inDraft() ? requireNonNull(drafts.get(file)).draft() : set.pathOf(file);
        if (!open.fill(path, target, (place.block() - file.firstBlock()) * set.geometry.blockBytes())) {
            throw Stamp.changed(path);
        }
        return path;
    }

    private Bytes blockIn(byte[] @Nullable [] shards, Cell cell) {
        return new Bytes(
                requireNonNull(shards[cell.shard()]),
                0,
                set.geometry.lengthOf(cell.block(), cell.file().stamp().sizeBytes()));
    }

    /** No more drafts stay open than a stripe can write to. */
    private Replacement writable(Member file) throws IOException {
        Replacement draft = drafts.get(file);
        if (draft == null) {
            draft = closer.add(new Replacement(temp.resolve(prefix), prefix));
            drafts.put(file, draft);
        }
        written.addLast(draft);
        if (written.size() > ReedSolomon.MAX_SHARDS) {
            written.removeFirst().rest();
        }
        return draft;
    }

    @Override
    public void close() throws IOException {
        closer.close();
    }
}
