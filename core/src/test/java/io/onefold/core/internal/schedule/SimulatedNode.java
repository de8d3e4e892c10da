package io.onefold.core.internal.schedule;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;

/** The real scheduler on a simulated CPU, with writers that check every digest. */
final class SimulatedNode {
    static final int MIB = 1 << 20;
    static final byte[] PREFIX = new byte[64];

    private static final int CHUNK_BYTES = 64 << 10;
    private static final byte[] DATA = new byte[2 * CHUNK_BYTES];

    final Ledger ledger = new Ledger();
    final Scheduler scheduler;
    final Servers cpu;
    long unfinishedJobs;
    private final Events events;
    private final SplittableRandom random;

    SimulatedNode(Events events, int cores, double bytesPerNano, long seed) {
        this.events = events;
        random = new SplittableRandom(seed);
        cpu = new Servers(events, cores, bytesPerNano, 0);
        scheduler = new Scheduler(new Scheduler.Parts(cores, events::digest, events, random.split(), ledger));
    }

    Job newJob(byte[] prefix, List<ByteBuffer> chunks) {
        return new Job(prefix, chunks, (bytes, work) -> cpu.run(bytes, nanos -> events.finishHashing(nanos, work)));
    }

    Job newJob(int bytes) {
        List<ByteBuffer> chunks = new ArrayList<>();
        for (int left = bytes; left > 0; left -= CHUNK_BYTES) {
            chunks.add(ByteBuffer.wrap(DATA, random.nextInt(CHUNK_BYTES), Math.min(left, CHUNK_BYTES)));
        }
        return newJob(PREFIX, chunks);
    }

    /** Starts writers, each of which submits its next job once its last is done. */
    void write(long jobs, int jobBytes, int writers) {
        unfinishedJobs += jobs;
        AtomicLong left = new AtomicLong(jobs);
        for (int i = 0; i < writers; i++) {
            writeNext(left, jobBytes);
        }
    }

    /** Writes, and returns the nanoseconds that it took. */
    long finishWriting(long jobs, int jobBytes, int writers) {
        long start = events.nanos();
        write(jobs, jobBytes, writers);
        events.runUntil(() -> unfinishedJobs == 0);
        return events.nanos() - start;
    }

    private void writeNext(AtomicLong left, int jobBytes) {
        if (left.getAndDecrement() > 0) {
            Job job = newJob(jobBytes);
            job.result()
                    .whenComplete((answer, failure) -> events.after(0, () -> {
                        if (!Arrays.equals(job.result().join().digests(), events.digest(PREFIX, job.chunks))) {
                            throw new AssertionError("a job got wrong digests");
                        }
                        unfinishedJobs--;
                        writeNext(left, jobBytes);
                    }))
                    .isDone();
            scheduler.submit(job);
        }
    }
}
