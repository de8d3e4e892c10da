package io.onefold.server.internal.console;

import io.onefold.core.Maintenance;
import io.onefold.objects.ObjectStoreException;
import io.onefold.objects.ObjectStoreException.Reason;
import io.onefold.server.internal.storage.Caretaker;
import io.onefold.server.internal.storage.EmbeddedStorage;
import io.onefold.server.internal.storage.JobBoard;
import io.onefold.server.internal.storage.JobKind;
import io.onefold.server.internal.storage.JobOutcome;
import io.onefold.server.internal.storage.StorageUnavailableException;
import io.onefold.server.internal.text.Failures;
import io.onefold.server.internal.text.Text;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Shows the jobs, and starts them for a caller who does not wait. */
public final class JobDesk implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(JobDesk.class);

    /**
     * One kind of job on this node.
     *
     * @param intervalSeconds the pause between its background runs, or null if it has none
     * @param started null, like {@code progress}, unless it is running
     * @param last null unless it has run since the server started
     */
    public record Job(
            String job,
            @Nullable Long intervalSeconds,
            @Nullable Instant started,
            Maintenance.@Nullable Progress progress,
            @Nullable JobOutcome last) {}

    private final ConsoleSetup node;
    private final Set<JobKind> startedHere = ConcurrentHashMap.newKeySet();
    private final ExecutorService threads = Executors.newThreadPerTaskExecutor(
            Thread.ofPlatform().name("onefold-job-", 0).daemon().factory());

    public JobDesk(ConsoleSetup node) {
        this.node = node;
    }

    public List<Job> jobs() {
        return Arrays.stream(JobKind.values()).map(this::describe).toList();
    }

    private Job describe(JobKind kind) {
        JobBoard.State state = node.storage().caretaker().jobs().state(kind);
        Duration interval = node.intervals().getOrDefault(kind, Duration.ZERO);
        return new Job(
                kind.label(),
                interval.isZero() ? null : interval.toSeconds(),
                state.started(),
                state.progress(),
                state.last());
    }

    /** Only a collection and a scrub can be {@code throttled}. */
    public void start(JobKind kind, boolean throttled) throws IOException {
        if (kind == JobKind.TIERING && !node.storage().tier().link().exists()) {
            throw new ObjectStoreException(
                    Reason.INVALID_REQUEST, "this store has no cloud tier; 'onefold serve --cloud' gives it one");
        }
        if (describe(kind).started != null || !startedHere.add(kind)) {
            throw new ObjectStoreException(Reason.INVALID_REQUEST, "that job is running already");
        }
        threads.execute(() -> {
            try {
                run(kind, throttled);
            } catch (StorageUnavailableException e) {
                LOG.debug("The {} has stopped", kind.label(), e);
            } catch (IOException | RuntimeException | OutOfMemoryError e) {
                LOG.warn("The {} failed: {}", kind.label(), Text.printable(Failures.describe(e)));
            } finally {
                startedHere.remove(kind);
            }
        });
    }

    private void run(JobKind kind, boolean throttled) throws IOException {
        EmbeddedStorage storage = node.storage();
        double share = throttled ? Caretaker.BACKGROUND_SHARE : 1;
        switch (kind) {
            case COLLECTION -> storage.caretaker().collect(share);
            case SCRUB -> storage.caretaker().scrub(share);
            case REPAIR -> storage.repair();
            case VERIFY -> storage.verify();
            case TIERING -> storage.tier().move();
        }
    }

    /** Waits for the jobs, so {@linkplain Caretaker#stop stop} the caretaker first. */
    @Override
    public void close() {
        threads.close();
    }
}
