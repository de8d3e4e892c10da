package io.onefold.tiering.internal.flow;

import io.onefold.tiering.internal.cloud.Sink;
import io.onefold.tiering.internal.format.Vault;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** One partition of a step: its records, and its way to the bucket and to later steps. */
public final class Part {
    private final Vault vault;
    private final int number;
    private final Flow.Exchange exchange;
    private final Outbox outbox;

    private Part(Vault vault, int number, Flow.Exchange exchange, Outbox outbox) {
        this.vault = vault;
        this.number = number;
        this.exchange = exchange;
        this.outbox = outbox;
    }

    /** What an engine calls for each partition. If it returns, the outbox is empty again. */
    public static void run(Flow.Step step, Vault vault, int number, Flow.Exchange exchange, Outbox outbox)
            throws IOException {
        step.run(new Part(vault, number, exchange, outbox));
        outbox.emptyAll(exchange);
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
        outbox.add(channel, partition, record, exchange);
    }

    /** Sends a record to whoever runs the job. */
    public <T> void report(Channel<T> channel, T record) throws IOException {
        send(channel, 0, record);
    }
}
