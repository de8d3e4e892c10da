package io.onefold.core.internal.schedule;

import static io.onefold.core.internal.schedule.SimulatedNode.MIB;
import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.core.internal.schedule.SimulatedDevice.Mood;
import io.onefold.core.spi.FingerprintDevice.Kind;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The real scheduler in simulated time, on four cores that hash 1 GB/s each. */
class SchedulerTest {
    private static final long MILLISECOND = 1_000_000;

    private final Events events = new Events();
    private final SimulatedNode node = new SimulatedNode(events, 4, 4, 1);

    private SimulatedDevice add(String name, Kind kind, int streams, double rate, long leastNanos) {
        SimulatedDevice device =
                new SimulatedDevice(events, name, kind, new Servers(events, streams, rate, leastNanos));
        node.scheduler.add(device);
        events.pass(Duration.ofMillis(200));
        return device;
    }

    private SimulatedDevice addGpu() {
        return add("gpu", Kind.LOCAL_GPU, 4, 40, 3 * MILLISECOND);
    }

    private long mibOn(String resource, Reason reason) {
        return node.ledger.bytes(resource, reason).sum() / MIB;
    }

    @Test
    void manyStreamsShareBatchesOnTheGpuAndOnlyASampleRunsOnTheCpu() {
        SimulatedDevice gpu = addGpu();
        node.finishWriting(20_000, MIB, 32);
        assertThat(mibOn("gpu", Reason.PREFERRED)).isGreaterThan(19_000);
        assertThat(mibOn("cpu", Reason.SAMPLE)).isBetween(mibOn("gpu", Reason.PREFERRED) / 64, 600L);
        assertThat(gpu.batchSizes.size()).isLessThan(20_000 / 4);
    }

    @Test
    void aLoneSmallWriteDoesNotWaitEvenBehindABatchThatIsFilling() {
        addGpu();
        node.scheduler.submit(node.newJob(MIB));
        assertThat(node.finishWriting(1, 4096, 1)).isEqualTo(4096);
        assertThat(node.ledger.onCpu(Reason.SOONER).sum()).isEqualTo(4096);
    }

    @Test
    void aBatchThatDoesNotFillLeavesAtItsDeadline() {
        addGpu();
        assertThat(node.finishWriting(1, MIB, 1)).isBetween(3 * MILLISECOND, 6 * MILLISECOND);
        assertThat(mibOn("gpu", Reason.PREFERRED)).isEqualTo(1);
    }

    @ParameterizedTest
    @CsvSource({"1, 40, 3", "4, 40, 8", "64, 0.1, 0", "64, 40, 100"})
    void noDeviceMakesWritingMuchSlowerThanTheCpuAlone(int writers, double rate, long leastMillis) {
        long alone = node.finishWriting(40_000L * Math.min(writers, 4), MIB, writers);
        add("gpu", Kind.LOCAL_GPU, 2, rate, leastMillis * MILLISECOND);
        assertThat((double) node.finishWriting(40_000L * Math.min(writers, 4), MIB, writers) / (double) alone)
                .isLessThan(1.05);
    }

    @Test
    void theLocalGpuComesFirstThenOtherGpusAndOtherCpusLast() {
        add("neighbour", Kind.REMOTE_CPU, 4, 4, 0);
        add("far", Kind.REMOTE_GPU, 1, 2, MILLISECOND);
        add("near", Kind.LOCAL_GPU, 1, 2, MILLISECOND);
        node.finishWriting(20, MIB, 1);
        assertThat(List.of(mibOn("near", Reason.PREFERRED), mibOn("far", Reason.PREFERRED)))
                .containsExactly(20L, 0L);
        node.finishWriting(200, MIB, 16);
        assertThat(mibOn("far", Reason.PREFERRED)).isPositive();
        assertThat(mibOn("neighbour", Reason.OVERFLOW)).isZero();
        node.finishWriting(2000, MIB, 128);
        assertThat(mibOn("neighbour", Reason.OVERFLOW)).isPositive();
    }

    @Test
    void aSlowLocalGpuYieldsToAFastOneElsewhere() {
        add("near", Kind.LOCAL_GPU, 1, 40, 50 * MILLISECOND);
        add("far", Kind.REMOTE_GPU, 1, 40, MILLISECOND);
        node.finishWriting(20, MIB, 1);
        assertThat(mibOn("far", Reason.PREFERRED)).isEqualTo(20);
    }

    @Test
    void tiesAreBrokenAtRandom() {
        add("one", Kind.REMOTE_GPU, 1, 40, MILLISECOND);
        add("two", Kind.REMOTE_GPU, 1, 40, MILLISECOND);
        node.finishWriting(60, MIB, 1);
        assertThat(List.of(mibOn("one", Reason.PREFERRED), mibOn("two", Reason.PREFERRED)))
                .allMatch(mib -> mib >= 15);
    }

