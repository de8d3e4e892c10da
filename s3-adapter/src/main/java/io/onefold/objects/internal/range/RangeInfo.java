package io.onefold.objects.internal.range;

import io.onefold.objects.internal.entry.BucketEntry;
import io.onefold.objects.internal.entry.Names;
import io.onefold.objects.internal.sorted.Entry;
import io.onefold.objects.internal.sorted.Keys;
import io.onefold.objects.internal.table.Scan;
import io.onefold.objects.internal.table.View;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * A range of keys, for an operator. It ends where the next one starts.
 *
 * @param isCatalog whether it holds the buckets, their settings and the users, as the first range does
 * @param bucket where it starts; empty if that is before all objects, and {@code #id} for a bucket that has been deleted
 * @param key the first key that it could hold in that bucket
 * @param owner a {@linkplain Cluster#self run of a node}; empty before the cluster has taken the table over
 */
public record RangeInfo(boolean isCatalog, String bucket, String key, String owner) {
    static List<RangeInfo> of(Snapshot snapshot) throws IOException {
        Ranges ranges = snapshot.active().ranges;
        Map<Long, String> names = new HashMap<>();
        for (Ranges.Range range : ranges.all()) {
            if (range.from().length > 0) {
                long id = Names.bucketIdOf(range.from());
                names.put(id, "#" + id);
            }
        }
        if (!names.isEmpty()) {
            Scan buckets = new View(new Reading(snapshot)).scan(Names.BUCKETS.prefix(""), Keys.first());
            for (Entry entry = buckets.next(); entry != null; entry = buckets.next()) {
                BucketEntry bucket = BucketEntry.decode(entry);
                names.replace(bucket.id(), bucket.name());
            }
        }
        List<RangeInfo> all = new ArrayList<>();
        for (Ranges.Range range : ranges.all()) {
            byte[] from = range.from();
            String bucket = from.length == 0 ? "" : Objects.requireNonNull(names.get(Names.bucketIdOf(from)));
            String key = from.length == 0 ? "" : Names.nameOf(Places.keyAt(from, Names.BUCKETS.prefix("")));
            all.add(new RangeInfo(all.isEmpty(), bucket, key, range.owner()));
        }
        return all;
    }
}
