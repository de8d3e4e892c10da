package io.onefold.core.internal.index;

import io.onefold.core.Address;
import io.onefold.core.internal.storage.IndexEntry;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The only way to change blocks' entries. It keeps the totals and the {@link Holdings} in step, in the same batch. */
final class EntryEdit {
    private final Database.Batch batch;
    private final Holdings holdings;
    private Totals totals;

    EntryEdit(Database db, Database.Batch batch, Totals totals) {
        this.batch = batch;
        this.totals = totals;
        holdings = new Holdings(db);
    }

    /** {@code older} is the entry that the block has now. */
    void put(Address block, IndexEntry entry, @Nullable IndexEntry older) throws IOException {
        if (older != null) {
            drop(older);
        }
        totals = totals.with(entry);
        holdings.set(entry.place(), true);
        batch.put(Keys.block(block), Values.of(entry));
    }

    void remove(Address block, IndexEntry entry) throws IOException {
        drop(entry);
        batch.delete(Keys.block(block));
    }

    private void drop(IndexEntry entry) throws IOException {
        totals = totals.without(entry);
        holdings.set(entry.place(), false);
    }

    /** Completes the batch, and returns the totals that hold once it is written. */
    Totals finish() {
        holdings.writeTo(batch);
        return totals;
    }
}
