package io.onefold.server.internal.console;

import io.onefold.server.internal.node.History;
import io.onefold.server.internal.storage.Usage;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** The store's size over time, up to now, and where that leads. */
public record Growth(List<History.Sample> samples, Forecast forecast) {
    public static Growth of(ConsoleSetup node) throws IOException {
        Usage usage = node.storage().usage();
        Instant now = Instant.now();
        List<History.Sample> samples = new ArrayList<>(node.history().until(now));
        if (usage.countsEveryFolder()) {
            samples.add(new History.Sample(now, usage.givenBytes(), usage.storedBytes()));
        }
        long roomBytes = usage.protection().nodes() == 0
                ? Room.of(node.folders())
                : Room.of(node.storage().cluster().status());
        return new Growth(samples, Forecast.of(samples, roomBytes, now));
    }
}
