package io.onefold.objects.internal.table;

import io.onefold.objects.internal.sorted.Changes;
import io.onefold.objects.internal.sorted.Entry;
import io.onefold.objects.internal.sorted.Keys;
import io.onefold.objects.internal.sorted.Layer;
import io.onefold.objects.internal.sorted.Overlay;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Reads the table as it was at one moment. */
public sealed class View permits Transaction {
    private final Layer snapshot;

    public View(Layer snapshot) {
        this.snapshot = snapshot;
    }

    public final @Nullable Entry get(byte[] key) throws IOException {
        Entry entry = layers().find(key);
        return entry == null || entry.isDeletion() ? null : entry;
    }

    /** The entries that start with {@code prefix} and are at or after {@code from}. */
    public final Scan scan(byte[] prefix, byte[] from) throws IOException {
        return new Scan(layers().within(prefix, Keys.before(from, prefix) ? prefix : from), prefix);
    }

    /** This view, as if it held one more entry. */
    public final View with(Entry entry) {
        return new View(new Overlay(Changes.NONE.with(entry), layers()));
    }

    /** What this reads, without a transaction's own changes. */
    public final Layer snapshot() {
        return snapshot;
    }

    Layer layers() {
        return snapshot;
    }
}
