package io.onefold.server.internal.admin;

import io.onefold.server.internal.log.AuditEntry;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;

/** What the audit log is told of one request to the admin port. */
final class Trail {
    private record Item(Map<String, String> target, String result) {}

    final String requestId = HexFormat.of()
            .withUpperCase()
            .toHexDigits(ThreadLocalRandom.current().nextLong());
    private final List<Item> items = new ArrayList<>();
    private String result = AuditEntry.OK;

    /** For a request that names what it acts on in its body. */
    void add(Map<String, String> target, String itemResult) {
        items.add(new Item(target, itemResult));
    }

    void fail(Problem problem) {
        result = problem.code();
    }

    /** None for a read, or for a stranger's request. */
    List<AuditEntry> entriesOf(Call call) {
        Route route = call.route().orElse(null);
        if (route == null || route.method.equals("GET") || call.user().isEmpty()) {
            return List.of();
        }
        List<AuditEntry> entries = new ArrayList<>();
        for (Item item : items.isEmpty() ? List.of(new Item(Map.of(), result)) : items) {
            Map<String, String> target = new HashMap<>(item.target);
            route.parameters.forEach(name -> target.put(name, call.parameter(name)));
            entries.add(new AuditEntry(
                    Instant.now(),
                    requestId,
                    "admin",
                    call.user(),
                    call.remoteAddress().getHostAddress(),
                    route.method + " " + route.path,
                    target,
                    result.equals(AuditEntry.OK) ? item.result : result));
        }
        return entries;
    }
}
