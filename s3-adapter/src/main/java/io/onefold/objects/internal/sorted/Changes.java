package io.onefold.objects.internal.sorted;

import io.onefold.core.CorruptDataException;
import io.onefold.objects.internal.codec.Decoder;
import io.onefold.objects.internal.codec.Encoder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Changes held in memory, immutably: prefixes under which all older entries are dropped, and entries on top of that. */
public final class Changes implements Layer {
    public static final Changes NONE = new Changes(null, null, 0, 0);

    private static final int HEAP_BYTES_PER_NODE = 32;

    private final @Nullable Treap entries;
    /** Their keys are the dropped prefixes, of which none starts with another. */
    private final @Nullable Treap drops;

    private final long weightBytes;
    private final long deletionWeightBytes;

    private Changes(@Nullable Treap entries, @Nullable Treap drops, long weightBytes, long deletionWeightBytes) {
        this.entries = entries;
        this.drops = drops;
        this.weightBytes = weightBytes;
        this.deletionWeightBytes = deletionWeightBytes;
    }

    public static Changes of(List<Entry> entries) {
        return NONE.then(List.of(), entries);
    }

    public Changes with(Entry entry) {
        int weight = entry.weightBytes() + HEAP_BYTES_PER_NODE;
        return new Changes(
                Treap.put(entries, entry),
                drops,
                weightBytes + weight,
                deletionWeightBytes + (entry.isDeletion() ? weight : 0));
    }

    /** Removes every key that starts with {@code prefix}, here and in older layers. */
    public Changes withDrop(byte[] prefix) {
        Entry drop = Entry.deletion(prefix);
        return new Changes(
                Treap.withoutPrefix(entries, prefix),
                droppedPrefixOf(prefix) != null ? drops : Treap.put(Treap.withoutPrefix(drops, prefix), drop),
                weightBytes + drop.weightBytes() + HEAP_BYTES_PER_NODE,
                deletionWeightBytes);
    }

    /** These changes followed by {@code later}. */
    public Changes then(Changes later) {
        return then(inOrder(later.drops), inOrder(later.entries));
    }

    /** These changes followed by those that {@link #write} wrote. */
    public Changes thenRead(Decoder in) throws CorruptDataException {
        return then(EntryList.read(in), EntryList.read(in));
    }

    public void write(Encoder out) {
        EntryList.write(out, inOrder(drops));
        EntryList.write(out, inOrder(entries));
    }

    /** These changes followed by all the drops of {@code later}, and by those of its entries that are in {@code span}. */
    public Changes then(Changes later, Span span) {
        return then(inOrder(later.drops), later.entriesIn(span));
    }

    /** These changes without their entries that start with {@code prefix}. */
    public Changes without(byte[] prefix) {
        return new Changes(Treap.withoutPrefix(entries, prefix), drops, weightBytes, deletionWeightBytes);
    }

    /** In order, deletions included. */
    public List<Entry> entriesIn(Span span) {
        List<Entry> result = new ArrayList<>();
        Treap.Walk walk = new Treap.Walk(entries, span.from());
        for (Entry entry = walk.peek(); entry != null && Keys.before(entry.key(), span.end()); entry = walk.peek()) {
            result.add(entry);
            walk.advance();
        }
        return result;
    }

    public List<byte[]> droppedPrefixes() {
        return inOrder(drops).stream().map(Entry::key).toList();
    }

    /** Whether these changes write, delete or drop any key in {@code span}. */
    public boolean touches(Span span) {
        Entry next = new Treap.Walk(entries, span.from()).peek();
        return (next != null && Keys.before(next.key(), span.end())) || dropsAnyIn(span.from(), span.end());
    }

    public boolean isEmpty() {
        return entries == null && drops == null;
    }

    /** The heap taken by every change made, also by those since overwritten, so that it bounds a replay too. */
    public long weightBytes() {
        return weightBytes;
    }

    /** The deletions' share of {@link #weightBytes}. */
    public long deletionWeightBytes() {
        return deletionWeightBytes;
    }

    public boolean hasDrops() {
        return drops != null;
    }

    /** Whether any key from {@code from} up to {@code end} has a dropped prefix. */
    public boolean dropsAnyIn(byte[] from, byte @Nullable [] end) {
        if (drops == null) {
            return false;
        }
        Entry next = new Treap.Walk(drops, from).peek();
        return droppedPrefixOf(from) != null || (next != null && Keys.before(next.key(), end));
    }

    @Override
    public @Nullable Entry find(byte[] key) {
        Entry floor = Treap.floor(entries, key);
        return floor != null && Arrays.equals(floor.key(), key) ? floor : null;
    }

    @Override
    public Cursor from(byte[] key) {
        return new Treap.Walk(entries, key);
    }

    @Override
    public byte @Nullable [] droppedPrefixOf(byte[] key) {
        Entry floor = Treap.floor(drops, key);
        return floor != null && Keys.startsWith(key, floor.key()) ? floor.key() : null;
    }

    private Changes then(List<Entry> laterDrops, List<Entry> laterEntries) {
        Changes result = this;
        for (Entry drop : laterDrops) {
            result = result.withDrop(drop.key());
        }
        for (Entry entry : laterEntries) {
            result = result.with(entry);
        }
        return result;
    }

    private static List<Entry> inOrder(@Nullable Treap root) {
        List<Entry> result = new ArrayList<>();
        for (Treap.Walk walk = new Treap.Walk(root, Keys.first()); walk.peek() != null; walk.advance()) {
            result.add(walk.peek());
        }
        return result;
    }
}
