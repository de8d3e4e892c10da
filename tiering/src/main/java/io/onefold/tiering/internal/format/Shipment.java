package io.onefold.tiering.internal.format;

import io.onefold.core.CorruptDataException;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;
import io.onefold.core.internal.format.Bytes;
import io.onefold.tiering.internal.cloud.Cloud;
import io.onefold.tiering.internal.cloud.Throttle;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Files whose unprocessed recipes a site has put in the inbox. Its head is written last, so a batch takes only whole ones.
 *
 * @param head the name of the object that lists the files
 * @param blocks the sum over its pages
 */
public record Shipment(String head, int pages, long blocks) implements Serializable {
    public static final Coding<Shipment> CODING = new Coding<>(Shipment::writeTo, Shipment::readFrom);

    /** How the head's name ends if it waits for a batch that runs elsewhere, and if its site runs its own. */
    public static final String OFFERED = "/offered";

    public static final String HELD = "/held";

    public static String folderOf(String head) {
        return head.substring(0, head.lastIndexOf('/') + 1);
    }

    public static String pageName(String head, int number) {
        return folderOf(head) + "page-" + Integer.toHexString(number);
    }

    /** The files' positions count from the start of the first page. */
    public void write(Vault vault, List<TierFile> files, Throttle throttle) throws IOException {
        ByteSink sink = new ByteSink();
        writeTo(sink);
        vault.put(head, Bytes.EMPTY, TierFile.CODING.writeAll(files, sink), throttle);
    }

    public static Shipment read(Vault vault, String head) throws IOException {
        return readFrom(vault.get(head));
    }

    public List<TierFile> files(Vault vault) throws IOException {
        ByteSource source = vault.get(head);
        readFrom(source);
        return TierFile.CODING.readAll(source);
    }

    public void delete(Cloud cloud) throws IOException {
        cloud.delete(List.of(head));
        cloud.delete(IntStream.range(0, pages)
                .mapToObj(number -> pageName(head, number))
                .toList());
    }

    private void writeTo(ByteSink sink) {
        sink.text(head).varint(pages).varint(blocks);
    }

    private static Shipment readFrom(ByteSource source) throws CorruptDataException {
        return new Shipment(source.text(), source.varint(Ids.MAX_PARTS), source.varint());
    }
}
