package io.onefold.server.internal.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.onefold.core.OnefoldException;
import io.onefold.objects.Expired;
import io.onefold.server.internal.node.PrivateFiles;
import io.onefold.server.internal.text.Failures;
import io.onefold.server.internal.text.Json;
import java.io.Closeable;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Appends JSON lines to a file, which a server and commands can share. It can be rotated by renaming it. */
public final class AuditLog implements Closeable {
    public static final AuditLog NONE = new AuditLog(null, Duration.ZERO);

    private static final Duration ROTATION_DELAY = Duration.ofSeconds(1);

    private final @Nullable Path file;
    private final long rotationDelayNanos;
    private final ReentrantLock lock = new ReentrantLock();

    /** Unlike a channel, a stream writes all in one call, and also for a thread that has been interrupted. */
    private @Nullable FileOutputStream out;

    private long openedNanos;
    private long missed;

    private AuditLog(@Nullable Path file, Duration rotationDelay) {
        this.file = file;
        this.rotationDelayNanos = rotationDelay.toNanos();
    }

    /** Throws unless the file can be written. */
    public static AuditLog in(Path file) throws IOException {
        return in(file, ROTATION_DELAY);
    }

    /** Lines may go to a renamed file for as long as {@code rotationDelay}. */
    static AuditLog in(Path file, Duration rotationDelay) throws IOException {
        try {
            open(file).close();
        } catch (IOException e) {
            throw new OnefoldException("the audit log cannot be written: " + Failures.describe(e), e);
        }
        return new AuditLog(file, rotationDelay);
    }

    public boolean isKept() {
        return file != null;
    }

    /** Records what lifecycle rules have deleted. */
    public void recordExpiry(List<Expired> deletions) {
        if (isKept()) {
            record(deletions.stream().map(AuditEntry::of).toList());
        }
    }

    /** The change has happened, so a failure here is only reported. */
    public void record(List<AuditEntry> entries) {
        if (file == null || entries.isEmpty()) {
            return;
        }
        lock.lock();
        try {
            StringBuilder lines = new StringBuilder();
            for (AuditEntry entry : entries) {
                lines.append(Json.write(entry)).append('\n');
            }
            streamTo(file).write(lines.toString().getBytes(UTF_8));
            if (missed > 0) {
                LoggerFactory.getLogger(AuditLog.class)
                        .warn("The audit log is being written again, and lacks {} lines", missed);
                missed = 0;
            }
        } catch (IOException e) {
            if (missed == 0) {
                LoggerFactory.getLogger(AuditLog.class)
                        .error("The audit log cannot be written: {}", Failures.describe(e));
            }
            missed += entries.size();
        } finally {
            lock.unlock();
        }
    }

    private OutputStream streamTo(Path path) throws IOException {
        if (out == null || System.nanoTime() - openedNanos >= rotationDelayNanos) {
            close();
            out = open(path);
            openedNanos = System.nanoTime();
        }
        return out;
    }

    private static FileOutputStream open(Path file) throws IOException {
        if (Files.notExists(file)) {
            Files.newByteChannel(
                            file, Set.of(StandardOpenOption.CREATE, StandardOpenOption.APPEND), PrivateFiles.OWNER_ONLY)
                    .close();
        }
        return new FileOutputStream(file.toFile(), true);
    }

    @Override
    public void close() throws IOException {
        lock.lock();
        try (OutputStream open = out) {
            out = null;
        } finally {
            lock.unlock();
        }
    }
}
