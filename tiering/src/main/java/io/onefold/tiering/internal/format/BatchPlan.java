package io.onefold.tiering.internal.format;

import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;
import java.io.IOException;
import java.util.List;

/**
 * What a batch has planned. Its pages are those of the shipments, numbered through.
 *
 * @param bits of the buckets that hold its additions to the index
 * @param newBlocks how many of those bring a copy
 * @param containers all that it has ordered, with no size or day yet
 */
public record BatchPlan(int job, List<Shipment> shipments, int bits, long newBlocks, List<ContainerRow> containers) {
    public int pages() {
        return shipments.stream().mapToInt(Shipment::pages).sum();
    }

    public int firstPageOf(Shipment shipment) {
        return shipments.stream()
                .takeWhile(other -> !other.equals(shipment))
                .mapToInt(Shipment::pages)
                .sum();
    }

    public void write(Vault vault) throws IOException {
        ByteSink sink =
                Shipment.CODING.writeAll(shipments, new ByteSink()).varint(bits).varint(newBlocks);
        vault.put(Ids.plan(job), ContainerRow.CODING.writeAll(containers, sink));
    }

    public static BatchPlan read(Vault vault, int job) throws IOException {
        ByteSource source = vault.get(Ids.plan(job));
        return new BatchPlan(
                job,
                Shipment.CODING.readAll(source),
                source.varint(Integer.SIZE),
                source.varint(),
                ContainerRow.CODING.readAll(source));
    }
}
