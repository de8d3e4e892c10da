package io.onefold.tiering.internal.format;

import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;
import io.onefold.tiering.internal.cloud.Throttle;
import java.io.IOException;
import java.util.List;

/** A page of unprocessed file recipes (UFRs): its distinct blocks by address, in the order of their first use. */
public record UnprocessedPage(Outline outline, List<Offer> blocks) {
    public void write(Vault vault, String name, Throttle throttle) throws IOException {
        ByteSink sink = new ByteSink();
        outline.writeTo(sink);
        vault.put(name, Offer.CODING.writeAll(blocks, sink), throttle);
    }

    public static UnprocessedPage read(Vault vault, String name) throws IOException {
        ByteSource source = vault.get(name);
        return new UnprocessedPage(Outline.readFrom(source), Offer.CODING.readAll(source));
    }
}
