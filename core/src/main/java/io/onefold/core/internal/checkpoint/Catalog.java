package io.onefold.core.internal.checkpoint;

import io.onefold.core.CorruptDataException;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;
import io.onefold.core.internal.format.Id;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A job's committed checkpoints, the oldest first. Every rank has a copy, and the one with the highest version counts.
 *
 * @param job tells this job's stores from another's; the version is 0 until it has one
 */
record Catalog(Id job, long version, int ranks, List<Entry> entries) {
    static final Catalog NONE = new Catalog(new Id(0, 0), 0, 0, List.of());

    /** So that a rank's record fits a block. */
    static final int MAX_ENTRIES = 10_000;

    record Entry(Id id, String name, Instant created, int copies, long sizeBytes) {}

    Optional<Entry> find(String name) {
        return entries.stream().filter(entry -> entry.name.equals(name)).findFirst();
    }

    void writeTo(ByteSink sink) {
        sink.id(job).varint(version).varint(ranks).varint(entries.size());
        for (Entry entry : entries) {
            sink.id(entry.id)
                    .text(entry.name)
                    .fixed(entry.created.toEpochMilli(), Long.BYTES)
                    .varint(entry.copies)
                    .varint(entry.sizeBytes);
        }
    }

    static Catalog readFrom(ByteSource source) throws CorruptDataException {
        Id job = source.id();
        long version = source.varint();
        int ranks = source.varint(Integer.MAX_VALUE);
        List<Entry> entries = new ArrayList<>();
        for (int count = source.count(); entries.size() < count; ) {
            entries.add(new Entry(
                    source.id(),
                    source.text(),
                    Instant.ofEpochMilli(source.fixed(Long.BYTES)),
                    source.varint(ranks),
                    source.varint()));
        }
        return new Catalog(job, version, ranks, entries);
    }
}