    @ParameterizedTest
    @CsvSource({"0, 0", "0.125, 2", "0.25, 4", "0.5, 8"})
    void admissionFollowsTheFreeShare(double free, int admitted) {
        SimulatedDevice gpu = addGpu();
        gpu.freeShare = free;
        gpu.mostUnanswered = 0;
        node.finishWriting(1000, MIB, 200);
        assertThat(gpu.mostUnanswered).isEqualTo(admitted);
    }

    @ParameterizedTest
    @CsvSource({
        "FAILS, FAILED",
        "THROWS, FAILED",
        "HANGS, HUNG",
        "LIES, WRONG",
        "LIES_BUT_NOT_TO_PROBES, WRONG",
        "ANSWERS_SHORT, WRONG"
    })
    void aFaultyDeviceIsSetAsideAndTakenBackOnceItPassesAProbe(Mood mood, Resource.Fault fault) {
        SimulatedDevice gpu = addGpu();
        node.write(3000, MIB, 32);
        events.pass(Duration.ofMillis(50));
        gpu.mood = mood;
        long before = mibOn("gpu", Reason.PREFERRED);
        events.runUntil(() -> node.unfinishedJobs == 0);
        assertThat(node.ledger.faults("gpu", fault).sum()).isEqualTo(1);
        assertThat(gpu.hung).allMatch(CompletableFuture::isCancelled);
        assertThat(mibOn("cpu", Reason.REDONE)).isPositive();
        assertThat(mibOn("gpu", Reason.PREFERRED)).isLessThanOrEqualTo(before + 32);

        gpu.mood = Mood.WELL;
        events.pass(Duration.ofMinutes(11));
        node.finishWriting(30_000, MIB, 32);
        assertThat(mibOn("gpu", Reason.PREFERRED)).isGreaterThan(before + 10_000);
    }

    @Test
    void aDeviceThatRefusesOrLeavesLosesNoWorkAndNoStanding() {
        SimulatedDevice gpu = addGpu();
        gpu.mood = Mood.REFUSES;
        node.finishWriting(200, MIB, 32);
        assertThat(mibOn("gpu", Reason.PREFERRED)).isZero();
        gpu.mood = Mood.WELL;
        events.pass(Duration.ofSeconds(1));
        node.finishWriting(20, MIB, 1);
        gpu.mood = Mood.HANGS;
        node.write(200, MIB, 32);
        events.pass(Duration.ofMillis(20));
        node.scheduler.remove(gpu);
        assertThat(node.finishWriting(0, MIB, 0)).isLessThan(100 * MILLISECOND);
        assertThat(mibOn("cpu", Reason.REDONE)).isPositive();
        assertThat(Resource.Fault.values())
                .allMatch(fault -> node.ledger.faults("gpu", fault).sum() == 0);
    }

    @Test
    void aNeighboursWorkIsNeverForwardedAndItsExcessIsSentBack() {
        SimulatedDevice far = add("far", Kind.REMOTE_GPU, 4, 40, 0);
        far.batchSizes.clear();
        List<Job> jobs = Stream.generate(() -> node.newJob(MIB)).limit(200).toList();
        jobs.forEach(node.scheduler::serve);
        events.runUntil(() -> jobs.stream().allMatch(job -> job.result().isDone()));
        assertThat(mibOn("cpu", Reason.NEIGHBOUR)).isEqualTo(4 + Scheduler.OVERFLOW_BYTES / MIB);
        assertThat(jobs.getLast().result().exceptionNow()).isInstanceOf(RejectedExecutionException.class);
        assertThat(far.batchSizes).isEmpty();
    }

    @Test
    void aNeighboursLargeBatchIsSpreadOverTheCores() {
        Job job = node.newJob(8 * MIB);
        node.scheduler.serve(job);
        events.runUntil(job.result()::isDone);
        assertThat(events.nanos()).isEqualTo(2L * MIB);
        assertThat(job.result().join().digests()).isEqualTo(events.digest(job.prefix, job.chunks));
    }

    @Test
    void localWorkGoesBeforeANeighbours() {
        List<Job> jobs = Stream.generate(() -> node.newJob(MIB)).limit(100).toList();
        jobs.forEach(node.scheduler::serve);
        assertThat(node.scheduler.freeShare()).isEqualTo(1);
        node.write(40, MIB, 40);
        assertThat(node.scheduler.freeShare()).isZero();
        events.runUntil(() -> node.unfinishedJobs == 0);
        assertThat(jobs).filteredOn(job -> job.result().isDone()).hasSize(4);
    }
}
