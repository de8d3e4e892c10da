package io.onefold.objects.internal.range;

import io.onefold.core.OnefoldException;
import io.onefold.objects.internal.entry.BucketEntry;
import io.onefold.objects.internal.entry.Counts;
import io.onefold.objects.internal.entry.Names;
import io.onefold.objects.internal.entry.Usage;
import io.onefold.objects.internal.entry.VersionIds;
import io.onefold.objects.internal.sorted.Changes;
import io.onefold.objects.internal.sorted.Cursor;
import io.onefold.objects.internal.sorted.Entry;
import io.onefold.objects.internal.sorted.Keys;
import io.onefold.objects.internal.sorted.Layer;
import io.onefold.objects.internal.sorted.Span;
import io.onefold.objects.internal.table.Transaction;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One run of a request's code on a snapshot. It notes which keys the code depends on, and what it does to a bucket's counts. */
final class Reading implements Layer, Counts {
    /** A write that takes more than this share of what its quota has left is checked against all other writes. */
    private static final int UNCHECKED_SHARE_OF_ROOM = 1000;

    private final Snapshot snapshot;
    private final Ranges ranges;
    private final SortedMap<Integer, List<Span>> reads = new TreeMap<>();
    private final List<RangeCursor> cursors = new ArrayList<>();
    private final SortedMap<byte[], Tally> tallies = new TreeMap<>(Keys::compare);

    Reading(Snapshot snapshot) {
        this.snapshot = snapshot;
        ranges = snapshot.active().ranges;
    }

    @Override
    public @Nullable Entry find(byte[] key) throws IOException {
        note(Span.ofKey(key));
        return snapshot.layersAt(key).find(key);
    }

    /** It ends with the key's section, since the next one starts again at the bucket's first range. */
    @Override
    public Cursor from(byte[] key) throws IOException {
        return within(Places.sectionOf(key), key);
    }

    @Override
    public Cursor within(byte[] prefix, byte[] key) throws IOException {
        if (!Keys.startsWith(prefix, Places.sectionOf(prefix))) {
            throw new IllegalArgumentException("a scan of a shared table must stay within one section");
        }
        RangeCursor cursor = new RangeCursor(snapshot, key, Keys.pastPrefix(prefix));
        cursors.add(cursor);
        return cursor;
    }

    @Override
    public BucketEntry exact(BucketEntry bucket) throws IOException {
        for (int range : ranges.ofBucket(bucket.id())) {
            note(range, Span.ofKey(Tally.key(bucket)));
        }
        return counted(bucket);
    }

    @Override
    public BucketEntry beforeGrowth(BucketEntry bucket, long growthBytes) throws IOException {
        OptionalLong quota = bucket.settings().quota();
        if (quota.isEmpty() || growthBytes <= 0) {
            return bucket;
        }
        BucketEntry counted = counted(bucket);
        long roomBytes = quota.getAsLong() - counted.usage().givenBytes();
        return growthBytes > roomBytes / UNCHECKED_SHARE_OF_ROOM ? exact(bucket) : counted;
    }

    /** Other keys' writes raise the tally all the time, so the transaction depends only on this key's versions. */
    @Override
    public long lastSequence(BucketEntry bucket, String key) throws IOException {
        note(Span.ofKey(bucket.objectKey(key)));
        note(Span.ofPrefix(Names.versions(bucket.id()).key(key)));
        return lastNumber(bucket, key);
    }

    @Override
    public long nextUploadNumber(Transaction transaction, BucketEntry bucket, String key, Instant now)
            throws IOException {
        long number = VersionIds.next(lastNumber(bucket, key), now, false);
        save(transaction, bucket, bucket.usage(), number);
        return number;
    }

    @Override
    public void save(Transaction transaction, BucketEntry bucket, Usage usage, long lastSequence) {
        tallies.merge(Tally.key(bucket), new Tally(usage.plus(-1, bucket.usage()), lastSequence), Tally::plus);
    }

    /**
     * Divides what was read, and these changes, among the ranges.
     *
     * @param alsoWritten ranges that get the receipt even if nothing changes in them
     */
    SortedMap<Integer, Proposal.Share> shares(Changes changes, Collection<Integer> alsoWritten) throws IOException {
        cursors.forEach(cursor -> cursor.seen().forEach(this::note));
        SortedMap<Integer, Changes> writes = divide(changes);
        alsoWritten.forEach(range -> writes.putIfAbsent(range, Changes.NONE));
        writes.keySet().forEach(range -> reads.putIfAbsent(range, List.of()));
        SortedMap<Integer, Proposal.Share> shares = new TreeMap<>();
        for (Map.Entry<Integer, List<Span>> read : reads.entrySet()) {
            int range = read.getKey();
            shares.put(
                    range,
                    new Proposal.Share(snapshot.active().last(range).number, read.getValue(), writes.get(range)));
        }
        return shares;
    }

    /** A deleted bucket's prefix is dropped in the catalog alone: nobody reads under it, and the merge applies that log last. */
    private SortedMap<Integer, Changes> divide(Changes changes) {
        SortedMap<Integer, Changes> writes = new TreeMap<>();
        for (byte[] prefix : changes.droppedPrefixes()) {
            int range = ranges.indexOf(prefix);
            writes.put(range, writes.getOrDefault(range, Changes.NONE).withDrop(prefix));
        }
        for (Entry entry : changes.entriesIn(Span.ALL)) {
            int range = ranges.indexOf(entry.key());
            writes.put(range, writes.getOrDefault(range, Changes.NONE).with(entry));
        }
        SortedMap<Integer, Changes> counting = writes.tailMap(Ranges.CATALOG + 1);
        // The usage counts once, but each range must know the sequence numbers of its own keys.
        tallies.forEach((key, tally) -> counting.replaceAll((range, own) ->
                own.with((range.equals(counting.firstKey()) ? tally : new Tally(Usage.NONE, tally.lastSequence()))
                        .encode(key))));
        return writes;
    }

    private BucketEntry counted(BucketEntry bucket) throws IOException {
        if (!snapshot.isCurrent()) {
            // Whatever fails on such a snapshot is run again on a current one.
            throw new OnefoldException("a bucket's counts need a current snapshot");
        }
        Tally sum = snapshot.baseTally(bucket).plus(snapshot.active().tally(bucket));
        Generation frozen = snapshot.frozen();
        return (frozen == null ? sum : sum.plus(frozen.tally(bucket))).asCountsOf(bucket);
    }

    private long lastNumber(BucketEntry bucket, String key) throws IOException {
        // The newer log's tally may lack what the older one has, if its writes gave out no number.
        Tally sum = snapshot.baseTally(bucket).plus(tallyAt(snapshot.active(), bucket, key));
        Generation frozen = snapshot.frozen();
        return (frozen == null ? sum : sum.plus(tallyAt(frozen, bucket, key))).lastSequence();
    }

    private static Tally tallyAt(Generation generation, BucketEntry bucket, String key) throws IOException {
        return Tally.decode(generation.changesAt(bucket.objectKey(key)).find(Tally.key(bucket)));
    }

    private void note(Span span) {
        note(ranges.indexOf(span.from()), span);
    }

    private void note(int range, Span span) {
        reads.computeIfAbsent(range, unused -> new ArrayList<>()).add(span);
    }
}
