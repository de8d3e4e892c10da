package io.onefold.tiering.internal.format;

import io.onefold.core.Address;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A container that a site is to upload: part of the paper's blocks-to-upload list. */
public record Order(long container, List<Item> blocks) {
    public static final Coding<Order> CODING = new Coding<>(
            (order, sink) -> Item.CODING.writeAll(order.blocks, sink.varint(order.container)),
            source -> new Order(source.varint(), Item.CODING.readAll(source)));

    /** A block, and the only one that it may be a delta against. */
    public record Item(Address address, @Nullable Address base) {
        static final Coding<Item> CODING = new Coding<>(
                (item, sink) -> Coding.writeOptional(item.base, sink.address(item.address)),
                source -> new Item(source.address(), Coding.readOptional(source)));
    }
}
