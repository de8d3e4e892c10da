package io.onefold.server.internal.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.onefold.core.OnefoldException;
import io.onefold.server.internal.text.Failures;
import io.onefold.server.internal.text.Json;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Appends JSON lines to a file. It opens the file for each write, so that it can be rotated by renaming, and a server and commands
 * can share it.
 */
public final class AuditLog {
    public static final AuditLog NONE = new AuditLog(null);

    private final @Nullable Path file;
    private final AtomicLong missed = new AtomicLong();

    private AuditLog(@Nullable Path file) {
        this.file = file;
    }

    /** Throws unless the file can be written. */
    public static AuditLog in(Path file) throws IOException {
        try {
            append(file, "");
        } catch (IOException e) {
            throw new OnefoldException("the audit log cannot be written: " + Failures.describe(e), e);
        }
        return new AuditLog(file);
    }

    public boolean isKept() {
        return file != null;
    }

    /** The change has happened, so a failure here is only reported. */
    public void record(List<AuditEntry> entries) {
        if (file == null) {
            return;
        }
        try {
            StringBuilder lines = new StringBuilder();
            for (AuditEntry entry : entries) {
                lines.append(Json.write(entry)).append('\n');
            }
            append(file, lines.toString());
            long gap = missed.getAndSet(0);
            if (gap > 0) {
                LoggerFactory.getLogger(AuditLog.class)
                        .warn("The audit log is being written again, and lacks {} lines", gap);
            }
        } catch (IOException e) {
            if (missed.getAndAdd(entries.size()) == 0) {
                LoggerFactory.getLogger(AuditLog.class)
                        .error("The audit log cannot be written: {}", Failures.describe(e));
            }
        }
    }

    private static void append(Path file, String lines) throws IOException {
        // Unlike a channel, this stream writes all in one call, and also for a thread that has been interrupted.
        if (Files.notExists(file)) {
            Files.newByteChannel(
                            file,
                            Set.of(StandardOpenOption.CREATE, StandardOpenOption.APPEND),
                            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")))
                    .close();
        }
        try (OutputStream out = new FileOutputStream(file.toFile(), true)) {
            out.write(lines.getBytes(UTF_8));
        }
    }
}
