package io.onefold.tiering.internal.spark;

import io.onefold.core.OnefoldException;
import io.onefold.core.internal.format.Bytes;
import io.onefold.tiering.internal.cloud.Sink;
import io.onefold.tiering.internal.flow.Channel;
import io.onefold.tiering.internal.flow.Flow;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.apache.spark.Partitioner;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.storage.StorageLevel;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import scala.Tuple2;

/** Each step is a stage whose chunks stay on the executors' disks. If one of those is lost, Spark runs its partitions again. */
final class SparkFlow implements Flow {
    private static final Logger LOG = LoggerFactory.getLogger(SparkFlow.class);

    private final JavaSparkContext spark;
    private final StepTask.Access access;
    private final List<Output> outputs = new ArrayList<>();

    /** A step's chunks by their {@link Route}, and the channels among them that are still needed. */
    private record Output(JavaPairRDD<Route, byte[]> chunks, Set<Integer> channels) {}

    private static final class ByPartition extends Partitioner {
        private static final long serialVersionUID = 1;

        private final int partitions;

        ByPartition(int partitions) {
            this.partitions = partitions;
        }

        @Override
        public int numPartitions() {
            return partitions;
        }

        @Override
        public int getPartition(Object route) {
            return ((Route) route).partition();
        }
    }

    SparkFlow(JavaSparkContext spark, StepTask.Access access) {
        this.spark = spark;
        this.access = access;
    }

    @Override
    public void run(int partitions, List<Channel<?>> reads, Step step) throws IOException {
        if (partitions == 0) {
            return;
        }
        JavaPairRDD<Route, byte[]> chunks = JavaPairRDD.fromJavaRDD(
                        chunksOf(reads.stream().map(Channel::number).collect(Collectors.toSet()))
                                .partitionBy(new ByPartition(partitions))
                                .mapPartitionsWithIndex(new StepTask(access, step), false))
                .persist(StorageLevel.DISK_ONLY());
        Set<Integer> written = act(() -> chunks.keys()
                .aggregate(
                        new HashSet<Integer>(),
                        (channels, route) -> {
                            channels.add(route.channel());
                            return channels;
                        },
                        (channels, more) -> {
                            channels.addAll(more);
                            return channels;
                        }));
        outputs.add(new Output(chunks, written));
        LOG.info("Step {} has ended, in {} partitions", outputs.size(), partitions);
    }

    private JavaPairRDD<Route, byte[]> chunksOf(Set<Integer> channels) {
        JavaPairRDD<Route, byte[]> all = JavaPairRDD.fromJavaRDD(spark.<Tuple2<Route, byte[]>>emptyRDD());
        for (Output output : outputs) {
            Set<Integer> wanted =
                    output.channels.stream().filter(channels::contains).collect(Collectors.toSet());
            all = wanted.isEmpty()
                    ? all
                    : all.union(output.chunks.filter(
                            chunk -> wanted.contains(chunk._1().channel())));
        }
        return all;
    }

    @Override
    public void fetch(int channel, Sink<Bytes> chunks) throws IOException {
        for (byte[] chunk : act(() -> chunksOf(Set.of(channel)).values().collect())) {
            chunks.accept(Bytes.of(chunk));
        }
    }

    @Override
    public void drop(Channel<?> channel) {
        for (Output output : outputs) {
            if (output.channels.remove(channel.number()) && output.channels.isEmpty()) {
                output.chunks.unpersist(false);
            }
        }
    }

    /** The jobs act on the kind of a step's failure, which Spark wraps. */
    private static <T> T act(Callable<T> action) throws IOException {
        try {
            return action.call();
        } catch (Exception e) {
            throw e.getCause() instanceof OnefoldException ours
                    ? ours
                    : new OnefoldException("Spark failed: " + e.getMessage(), e);
        }
    }

    @Override
    public void close() {
        outputs.forEach(output -> output.chunks.unpersist(false));
    }
}
