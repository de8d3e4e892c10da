package io.onefold.tiering.internal.format;

import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;
import java.io.IOException;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a tier holds, by the names of the objects that say so.
 *
 * @param containerLists objects of {@link ContainerRow}s; a container that is in none is garbage
 * @param containerBytes the sum of their sizes
 */
public record Contents(Index index, Catalog catalog, List<String> containerLists, long containerBytes) {
    static final Contents EMPTY = new Contents(Index.EMPTY, Catalog.EMPTY, List.of(), 0);

    /** With {@linkplain Catalog#edit these changes}, whose pages it writes under that job's number. */
    public Contents withFiles(Vault vault, NavigableMap<FileName, Optional<TierFile>> changes, int job)
            throws IOException {
        AtomicInteger written = new AtomicInteger();
        return new Contents(
                index,
                catalog.edit(vault, changes, () -> Ids.catalog(job, written.getAndIncrement())),
                containerLists,
                containerBytes);
    }

    /** The objects that this needs and {@code next} does not, as far as a batch can tell. */
    public List<String> replacedIn(Contents next) {
        Set<String> kept = Stream.concat(next.index.names().stream(), next.catalog.names().stream())
                .collect(Collectors.toSet());
        return Stream.concat(index.names().stream(), catalog.names().stream())
                .filter(name -> !kept.contains(name))
                .toList();
    }

    void writeTo(ByteSink sink) {
        sink.varint(index.job()).varint(index.bits()).varint(index.entries());
        Coding.TEXT
                .writeAll(containerLists, Catalog.Page.CODING.writeAll(catalog.pages(), sink))
                .varint(containerBytes);
    }

    static Contents readFrom(ByteSource source) throws IOException {
        return new Contents(
                new Index(source.varint(Ids.MAX_JOB), source.varint(Integer.SIZE), source.varint()),
                new Catalog(Catalog.Page.CODING.readAll(source)),
                Coding.TEXT.readAll(source),
                source.varint());
    }
}
