package io.onefold.tiering.internal.flow;

import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.work.Workers;
import io.onefold.tiering.internal.cloud.Sink;
import io.onefold.tiering.internal.cloud.Threads;
import io.onefold.tiering.internal.format.Ids;
import io.onefold.tiering.internal.format.Vault;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Collectors;

/** Runs jobs in this process, in bounded memory. What does not fit goes to the JVM's temporary folder. */
public record LocalEngine(int threads, int partitionBlocks, long bufferBytes) implements Flow.Engine {
    /** What a partition takes on the heap for each of its blocks, at the most. */
    private static final int HEAP_BYTES_PER_BLOCK = 600;

    /** So few that a partition's tables stay in the processor's cache, and little of it outlives a young collection. */
    private static final int MAX_PARTITION_BLOCKS = 1 << 15;

    /** One that takes a quarter of the heap, or less. */
    public static LocalEngine fitting() {
        long bytes = Runtime.getRuntime().maxMemory() / 4;
        int blocks = (int) Math.min(MAX_PARTITION_BLOCKS, bytes / HEAP_BYTES_PER_BLOCK);
        return new LocalEngine(
                // A page of recipes is a partition too.
                Math.clamp(bytes / Ids.PAGE_ENTRIES / HEAP_BYTES_PER_BLOCK, 1, Workers.CORES),
                blocks,
                Math.min(bytes / 4, 256 << 20));
    }

    @Override
    public Flow start(Vault vault) {
        Spill spill = new Spill(bufferBytes);
        return new Flow() {
            @Override
            public void run(int partitions, List<Channel<?>> reads, Step step) throws IOException {
                run(partitions, reads, step, () -> {});
            }

            @Override
            public void run(int partitions, List<Channel<?>> reads, Step step, Runnable finished) throws IOException {
                Set<Integer> readable = reads.stream().map(Channel::number).collect(Collectors.toSet());
                Queue<Outbox> idle = new ConcurrentLinkedQueue<>();
                Threads.forEach(partitions, threads, Thread.ofPlatform().daemon(), number -> {
                    Outbox outbox = Objects.requireNonNullElseGet(idle.poll(), Outbox::new);
                    Part.run(step, vault, number, new Ends(spill, readable, number), outbox);
                    idle.add(outbox);
                    finished.run();
                });
            }

            @Override
            public void fetch(int channel, Sink<Bytes> chunks) throws IOException {
                spill.read(channel, 0, chunks);
            }

            @Override
            public void drop(Channel<?> channel) throws IOException {
                spill.drop(channel.number());
            }

            @Override
            public void close() throws IOException {
                spill.close();
            }
        };
    }

    private record Ends(Spill spill, Set<Integer> readable, int partition) implements Flow.Exchange {
        @Override
        public void read(int channel, Sink<Bytes> chunks) throws IOException {
            if (!readable.contains(channel)) {
                throw new IllegalStateException(
                        "a step reads channel " + channel + ", which another engine would not bring it");
            }
            spill.read(channel, partition, chunks);
        }

        @Override
        public void write(int channel, int target, Bytes chunk) throws IOException {
            spill.write(channel, target, chunk);
        }
    }
}
