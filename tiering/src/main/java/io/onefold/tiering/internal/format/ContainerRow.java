package io.onefold.tiering.internal.format;

/**
 * A container in the manifest's lists.
 *
 * @param plannedBytes the sum of its blocks' sizes in the index when it was written, from which their shares follow
 * @param day when it was written, in days since 1970
 */
public record ContainerRow(long id, long plannedBytes, long sizeBytes, int day) {
    public static final Coding<ContainerRow> CODING = new Coding<>(
            (row, sink) -> sink.varint(row.id)
                    .varint(row.plannedBytes)
                    .varint(row.sizeBytes)
                    .varint(row.day),
            source -> new ContainerRow(
                    source.varint(), source.varint(), source.varint(), source.varint(Integer.MAX_VALUE)));
}
