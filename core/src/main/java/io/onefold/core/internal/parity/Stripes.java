package io.onefold.core.internal.parity;

import static java.util.Objects.requireNonNull;

import io.onefold.core.Address;
import io.onefold.core.internal.parity.Contents.Group;
import io.onefold.core.internal.parity.Contents.Member;
import io.onefold.core.internal.parity.Contents.SubFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Goes through a set's stripes, in the order of the parity files. */
final class Stripes {
    /** A unique block in a stripe. {@code shard} is its sub-file's place in the group, and {@code block} counts in its file. */
    record Cell(int shard, Member file, long block, BlockEntry entry) {
        Address fingerprint() {
            return requireNonNull(entry.fingerprint());
        }
    }

    /** A shard that has no cell is zeros, so a stripe never depends on a redundant block. */
    record Stripe(long number, List<Cell> cells) {}

    private final Contents contents;
    private final MapCopies map;
    private final Iterator<Group> groups;
    private final List<Column> columns = new ArrayList<>();
    private long number;
    private long groupEnd;

    Stripes(Contents contents, MapCopies map) {
        this.contents = contents;
        this.map = map;
        this.groups = contents.groups().iterator();
    }

    /** Null after the last. */
    @Nullable
    Stripe next() throws IOException {
        while (number == groupEnd) {
            if (!groups.hasNext()) {
                return null;
            }
            Group group = groups.next();
            groupEnd += group.stripes();
            columns.clear();
            group.subFiles().forEach(part -> columns.add(new Column(part)));
        }
        List<Cell> cells = new ArrayList<>();
        for (int shard = 0; shard < columns.size(); shard++) {
            if (columns.get(shard).uniqueLeft > 0) {
                cells.add(columns.get(shard).nextUnique(shard));
            }
        }
        return new Stripe(number++, cells);
    }

    private final class Column {
        private final Member file;
        private final MapCopies.Cursor entries;
        private long block;
        private long uniqueLeft;

        Column(SubFile part) {
            file = contents.files().get(part.file());
            entries = map.at(part.mapOffset());
            block = part.start();
            uniqueLeft = part.unique();
        }

        Cell nextUnique(int shard) throws IOException {
            BlockEntry entry = BlockEntry.readFrom(entries);
            while (!entry.unique()) {
                entry = BlockEntry.readFrom(entries);
                block++;
            }
            uniqueLeft--;
            return new Cell(shard, file, block++, entry);
        }
    }
}
