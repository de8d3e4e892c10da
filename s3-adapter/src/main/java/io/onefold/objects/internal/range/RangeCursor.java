package io.onefold.objects.internal.range;

import io.onefold.objects.internal.sorted.Cursor;
import io.onefold.objects.internal.sorted.Entry;
import io.onefold.objects.internal.sorted.Keys;
import io.onefold.objects.internal.sorted.Span;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Walks part of one section, a range at a time, so that it needs no log of a range that it does not reach. */
final class RangeCursor implements Cursor {
    private final Snapshot snapshot;
    private final byte[] limit;
    private final List<Span> passed = new ArrayList<>();
    private @Nullable Cursor layers;
    private byte[] start;
    private byte[] end;
    private @Nullable Entry current;

    RangeCursor(Snapshot snapshot, byte[] from, byte[] limit) throws IOException {
        this.snapshot = snapshot;
        this.limit = limit;
        start = from;
        end = from;
        enter(from);
    }

    /** All the keys on which its answers so far depend. Each span is within one range. */
    List<Span> seen() {
        List<Span> seen = new ArrayList<>(passed);
        if (current != null) {
            seen.add(new Span(start, Keys.next(current.key())));
        }
        return seen;
    }

    @Override
    public @Nullable Entry peek() {
        return current;
    }

    @Override
    public void advance() throws IOException {
        Objects.requireNonNull(layers).advance();
        if (!settle()) {
            enter(end);
        }
    }

    @Override
    public void seek(byte[] key) throws IOException {
        if (current == null || !Keys.before(current.key(), key)) {
            return;
        }
        if (!Keys.before(key, end)) {
            passed.add(new Span(start, Keys.next(current.key())));
            enter(key);
            return;
        }
        Objects.requireNonNull(layers).seek(key);
        if (!settle()) {
            enter(end);
        }
    }

    private void enter(byte[] from) throws IOException {
        current = null;
        for (start = from; Keys.before(start, limit); start = end) {
            end = snapshot.endAt(start, limit);
            layers = snapshot.layersAt(start).from(start);
            if (settle()) {
                return;
            }
        }
    }

    /** Returns false if this range has no more entries. */
    private boolean settle() {
        current = Objects.requireNonNull(layers).peek();
        if (current != null && Keys.before(current.key(), end)) {
            return true;
        }
        current = null;
        passed.add(new Span(start, end));
        return false;
    }
}
