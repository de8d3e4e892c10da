package io.onefold.core.internal.schedule;

import static io.onefold.core.internal.schedule.SimulatedNode.MIB;

import io.onefold.core.spi.FingerprintDevice;
import io.onefold.core.spi.FingerprintDevice.Kind;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** The second testbed of CROCUS: seven nodes, two of them with a GPU. The seed decides the rates and who has the most to write. */
final class Testbed {
    private static final int NODES = 7;
    private static final int GPU_NODES = 2;
    private static final int CORES = 4;
    private static final int JOBS = 40_000;
    private static final int WRITERS = Integer.getInteger("testbed.buffers", 256);
    private static final double LINK_BYTES_PER_NANO = Integer.getInteger("testbed.gbits", 56) / 8.0;
    private static final long LINK_LATENCY_NANOS = 100_000;
    private static final long REPORT_NANOS = 50_000_000;

    enum Policy {
        /** Every node can use every other. */
        SCHEDULED,
        /** Each node uses its own CPU and GPU. */
        LOCAL_ONLY,
        /** Each node without a GPU sends everything to a fixed one that has. */
        STATIC
    }

    private final Events events = new Events();
    private final List<SimulatedNode> nodes = new ArrayList<>();
    private final List<Servers> links = new ArrayList<>();
    private final List<Long> loads = new ArrayList<>();
    private final double[] reports = new double[NODES];
    private double bytesPerNano;

    Testbed(long seed) {
        Random random = new Random(seed);
        double zipfSum =
                IntStream.rangeClosed(1, NODES).mapToDouble(rank -> 1.0 / rank).sum();
        for (int i = 0; i < NODES; i++) {
            SimulatedNode node = new SimulatedNode(events, CORES, random.nextDouble(0.3, 0.5), random.nextLong());
            bytesPerNano += node.cpu.bytesPerNano;
            if (i < GPU_NODES) {
                Servers streams = new Servers(events, CORES, random.nextDouble(1.5, 2.5), 3_000_000);
                node.scheduler.add(new SimulatedDevice(events, "gpu", Kind.LOCAL_GPU, streams));
                bytesPerNano += streams.bytesPerNano;
            }
            nodes.add(node);
            links.add(new Servers(events, 1, LINK_BYTES_PER_NANO, 0));
            loads.add((long) (JOBS / zipfSum / (i + 1)));
        }
        Collections.shuffle(loads, random);
    }

    /** All the work divided by the sum of the rates. */
    double idealNanos() {
        return (double) (MIB * loads.stream().mapToLong(jobs -> jobs).sum()) / bytesPerNano;
    }

    long run(Policy policy) {
        report();
        for (int from = 0; from < NODES; from++) {
            for (int to = 0; to < NODES && policy == Policy.SCHEDULED; to++) {
                if (to != from) {
                    nodes.get(from).scheduler.add(new Neighbour(from, to));
                }
            }
            // A fixed assignment is given the best case: its transfers are free.
            nodes.get(policy == Policy.STATIC ? from % GPU_NODES : from).write(loads.get(from), MIB, WRITERS);
        }
        events.runUntil(() -> nodes.stream().allMatch(node -> node.unfinishedJobs == 0));
        return events.nanos();
    }

    private void report() {
        Arrays.setAll(reports, i -> nodes.get(i).scheduler.freeShare());
        events.after(REPORT_NANOS, this::report);
    }

    /** One node as another sees it, across the sender's link and with a report that may be stale. */
    private final class Neighbour implements FingerprintDevice {
        private final int from;
        private final int to;

        Neighbour(int from, int to) {
            this.from = from;
            this.to = to;
        }

        @Override
        public String name() {
            return "node" + to;
        }

        @Override
        public Kind kind() {
            return to < GPU_NODES ? Kind.REMOTE_GPU : Kind.REMOTE_CPU;
        }

        @Override
        public int concurrentBatches() {
            return to < GPU_NODES ? 2 * CORES : CORES;
        }

        @Override
        public double freeShare() {
            return reports[to];
        }

        @Override
        public CompletableFuture<Answer> fingerprint(byte[] prefix, List<ByteBuffer> chunks) {
            Job job = nodes.get(to).newJob(prefix, chunks);
            links.get(from)
                    .run(
                            job.bytes,
                            nanos -> events.after(
                                    LINK_LATENCY_NANOS,
                                    () -> nodes.get(to).scheduler.serve(job)));
            return job.result().thenApplyAsync(answer -> answer, work -> events.after(LINK_LATENCY_NANOS, work));
        }

        @Override
        public void close() {}
    }
}
