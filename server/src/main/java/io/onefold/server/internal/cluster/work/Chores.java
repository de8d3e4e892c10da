package io.onefold.server.internal.cluster.work;

import io.onefold.core.StoreUnavailableException;
import io.onefold.core.internal.work.Task;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Work that a node repeats until it stops. A chore that fails is simply due again. */
public final class Chores {
    private static final Logger LOG = LoggerFactory.getLogger(Chores.class);

    private final Clockwork clock;
    private final CompletableFuture<Boolean> stopping = new CompletableFuture<>();
    private final List<CompletableFuture<Boolean>> running = new CopyOnWriteArrayList<>();

    /** One turn. */
    public interface Chore {
        void run() throws IOException;
    }

    public Chores(Clockwork clock) {
        this.clock = clock;
    }

    public void repeat(String name, Duration pause, Chore chore) {
        repeat(name, pause, CompletableFuture::new, chore);
    }

    /** The pause ends early when the event comes that was next before the turn. */
    public void repeat(String name, Duration pause, Supplier<CompletableFuture<Boolean>> nextEvent, Chore chore) {
        running.add(clock.submit(name, () -> {
            String reported = "";
            while (!isStopping()) {
                CompletableFuture<Boolean> event = nextEvent.get();
                reported = takeTurn(name, chore, reported);
                CompletableFuture<Object> either = CompletableFuture.anyOf(stopping, event);
                clock.await(either, pause);
                either.complete(true);
            }
            return true;
        }));
    }

    private String takeTurn(String name, Chore chore, String reported) {
        try {
            chore.run();
            return "";
        } catch (StoreUnavailableException passing) {
            LOG.debug("{} waits: {}", name, passing.getMessage());
            return reported;
        } catch (IOException | RuntimeException e) {
            String failure = e.toString();
            if (!isStopping() && !failure.equals(reported)) {
                LOG.warn("{} failed, and will be tried again", name, e);
            }
            return failure;
        }
    }

    public boolean isStopping() {
        return stopping.isDone();
    }

    /** Long work calls this between its steps. */
    public void requireRunning() throws StoreUnavailableException {
        if (isStopping()) {
            throw new StoreUnavailableException("this node is stopping");
        }
    }

    /** Starts no more turns, and has long work end. */
    public void beginToStop() {
        stopping.complete(true);
    }

    /** Waits for the turns under way. */
    public void stop() throws IOException {
        beginToStop();
        for (CompletableFuture<Boolean> chore : running) {
            Task.await(chore);
        }
    }
}
