package io.onefold.server.internal.admin;

import io.onefold.server.internal.log.AuditEntry;
import io.onefold.server.internal.node.Secrets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What the audit log is told of one request to the admin port. */
final class Trail {

    final String requestId = Secrets.randomHex(8);
    private final Map<Map<String, String>, String> results = new LinkedHashMap<>();
    private String result = AuditEntry.OK;

    /** For a request that names what it acts on in its body. A later call for the same target replaces its result. */
    void add(Map<String, String> target, String itemResult) {
        results.put(target, itemResult);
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
        for (Map<String, String> item : results.isEmpty() ? Set.of(Map.<String, String>of()) : results.keySet()) {
            Map<String, String> target = new HashMap<>(item);
            route.parameters.forEach(name -> target.put(name, call.parameter(name)));
            entries.add(new AuditEntry(
                    Instant.now(),
                    requestId,
                    "admin",
                    call.user(),
                    call.remoteAddress().getHostAddress(),
                    route.method + " " + route.path,
                    target,
                    result.equals(AuditEntry.OK) ? results.getOrDefault(item, result) : result));
        }
        return entries;
    }
}
