package io.onefold.core.internal.schedule;

import io.onefold.core.internal.schedule.Resource.Fault;
import io.onefold.core.spi.FingerprintDevice.Answer;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sees work through on the resource that was chosen for it: times it, checks it, and hands back what has to be done again. */
final class Runner {
    private static final Logger LOG = LoggerFactory.getLogger(Runner.class);
    private static final long MIN_TIMEOUT_NANOS = Duration.ofSeconds(1).toNanos();
    private static final long PROBE_TIMEOUT_NANOS = Duration.ofSeconds(10).toNanos();
    private static final int TIMEOUT_FACTOR = 10;

    /** The scheduler, as a runner needs it. */
    interface Owner {
        /** Runs a change under the scheduler's lock, and then places what waits. */
        void update(Runnable change);

        void done(Job job, Answer answer);

        void failed(Job job, Throwable cause);

        void redo(Job job);

        /** Takes back a job that a device had no room for. */
        void putBack(Job job);
    }

    private final Scheduler.Parts parts;
    private final LocalCpu cpu;
    private final Owner owner;
    private final Probe probe;
    private final Time time;

    Runner(Scheduler.Parts parts, LocalCpu cpu, Owner owner) {
        this.parts = parts;
        this.cpu = cpu;
        this.owner = owner;
        time = parts.time();
        probe = new Probe(parts.digester(), parts.random());
    }

    void runOnCpu(Job job, Reason reason) {
        cpu.start(job);
        parts.ledger().onCpu(reason).add(job.bytes);
        hash(
                job.home,
                job.prefix,
                job.chunks,
                answer -> {
                    cpu.finish(job);
                    owner.done(job, answer);
                },
                failure -> {
                    cpu.finish(job);
                    owner.failed(job, failure);
                });
    }

    void probe(Resource resource) {
        send(resource, probe.newBatch(), Reason.PROBE);
    }

    void send(Resource resource, Batch batch, Reason reason) {
        resource.batches.add(batch);
        long sentNanos = time.nanos();
        long timeout = batch.jobs.isEmpty()
                ? PROBE_TIMEOUT_NANOS
                : Math.max(MIN_TIMEOUT_NANOS, (long) (TIMEOUT_FACTOR * resource.finishNanos(batch.bytes)));
        // Weakly, or every batch would be kept on the heap until its timer.
        WeakReference<Batch> watched = new WeakReference<>(batch);
        time.after(
                timeout,
                () -> ifStillThere(
                        resource, watched.get(), () -> setAside(resource, Fault.HUNG, "it did not answer in time")));
        time.after(0, () -> {
            CompletableFuture<?> unused = ask(resource, batch).whenComplete((answer, failure) -> {
                long stayNanos = time.nanos() - sentNanos;
                ifStillThere(resource, batch, () -> {
                    if (answer == null) {
                        fail(resource, batch, failure);
                    } else {
                        resource.measure(batch, answer.serviceTime().toNanos(), stayNanos, time.nanos());
                        check(resource, batch, answer, reason);
                    }
                });
            });
        });
    }

    /** A device that throws is one whose result fails. */
    private static CompletableFuture<Answer> ask(Resource resource, Batch batch) {
        return CompletableFuture.completedFuture(batch).thenCompose(sent -> {
            CompletableFuture<Answer> result = resource.device.fingerprint(sent.prefix, sent.chunks);
            CompletableFuture<?> unused = sent.abandoned.thenRun(() -> result.cancel(false));
            return result;
        });
    }

    /** Has all of a device's work done again. Whatever it answers later is ignored, so the buffers may be reused under it. */
    void recall(Resource resource) {
        for (Batch batch : resource.batches) {
            batch.jobs.forEach(owner::redo);
            time.after(0, () -> batch.abandoned.complete(batch));
        }
        resource.batches.clear();
    }

    private void ifStillThere(Resource resource, @Nullable Batch batch, Runnable change) {
        owner.update(() -> {
            if (resource.batches.contains(batch)) {
                change.run();
            }
        });
    }

    private void fail(Resource resource, Batch batch, @Nullable Throwable failure) {
        Throwable cause = failure instanceof CompletionException wrapper ? wrapper.getCause() : failure;
        if (cause instanceof RejectedExecutionException) {
            resource.batches.remove(batch);
            resource.refused(time.nanos());
            batch.jobs.reversed().forEach(owner::putBack);
        } else {
            setAside(resource, Fault.FAILED, String.valueOf(cause));
        }
    }

    private void check(Resource resource, Batch batch, Answer answer, Reason reason) {
        if (batch.jobs.isEmpty()) {
            conclude(resource, batch, answer, reason, probe.isAnsweredBy(answer.digests()));
            return;
        }
        List<Integer> places = batch.sample(parts.random());
        List<ByteBuffer> sample = batch.chunksAt(places);
        parts.ledger().onCpu(Reason.SAMPLE).add(Job.sizeOf(sample));
        Consumer<Answer> compare = expected -> {
            if (resource.batches.contains(batch)) {
                conclude(resource, batch, answer, reason, batch.agrees(answer.digests(), places, expected.digests()));
            }
        };
        hash(batch.jobs.getFirst().home, batch.prefix, sample, compare, failure -> {
            // That is not the device's fault, but its answer cannot be used unchecked.
            if (resource.batches.remove(batch)) {
                batch.jobs.forEach(job -> owner.failed(job, failure));
            }
        });
    }

    private void conclude(Resource resource, Batch batch, Answer answer, Reason reason, boolean isRight) {
        if (!isRight) {
            setAside(
                    resource,
                    Fault.WRONG,
                    "it gave a wrong fingerprint; run `onefold verify`, since only samples are checked");
            return;
        }
        resource.batches.remove(batch);
        resource.succeeded(batch);
        parts.ledger().bytes(resource.device.name(), reason).add(batch.bytes);
        List<Answer> answers = batch.split(answer);
        for (int i = 0; i < answers.size(); i++) {
            owner.done(batch.jobs.get(i), answers.get(i));
        }
    }

    private void setAside(Resource resource, Fault fault, String why) {
        Duration pause = resource.setAside(fault, time.nanos());
        parts.ledger().faults(resource.device.name(), fault).increment();
        LOG.warn(
                "Setting {} aside for {} s, and doing its work elsewhere: {}",
                resource.device.name(),
                pause.toSeconds(),
                why);
        recall(resource);
    }

    /** Hashes on a job's own thread, and then goes on under the lock. */
    private void hash(
            Job.Home home,
            byte[] prefix,
            List<ByteBuffer> chunks,
            Consumer<Answer> then,
            Consumer<Throwable> otherwise) {
        long bytes = Job.sizeOf(chunks);
        home.run(bytes, () -> {
            long startNanos = time.nanos();
            Answer answer;
            try {
                answer = new Answer(
                        parts.digester().digest(prefix, chunks), Duration.ofNanos(time.nanos() - startNanos));
            } catch (RuntimeException | Error failure) {
                owner.update(() -> otherwise.accept(failure));
                return;
            }
            owner.update(() -> {
                cpu.measure(bytes, answer.serviceTime().toNanos());
                then.accept(answer);
            });
        });
    }
}
