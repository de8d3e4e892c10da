package io.onefold.objects.internal.table;

import io.onefold.objects.internal.sorted.Changes;
import io.onefold.objects.internal.sorted.Entry;
import io.onefold.objects.internal.sorted.Layer;
import io.onefold.objects.internal.sorted.Overlay;

/** Changes that are made together or not at all. Reads see them, and those ahead of them in the same batch. */
public final class Transaction extends View {
    /** Half a block: a batch takes no more transactions once it has filled the other half. */
    public static final int MAX_WEIGHT_BYTES = 2_000_000;

    private final long weightBeforeBytes;
    private Changes batch;

    public Transaction(Layer snapshot, Changes batch) {
        super(snapshot);
        this.batch = batch;
        this.weightBeforeBytes = batch.weightBytes();
    }

    public void put(Entry entry) {
        if (entry.weightBytes() > Entry.MAX_WEIGHT_BYTES) {
            throw new IllegalArgumentException("an entry of " + entry.weightBytes() + " bytes is too large");
        }
        grow(batch.with(entry));
    }

    public void delete(byte[] key) {
        put(Entry.deletion(key));
    }

    /** Removes every key that starts with {@code prefix}, at the cost of one. */
    public void drop(byte[] prefix) {
        grow(batch.withDrop(prefix));
    }

    /** Whether there is room for only a few more entries of the largest size. */
    public boolean isNearlyFull() {
        return batch.weightBytes() - weightBeforeBytes > MAX_WEIGHT_BYTES - 4 * Entry.MAX_WEIGHT_BYTES;
    }

    public Changes batch() {
        return batch;
    }

    @Override
    Layer layers() {
        return new Overlay(batch, super.layers());
    }

    private void grow(Changes grown) {
        if (grown.weightBytes() - weightBeforeBytes > MAX_WEIGHT_BYTES) {
            throw new IllegalArgumentException("a transaction is too large for the log");
        }
        batch = grown;
    }
}
