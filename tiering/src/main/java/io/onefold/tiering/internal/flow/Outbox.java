package io.onefold.tiering.internal.flow;

import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.Bytes;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * What a step has sent and its engine has not been given yet. A large job has thousands of partitions, each of which gets a few
 * records from each other one, so a channel's records go into one buffer and are sorted when it is emptied. It can serve one
 * partition after another, and then allocates nothing.
 */
public final class Outbox {
    private static final int MAX_CHANNEL_BYTES = 4 << 20;

    private final List<Tray> trays = new ArrayList<>();
    private byte[] sorted = new byte[0];

    /** One channel's records, in runs that go to one partition. */
    private static final class Tray {
        ByteSink records = new ByteSink();
        int[] partitions = new int[16];
        int[] ends = new int[16];
        int runs;
        int partitionCount;

        void endRecord(int partition) {
            if (runs == 0 || partitions[runs - 1] != partition) {
                if (runs == ends.length) {
                    partitions = Arrays.copyOf(partitions, 2 * runs);
                    ends = Arrays.copyOf(ends, 2 * runs);
                }
                partitions[runs++] = partition;
                partitionCount = Math.max(partitionCount, partition + 1);
            }
            ends[runs - 1] = records.size();
        }

        int startOf(int run) {
            return run == 0 ? 0 : ends[run - 1];
        }

        /** Copies the runs in the order of their partitions, returns where each partition's end, and is empty again. */
        int[] sortInto(byte[] target) {
            int[] offsets = new int[partitionCount + 1];
            for (int run = 0; run < runs; run++) {
                offsets[partitions[run] + 1] += ends[run] - startOf(run);
            }
            for (int partition = 0; partition < partitionCount; partition++) {
                offsets[partition + 1] += offsets[partition];
            }
            byte[] source = records.view().array();
            for (int run = 0; run < runs; run++) {
                int length = ends[run] - startOf(run);
                System.arraycopy(source, startOf(run), target, offsets[partitions[run]], length);
                offsets[partitions[run]] += length;
            }
            records = new ByteSink(source);
            runs = 0;
            partitionCount = 0;
            return offsets;
        }
    }

    <T> void add(Channel<T> channel, int partition, T record, Flow.Exchange exchange) throws IOException {
        while (trays.size() <= channel.number()) {
            trays.add(new Tray());
        }
        Tray tray = trays.get(channel.number());
        channel.coding().writer().accept(record, tray.records);
        tray.endRecord(partition);
        if (tray.records.size() >= MAX_CHANNEL_BYTES) {
            empty(channel.number(), exchange);
        }
    }

    void emptyAll(Flow.Exchange exchange) throws IOException {
        for (int channel = 0; channel < trays.size(); channel++) {
            empty(channel, exchange);
        }
    }

    private void empty(int channel, Flow.Exchange exchange) throws IOException {
        Tray tray = trays.get(channel);
        if (sorted.length < tray.records.size()) {
            sorted = new byte[tray.records.view().array().length];
        }
        int[] ends = tray.sortInto(sorted);
        for (int partition = 0, start = 0; partition < ends.length; start = ends[partition++]) {
            if (ends[partition] > start) {
                exchange.write(channel, partition, new Bytes(sorted, start, ends[partition] - start));
            }
        }
    }
}
