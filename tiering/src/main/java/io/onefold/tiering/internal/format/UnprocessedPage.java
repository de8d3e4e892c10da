package io.onefold.tiering.internal.format;

import io.onefold.core.Address;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;
import io.onefold.tiering.internal.cloud.Sink;
import io.onefold.tiering.internal.cloud.Throttle;
import java.io.IOException;
import java.util.List;

/** A page of unprocessed file recipes (UFRs): its distinct blocks by address, in the order of their first use. */
public record UnprocessedPage(Outline outline, List<Offer> blocks) {
    public void write(Vault vault, String name, Throttle throttle) throws IOException {
        ByteSink addresses = new ByteSink(new byte[blocks.size() * Address.BYTES]);
        ByteSink rest = new ByteSink();
        outline.writeTo(rest);
        for (Offer offer : blocks) {
            addresses.address(offer.address());
            offer.writeBody(rest);
        }
        vault.put(name, addresses.view(), rest, throttle);
    }

    /** Hands over a page's blocks without holding them, and returns its outline. */
    public static Outline read(Vault vault, String name, Sink<Offer> blocks) throws IOException {
        Vault.Parts parts = vault.getParts(name);
        Outline outline = Outline.readFrom(parts.rest());
        for (ByteSource addresses = new ByteSource(parts.addresses()); addresses.remaining() > 0; ) {
            blocks.accept(Offer.readBody(addresses.address(), parts.rest()));
        }
        return outline;
    }
}
