package io.onefold.objects.internal.table;

import io.onefold.core.Address;
import io.onefold.core.Block;
import io.onefold.core.Session;
import io.onefold.objects.internal.codec.Decoder;
import io.onefold.objects.internal.codec.Encoder;
import io.onefold.objects.internal.codec.Format;
import io.onefold.objects.internal.session.Sessions;
import io.onefold.objects.internal.sorted.Changes;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An immutable chain of batches, one a block, with their sum in memory: the dissertation's Object Metadata Log (OML).
 *
 * <p>A block links to the one before it. Every 64th links to all the 64 before it instead, so that a replay finds the
 * chain in long strides and reads it in batches.
 *
 * @param recent the blocks since the last such stride, that one included, oldest first
 */
public record MetadataLog(Changes changes, List<Address> recent, int blocks) {
    static final MetadataLog EMPTY = new MetadataLog(Changes.NONE, List.of(), 0);

    private static final int STRIDE = 64;
    /** Makes a log of tiny batches fill sooner, since a replay's time goes by blocks. */
    private static final int WEIGHT_BYTES_PER_BLOCK = 512;

    /** Reads the log that ends with the block {@code head}. */
    static MetadataLog replay(Session session, @Nullable Address head) throws IOException {
        ArrayDeque<List<Address>> strides = new ArrayDeque<>();
        for (Address next = head; next != null; ) {
            if (strides.isEmpty()) {
                strides.push(List.of(next));
            }
            List<Address> links = open(session.read(List.of(next)).getFirst()).references();
            if (links.isEmpty()) {
                break;
            }
            strides.push(links);
            next = links.getFirst();
        }
        MetadataLog log = EMPTY;
        for (List<Address> addresses : strides) {
            List<Block> blocks = session.read(addresses);
            for (int i = 0; i < blocks.size(); i++) {
                Decoder in = open(blocks.get(i));
                in.references();
                log = log.endingWith(addresses.get(i), log.changes.thenRead(in));
            }
        }
        return log;
    }

    /** The root must hold this log, and open sessions must pin what the batch refers to. */
    MetadataLog append(Session session, Changes batch) throws IOException {
        List<Address> links = isEmpty() || recent.size() == STRIDE ? recent : List.of(recent.getLast());
        Encoder out = Encoder.of(Format.LOG).references(links);
        batch.write(out);
        return endingWith(Sessions.writeOverKept(session, out.toBlock()), changes.then(batch));
    }

    boolean isEmpty() {
        return blocks == 0;
    }

    @Nullable
    Address head() {
        return isEmpty() ? null : recent.getLast();
    }

    long weightBytes() {
        return changes.weightBytes() + (long) blocks * WEIGHT_BYTES_PER_BLOCK;
    }

    private MetadataLog endingWith(Address block, Changes sum) {
        List<Address> addresses = new ArrayList<>(recent.size() == STRIDE ? List.of() : recent);
        addresses.add(block);
        return new MetadataLog(sum, addresses, blocks + 1);
    }

    private static Decoder open(Block block) throws IOException {
        return new Decoder(block).expect(Format.LOG);
    }
}
