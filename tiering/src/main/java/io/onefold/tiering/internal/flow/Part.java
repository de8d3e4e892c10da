package io.onefold.tiering.internal.flow;

import io.onefold.core.internal.format.ByteSink;
import io.onefold.tiering.internal.cloud.Sink;
import io.onefold.tiering.internal.format.Vault;
import java.io.IOException;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One partition of a step: its records, and its way to the bucket and to later steps. */
public final class Part {
    private static final int FIRST_BUFFER_BYTES = 256;
    private static final int CHUNK_BYTES = 256 << 10;
    private static final int MAX_BUFFERED_BYTES = 16 << 20;

    private final Vault vault;
    private final int number;
    private final Flow.Exchange exchange;
    private final IdentityHashMap<Channel<?>, List<@Nullable ByteSink>> buffers = new IdentityHashMap<>();
    private long bufferedBytes;

    private Part(Vault vault, int number, Flow.Exchange exchange) {
        this.vault = vault;
        this.number = number;
        this.exchange = exchange;
    }

    /** What an engine calls for each partition. */
    public static void run(Flow.Step step, Vault vault, int number, Flow.Exchange exchange) throws IOException {
        Part part = new Part(vault, number, exchange);
        step.run(part);
        part.flush();
    }

    /** Spreads ids, also regular ones, evenly over the partitions. */
    public static int of(long id, int partitions) {
        return (int) ((((id * 0x9E3779B97F4A7C15L) >>> Integer.SIZE) * partitions) >>> Integer.SIZE);
    }

    public Vault vault() {
        return vault;
    }

    public int number() {
        return number;
    }

    /** Streams the records that were sent to this partition. They can be read more than once. */
    public <T> void read(Channel<T> channel, Sink<T> records) throws IOException {
        exchange.read(channel.number(), chunk -> channel.decode(chunk, records));
    }

    /** For records whose number has a bound. */
    public <T> List<T> readAll(Channel<T> channel) throws IOException {
        List<T> records = new ArrayList<>();
        read(channel, records::add);
        return records;
    }

    public <T> void send(Channel<T> channel, int partition, T record) throws IOException {
        List<@Nullable ByteSink> byPartition = buffers.computeIfAbsent(channel, absent -> new ArrayList<>());
        while (byPartition.size() <= partition) {
            byPartition.add(null);
        }
        ByteSink buffer = byPartition.get(partition);
        if (buffer == null) {
            buffer = new ByteSink(new byte[FIRST_BUFFER_BYTES]);
            byPartition.set(partition, buffer);
        }
        int before = buffer.size();
        channel.coding().writer().accept(record, buffer);
        bufferedBytes += buffer.size() - before;
        if (buffer.size() >= CHUNK_BYTES) {
            byPartition.set(partition, null);
            write(channel, partition, buffer);
        } else if (bufferedBytes >= MAX_BUFFERED_BYTES) {
            flush();
        }
    }

    /** Sends a record to whoever runs the job. */
    public <T> void report(Channel<T> channel, T record) throws IOException {
        send(channel, 0, record);
    }

    private void flush() throws IOException {
        for (Map.Entry<Channel<?>, List<@Nullable ByteSink>> channel : buffers.entrySet()) {
            for (int partition = 0; partition < channel.getValue().size(); partition++) {
                ByteSink buffer = channel.getValue().get(partition);
                if (buffer != null) {
                    write(channel.getKey(), partition, buffer);
                }
            }
        }
        buffers.clear();
    }

    private void write(Channel<?> channel, int partition, ByteSink buffer) throws IOException {
        bufferedBytes -= buffer.size();
        exchange.write(channel.number(), partition, buffer.view());
    }
}
