package io.onefold.core.internal.parity;

import io.onefold.core.CorruptDataException;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;
import io.onefold.core.internal.format.Bytes;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;

/**
 * The table at the end of a map: the files, and which of their sub-files are coded together.
 *
 * @param base the deepest folder that has all the files, relative to the set's
 */
record Contents(Geometry geometry, String base, List<Member> files, List<Group> groups) {
    /**
     * A protected file.
     *
     * @param permissions as {@code ls} shows them, or empty where there are none
     * @param firstBlock the number of blocks in all earlier files
     * @param mapOffset where its entries start
     */
    record Member(int index, String name, Stamp stamp, String permissions, long firstBlock, long mapOffset) {}

    /** Consecutive blocks of a file, from its block {@code start} on, of which {@code unique} are coded. */
    record SubFile(int file, long start, long blocks, long unique, long mapOffset) {}

    /** At most K sub-files. Stripe n has the n-th unique block of each, which is the paper's pseudo-shuffling. */
    record Group(List<SubFile> subFiles) {
        long stripes() {
            return subFiles.stream().mapToLong(SubFile::unique).max().orElse(0);
        }
    }

    long stripes() {
        return groups.stream().mapToLong(Group::stripes).sum();
    }

    long blocksOf(Member file) {
        return geometry.blocksIn(file.stamp.sizeBytes());
    }

    /** The file that has the block with this number, counted over all files. */
    Member fileOf(long block) {
        int low = 0;
        for (int high = files.size() - 1; low < high; ) {
            int middle = (low + high + 1) >>> 1;
            if (files.get(middle).firstBlock <= block) {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        return files.get(low);
    }

    /** Files may go for as long as no group loses more than M sub-files. */
    int wholeFilesSurvived() {
        int survived = files.size();
        for (Group group : groups) {
            List<Long> largestFirst = group.subFiles.stream()
                    .collect(Collectors.groupingBy(SubFile::file, Collectors.counting()))
                    .values()
                    .stream()
                    .sorted(Comparator.reverseOrder())
                    .toList();
            long lost = 0;
            for (int count = 0; count < largestFirst.size(); count++) {
                lost += largestFirst.get(count);
                if (lost > geometry.parityFiles()) {
                    survived = Math.min(survived, count);
                }
            }
        }
        return survived;
    }

    Bytes encode() {
        ByteSink sink = new ByteSink()
                .u8(geometry.subFiles())
                .u8(geometry.parityFiles())
                .varint(geometry.blockBytes());
        sink.text(base).varint(files.size());
        for (Member file : files) {
            Instant modified = file.stamp.modified();
            sink.text(file.name).varint(file.stamp.sizeBytes()).fixed(modified.getEpochSecond(), Long.BYTES);
            sink.varint(modified.getNano()).text(file.permissions).varint(file.mapOffset);
        }
        sink.varint(groups.size());
        for (Group group : groups) {
            sink.u8(group.subFiles.size());
            for (SubFile part : group.subFiles) {
                sink.varint(part.file)
                        .varint(part.start)
                        .varint(part.blocks)
                        .varint(part.unique)
                        .varint(part.mapOffset);
            }
        }
        return sink.view();
    }

    static Contents decode(ByteSource source) throws CorruptDataException {
        Geometry geometry = new Geometry(source.u8(), source.u8(), source.varint(Geometry.MAX_BLOCK_BYTES));
        String base = source.text();
        List<Member> files = new ArrayList<>();
        long firstBlock = 0;
        for (int count = source.count(); files.size() < count; ) {
            String name = source.text();
            Stamp stamp = new Stamp(source.varint(), Instant.ofEpochSecond(source.fixed(Long.BYTES), source.varint()));
            files.add(new Member(files.size(), name, stamp, source.text(), firstBlock, source.varint()));
            firstBlock += geometry.blocksIn(stamp.sizeBytes());
        }
        List<Group> groups = new ArrayList<>();
        for (int count = source.count(); groups.size() < count; ) {
            List<SubFile> parts = new ArrayList<>();
            for (int width = source.varint(geometry.subFiles()); parts.size() < width; ) {
                parts.add(new SubFile(
                        source.varint(files.size() - 1),
                        source.varint(),
                        source.varint(),
                        source.varint(),
                        source.varint()));
            }
            groups.add(new Group(parts));
        }
        return new Contents(geometry, base, files, groups);
    }
}
