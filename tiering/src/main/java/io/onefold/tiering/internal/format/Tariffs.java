package io.onefold.tiering.internal.format;

import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;
import io.onefold.tiering.internal.cost.ClassPolicy;
import io.onefold.tiering.internal.cost.Classes;
import io.onefold.tiering.internal.cost.Prices;
import io.onefold.tiering.internal.cost.RewritePolicy;
import java.io.IOException;

/** The prices and classes by which every job on a tier chooses, and whether its last collection was one that compacts. */
public record Tariffs(Prices prices, Classes classes, boolean compacted) {
    public Tariffs after(RewritePolicy collection) {
        return new Tariffs(prices, classes, collection.compacts());
    }

    public ClassPolicy on(int today) {
        return new ClassPolicy(prices, classes, today, compacted);
    }

    void writeTo(ByteSink sink) throws IOException {
        sink.text(prices.toJson()).text(classes.name()).u8(compacted ? 1 : 0);
    }

    static Tariffs readFrom(ByteSource source) throws IOException {
        return new Tariffs(Prices.parse(source.text()), Classes.valueOf(source.text()), source.u8() == 1);
    }
}
