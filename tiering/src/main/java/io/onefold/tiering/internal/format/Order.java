package io.onefold.tiering.internal.format;

import io.onefold.core.Address;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A container that a site is to upload: part of the paper's blocks-to-upload list. */
public record Order(long container, List<Item> blocks) {
    /** A block, and the only one that it may be a delta against. */
    public record Item(Address address, @Nullable Address base) {}

    /** Writes one page's orders. */
    public static void write(Vault vault, String name, List<Order> orders) throws IOException {
        int blocks = orders.stream().mapToInt(order -> order.blocks.size()).sum();
        ByteSink addresses = new ByteSink(new byte[blocks * Address.BYTES]);
        ByteSink rest = new ByteSink().varint(orders.size());
        for (Order order : orders) {
            rest.varint(order.container).varint(order.blocks.size());
            for (Item item : order.blocks) {
                addresses.address(item.address);
                Coding.writeOptional(item.base, rest);
            }
        }
        vault.putQuickly(name, addresses.view(), rest);
    }

    public static List<Order> read(Vault vault, String name) throws IOException {
        Vault.Parts parts = vault.getParts(name);
        ByteSource addresses = new ByteSource(parts.addresses());
        Coding.Reader<Item> item = source -> new Item(addresses.address(), Coding.readOptional(source));
        Coding.Reader<Order> order = source -> new Order(source.varint(), item.readAll(source));
        return order.readAll(parts.rest());
    }
}
