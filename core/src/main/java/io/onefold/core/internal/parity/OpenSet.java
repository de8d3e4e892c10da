package io.onefold.core.internal.parity;

import io.onefold.core.CorruptDataException;
import io.onefold.core.ForeignFileException;
import io.onefold.core.OnefoldException;
import io.onefold.core.internal.device.Closer;
import io.onefold.core.internal.erasure.ReedSolomon;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.format.FileHeader;
import io.onefold.core.internal.parity.Contents.Member;
import io.onefold.core.internal.parity.Contents.SubFile;
import io.onefold.core.parity.ParityStats;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A set's maps and parity files, open for reading, and where the files that it protects should be. */
public final class OpenSet implements Closeable {
    private record Stats(
            int files,
            long inputBytes,
            long blocks,
            long redundantBlocks,
            long parityBytes,
            long mapBytes,
            int wholeFilesSurvived)
            implements ParityStats {}

    /** Takes the entries of a file. */
    interface EntryVisitor {
        void visit(long block, BlockEntry entry) throws IOException;
    }

    final SetFolder folder;
    final MapCopies map;
    final Contents contents;
    final Geometry geometry;
    final List<ReadFile> parity = new ArrayList<>();

    private final List<Path> paths = new ArrayList<>();
    private final Closer closer;

    private OpenSet(Path path, @Nullable Path movedTo, Closer closer) throws IOException {
        this.closer = closer;
        folder = new SetFolder(path);
        map = MapCopies.open(
                path,
                IntStream.range(0, ReedSolomon.MAX_SHARDS).mapToObj(folder::map).toList(),
                closer);
        contents = map.contents();
        geometry = contents.geometry();
        Path base = movedTo != null
                ? movedTo.toRealPath()
                : path.toRealPath().resolve(contents.base()).normalize();
        for (Member file : contents.files()) {
            paths.add(base.resolve(file.name()).normalize());
        }
        for (int i = 0; i < geometry.parityFiles(); i++) {
            parity.add(closer.add(ReadFile.open(folder.parity(i))));
            requireOwn(i);
        }
    }

    public static OpenSet open(Path folder, @Nullable Path base) throws IOException {
        if (Files.isRegularFile(folder)) {
            throw new OnefoldException(folder + " is a file; name the folder of a parity set");
        }
        Closer closer = new Closer();
        try {
            return new OpenSet(folder, base, closer);
        } catch (IOException | RuntimeException e) {
            closer.close();
            throw e;
        }
    }

    /** A repair would overwrite another set's file, as if it were damaged. */
    private void requireOwn(int index) throws IOException {
        Bytes start = parity.get(index).read(0, FileHeader.BYTES);
        try {
            if (start != null
                    && !FileHeader.decode(start, folder.parity(index).toString())
                            .store()
                            .equals(map.set())) {
                throw new ForeignFileException(folder.parity(index)
                        + " belongs to another parity set than the maps: move out whichever is wrong");
            }
        } catch (CorruptDataException e) {
            // The survey reports it.
        }
    }

    Path pathOf(Member file) {
        return paths.get(file.index());
    }

    ParityFile parityFile(int index) {
        return new ParityFile(map.set(), index, geometry.blockBytes());
    }

    long parityFileBytes() {
        return parityFile(0).offsetOf(contents.stripes());
    }

    void forEachEntry(Member file, EntryVisitor visitor) throws IOException {
        MapCopies.Cursor entries = map.at(file.mapOffset());
        for (long block = 0; block < contents.blocksOf(file); block++) {
            visitor.visit(block, BlockEntry.readFrom(entries));
        }
    }

    public ParityStats stats() {
        long blocks = contents.files().stream().mapToLong(contents::blocksOf).sum();
        long unique = contents.groups().stream()
                .flatMap(group -> group.subFiles().stream())
                .mapToLong(SubFile::unique)
                .sum();
        return new Stats(
                contents.files().size(),
                contents.files().stream()
                        .mapToLong(file -> file.stamp().sizeBytes())
                        .sum(),
                blocks,
                blocks - unique,
                geometry.parityFiles() * parityFileBytes(),
                map.storedBytes(),
                contents.wholeFilesSurvived());
    }

    @Override
    public void close() throws IOException {
        closer.close();
    }
}
