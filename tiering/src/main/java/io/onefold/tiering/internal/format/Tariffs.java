package io.onefold.tiering.internal.format;

import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;
import io.onefold.tiering.internal.cost.ClassPolicy;
import io.onefold.tiering.internal.cost.Classes;
import io.onefold.tiering.internal.cost.Experience;
import io.onefold.tiering.internal.cost.Prices;
import java.io.IOException;

/** The prices and classes by which every job on a tier chooses, and what its collections have seen. */
public record Tariffs(Prices prices, Classes classes, Experience experience) {
    public Tariffs with(Experience next) {
        return new Tariffs(prices, classes, next);
    }

    public ClassPolicy on(int today) {
        return new ClassPolicy(prices, classes, today, experience);
    }

    void writeTo(ByteSink sink) throws IOException {
        experience.writeTo(sink.text(prices.toJson()).text(classes.name()));
    }

    static Tariffs readFrom(ByteSource source) throws IOException {
        return new Tariffs(Prices.parse(source.text()), Classes.valueOf(source.text()), Experience.readFrom(source));
    }
}
