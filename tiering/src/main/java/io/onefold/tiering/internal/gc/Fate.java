package io.onefold.tiering.internal.gc;

import io.onefold.tiering.internal.format.Coding;
import io.onefold.tiering.internal.format.ContainerRow;

/**
 * What a collection did with a container, or with {@code NEW} that it wrote it.
 *
 * @param referencedBytes its live bytes, each once for every file that uses it
 * @param coldBytes the part of its live bytes that a rewrite puts in the cold class
 */
record Fate(
        Kind kind, ContainerRow row, long liveBytes, long referencedBytes, long coldBytes, double cost, double saving) {
    static final Coding<Fate> CODING = new Coding<>(
            (fate, sink) -> {
                ContainerRow.CODING.writer().accept(fate.row, sink.text(fate.kind.name()));
                sink.varint(fate.liveBytes)
                        .varint(fate.referencedBytes)
                        .varint(fate.coldBytes)
                        .fixed(Double.doubleToLongBits(fate.cost), Long.BYTES)
                        .fixed(Double.doubleToLongBits(fate.saving), Long.BYTES);
            },
            source -> new Fate(
                    Kind.valueOf(source.text()),
                    ContainerRow.CODING.reader().read(source),
                    source.varint(),
                    source.varint(),
                    source.varint(),
                    Double.longBitsToDouble(source.fixed(Long.BYTES)),
                    Double.longBitsToDouble(source.fixed(Long.BYTES))));

    Fate(Kind kind, ContainerRow row, long liveBytes, long referencedBytes) {
        this(kind, row, liveBytes, referencedBytes, 0, 0, 0);
    }

    enum Kind {
        KEPT,

        EMPTY,
        REWRITTEN,
        NEW;

        boolean stays() {
            return this != EMPTY && this != REWRITTEN;
        }
    }
}
