package io.onefold.tiering.internal.flow;

import io.onefold.core.internal.format.Bytes;
import io.onefold.tiering.internal.cloud.Sink;
import io.onefold.tiering.internal.format.Vault;
import java.io.Closeable;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/** One run of a job on an engine. The engine sees only chunks of bytes, which may arrive in any order, and joined. */
public interface Flow extends Closeable {
    /** Where jobs run: in this process, or on Spark. */
    interface Engine {
        Flow start(Vault vault) throws IOException;

        /** How many blocks a partition should have. */
        int partitionBlocks();
    }

    /** A step's own code. It may be run again for a partition, and must then write the same. */
    interface Step extends Serializable {
        void run(Part part) throws IOException;
    }

    /** One partition's ends of the channels. */
    interface Exchange {
        void read(int channel, Sink<Bytes> chunks) throws IOException;

        /** The chunk's array is used again afterwards. */
        void write(int channel, int partition, Bytes chunk) throws IOException;
    }

    /** Runs a step for each partition, and returns when all have ended. It may read only the given channels. */
    void run(int partitions, List<Channel<?>> reads, Step step) throws IOException;

    /** The same, and calls {@code finished} for each partition as it ends, if the engine can tell. */
    default void run(int partitions, List<Channel<?>> reads, Step step, Runnable finished) throws IOException {
        run(partitions, reads, step);
    }

    /** Brings what was sent to partition 0 here. */
    void fetch(int channel, Sink<Bytes> chunks) throws IOException;

    /** Frees the room of a channel that no later step reads. */
    void drop(Channel<?> channel) throws IOException;

    /** The records that steps have {@linkplain Part#report reported}. */
    default <T> List<T> collect(Channel<T> channel) throws IOException {
        List<T> records = new ArrayList<>();
        forEach(channel, records::add);
        return records;
    }

    default <T> void forEach(Channel<T> channel, Sink<T> records) throws IOException {
        fetch(channel.number(), chunk -> channel.decode(chunk, records));
    }

    default long sum(Channel<Long> channel) throws IOException {
        return collect(channel).stream().mapToLong(Long::longValue).sum();
    }
}
