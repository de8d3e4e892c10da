package io.onefold.core.internal.schedule;

import io.onefold.core.Address;
import io.onefold.core.spi.FingerprintDevice.Answer;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.random.RandomGenerator;

/** The jobs that a device gets at once: CROCUS's virtual object. A batch with no job is a probe, whose digests are known. */
final class Batch {
    /** About one chunk in this many, and at least one, is hashed again on the local CPU. */
    private static final int SAMPLE_SPACING = 64;

    final List<Job> jobs;
    final byte[] prefix;
    final List<ByteBuffer> chunks;
    final long bytes;

    /** Completes when nobody waits for the answer any more. */
    final CompletableFuture<Batch> abandoned = new CompletableFuture<>();

    boolean isAnswered;

    Batch(List<Job> jobs) {
        this(
                jobs,
                jobs.getFirst().prefix,
                jobs.stream().flatMap(job -> job.chunks.stream()).toList());
    }

    Batch(List<Job> jobs, byte[] prefix, List<ByteBuffer> chunks) {
        this.jobs = jobs;
        this.prefix = prefix;
        this.chunks = chunks;
        this.bytes = Job.sizeOf(chunks);
    }

    /** One at random from each stretch of chunks, so that no run of wrong digests longer than two stretches is missed. */
    List<Integer> sample(RandomGenerator random) {
        List<Integer> places = new ArrayList<>();
        long count = Math.max(1, Math.round((double) chunks.size() / SAMPLE_SPACING));
        for (long i = 0; i < count && !chunks.isEmpty(); i++) {
            places.add((int) random.nextLong(i * chunks.size() / count, (i + 1) * chunks.size() / count));
        }
        return places;
    }

    /** Each job's digests, with its share of the service time. */
    List<Answer> split(Answer whole) {
        List<Answer> answers = new ArrayList<>();
        int start = 0;
        for (Job job : jobs) {
            int end = start + job.chunks.size() * Address.BYTES;
            double nanos = (double) whole.serviceTime().toNanos() * (double) job.bytes / (double) Math.max(1, bytes);
            answers.add(new Answer(Arrays.copyOfRange(whole.digests(), start, end), Duration.ofNanos((long) nanos)));
            start = end;
        }
        return answers;
    }

    List<ByteBuffer> chunksAt(List<Integer> places) {
        return places.stream().map(chunks::get).toList();
    }

    boolean agrees(byte[] digests, List<Integer> places, byte[] expected) {
        boolean same = digests.length == chunks.size() * Address.BYTES;
        for (int i = 0; same && i < places.size(); i++) {
            int at = places.get(i) * Address.BYTES;
            same = Arrays.equals(digests, at, at + Address.BYTES, expected, i * Address.BYTES, (i + 1) * Address.BYTES);
        }
        return same;
    }
}
