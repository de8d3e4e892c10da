package io.onefold.objects.internal.range;

import io.onefold.objects.internal.codec.Decoder;
import io.onefold.objects.internal.codec.Encoder;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/**
 * Names one attempt at a write. The log keeps it beside the changes, so a writer that got no answer can find out what happened.
 *
 * @param writer a hash of the name of the node's run
 */
record Receipt(long writer, long write, int attempt) {
    static long writerOf(String node) {
        return UUID.nameUUIDFromBytes(node.getBytes(StandardCharsets.UTF_8)).getLeastSignificantBits();
    }

    static Receipt read(Decoder in) throws IOException {
        return new Receipt(in.number(), in.number(), in.numberUpTo(Integer.MAX_VALUE));
    }

    static List<Receipt> readAll(Decoder in) throws IOException {
        List<Receipt> receipts = new ArrayList<>();
        for (int left = in.count(); left > 0; left--) {
            receipts.add(read(in));
        }
        return List.copyOf(receipts);
    }

    static void writeAll(Encoder out, List<Receipt> receipts) {
        out.number(receipts.size());
        receipts.forEach(receipt -> receipt.write(out));
    }

    void write(Encoder out) {
        out.number(writer).number(write).number(attempt);
    }

    boolean isOfSameWrite(Receipt other) {
        return writer == other.writer && write == other.write;
    }
}
