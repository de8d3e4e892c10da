package io.onefold.core.internal.parity;

import io.onefold.core.Address;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.format.FileHeader;
import io.onefold.core.internal.parity.Contents.Member;
import io.onefold.core.parity.ParityReport;
import io.onefold.core.parity.ParityReport.State;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.LongConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a set and its files, and notes each block that is not as it was recorded. */
final class Survey implements Closeable {
    final List<FileFinding> files = new ArrayList<>();
    /** As each file was when it was read. */
    final List<@Nullable Stamp> stamps = new ArrayList<>();

    final List<FileFinding> parity = new ArrayList<>();
    final List<FileFinding> maps = new ArrayList<>();

    private final OpenSet set;
    private final ScratchLongs badBlocks = new ScratchLongs();

    Survey(OpenSet set) throws IOException {
        this.set = set;
    }

    void run(LongConsumer progress) throws IOException {
        try (FileScan scan = new FileScan(set.geometry)) {
            for (Member file : set.contents.files()) {
                files.add(checkFile(file, scan, progress));
            }
        }
        for (int i = 0; i < set.geometry.parityFiles(); i++) {
            parity.add(checkParity(i));
        }
        for (int i = 0; i <= set.geometry.parityFiles(); i++) {
            maps.add(checkMap(i));
        }
    }

    boolean isBad(Member file, long block) throws IOException {
        return files.get(file.index()).badBlocks() > 0 && badBlocks.bit(file.firstBlock() + block);
    }

    List<ParityReport.Finding> findings() {
        return Stream.of(files, parity, maps)
                .flatMap(List::stream)
                .filter(FileFinding::isNews)
                .map(ParityReport.Finding.class::cast)
                .toList();
    }

    private FileFinding checkFile(Member file, FileScan scan, LongConsumer progress) throws IOException {
        Path path = set.pathOf(file);
        long sizeBytes = file.stamp().sizeBytes();
        Stamp now = Stamp.of(path);
        stamps.add(now);
        State state = now == null ? State.MISSING : now.equals(file.stamp()) ? State.DAMAGED : State.EDITED;
        FileFinding finding = new FileFinding(path, state, now != null && now.sizeBytes() != sizeBytes);
        MapCopies.Cursor entries = set.map.at(file.mapOffset());
        scan.run(path, sizeBytes, (block, found) -> {
            int length = set.geometry.lengthOf(block, sizeBytes);
            Address expected = BlockEntry.readFrom(entries).fingerprint();
            if (found == null
                    || !Objects.equals(
                            expected, (expected == null ? found : FileScan.hashed(found, length)).fingerprint())) {
                finding.badOnes.add(block * set.geometry.blockBytes(), length);
                badBlocks.setBit(file.firstBlock() + block);
            }
            progress.accept(length);
        });
        return finding;
    }

    private FileFinding checkParity(int index) throws IOException {
        ReadFile file = set.parity.get(index);
        ParityFile layout = set.parityFile(index);
        FileFinding finding = ownFile(set.folder.parity(index), file, set.parityFileBytes());
        Bytes header = file.read(0, FileHeader.BYTES);
        if (header == null || !header.buffer().equals(layout.header().buffer())) {
            finding.badOnes.add(0, FileHeader.BYTES);
        }
        long stripes = set.contents.stripes();
        for (long stripe = 0; stripe < stripes; stripe++) {
            if (layout.read(file, stripe) == null) {
                finding.badOnes.add(layout.offsetOf(stripe), layout.pageBytes());
            }
        }
        return finding;
    }

    private FileFinding checkMap(int copy) throws IOException {
        FileFinding finding = ownFile(set.folder.map(copy), set.map.copy(copy), set.map.storedBytes());
        for (long page = 0; page < set.map.pages(); page++) {
            if (!set.map.isWhole(copy, page)) {
                long offset = page * MapCopies.STORED_PAGE_BYTES;
                finding.badOnes.add(offset, Math.min(MapCopies.STORED_PAGE_BYTES, set.map.storedBytes() - offset));
            }
        }
        return finding;
    }

    private static FileFinding ownFile(Path path, ReadFile file, long sizeBytes) throws IOException {
        return new FileFinding(path, file.exists() ? State.DAMAGED : State.MISSING, file.size() != sizeBytes);
    }

    @Override
    public void close() throws IOException {
        badBlocks.close();
    }
}
