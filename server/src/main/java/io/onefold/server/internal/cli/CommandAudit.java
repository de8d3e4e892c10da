package io.onefold.server.internal.cli;

import io.onefold.server.internal.log.AuditEntry;
import io.onefold.server.internal.log.AuditLog;
import io.onefold.server.internal.storage.IssuedKey;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ParseResult;

/** Records a command that may change a store, with the name of the machine's user. A server knows only that it had the token. */
final class CommandAudit {
    private static final Set<String> READING =
            Set.of("serve", "get", "ls", "stats", "verify", "user list", "user ls", "cluster status", "checkpoint ls");

    private CommandAudit() {}

    /** A command, which may add lines of its own. */
    interface Work {
        int run(AuditLog log) throws IOException;
    }

    static int run(ParseResult command, List<String> arguments, Work work) throws IOException {
        String file = command.<@Nullable String>matchedOptionValue("--audit-log", null);
        String name = command.commandSpec().qualifiedName();
        if (file == null || isReading(command)) {
            return work.run(AuditLog.NONE);
        }
        Map<String, String> target = Map.of(
                "arguments",
                String.join(" ", arguments),
                "pid",
                String.valueOf(ProcessHandle.current().pid()));
        try (AuditLog log = AuditLog.in(Arguments.path(file, "--audit-log"))) {
            // First, since a command that is killed halfway has changed things too.
            log.record(List.of(entry(name, target, "Started")));
            String result = "Failed";
            try {
                int exitCode = work.run(log);
                result = exitCode == Cli.SUCCESS ? AuditEntry.OK : result;
                return exitCode;
            } finally {
                log.record(List.of(entry(name, target, result)));
            }
        }
    }

    /** The one change that a command's arguments do not name. */
    static void recordNewKey(AuditLog log, IssuedKey key) {
        log.record(List.of(
                entry("onefold user", Map.of("name", key.name(), "accessKey", key.accessKey()), AuditEntry.OK)));
    }

    private static boolean isReading(ParseResult command) {
        String name = command.commandSpec().qualifiedName().substring("onefold ".length());
        String action = command.matchedPositionals().stream()
                .flatMap(positional -> positional.stringValues().stream())
                .findFirst()
                .orElse("");
        return READING.contains(name) || READING.contains(name + " " + action);
    }

    private static AuditEntry entry(String action, Map<String, String> target, String result) {
        return new AuditEntry(
                Instant.now(), "", "command", System.getProperty("user.name"), "", action, target, result);
    }
}
