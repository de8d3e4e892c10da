package io.onefold.objects.internal.range;

import io.onefold.core.Address;
import io.onefold.core.Session;
import io.onefold.objects.internal.entry.BucketEntry;
import io.onefold.objects.internal.sorted.Changes;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One generation's logs as a snapshot has them. Each is fetched when it is first needed. One thread at a time may use this. */
final class Generation {
    final Ranges ranges;

    private final List<RangeLog> logs;
    private final Map<String, Address> roots;
    private final Peers peers;
    private final Session session;
    private final @Nullable Fetched[] fetched;

    /** The batch may forget its sum while a slow reader still needs it. */
    private record Fetched(Batch last, Changes sum) {}

    Generation(Ranges ranges, List<RangeLog> logs, Map<String, Address> roots, Peers peers, Session session) {
        this.ranges = ranges;
        this.logs = logs;
        this.roots = roots;
        this.peers = peers;
        this.session = session;
        fetched = new Fetched[ranges.size()];
    }

    RangeLog log(int range) {
        return logs.get(range);
    }

    @Nullable
    Address head(int range) {
        return roots.get(ranges.rootName(range));
    }

    Batch last(int range) throws IOException {
        return fetch(range).last;
    }

    Changes sum(int range) throws IOException {
        return fetch(range).sum;
    }

    /** The last batch of each log. */
    List<Batch> all() throws IOException {
        List<Batch> all = new ArrayList<>();
        for (int range = 0; range < ranges.size(); range++) {
            all.add(last(range));
        }
        return all;
    }

    boolean isEmpty() {
        return IntStream.range(0, ranges.size()).allMatch(range -> head(range) == null);
    }

    /** The changes of the range that {@code key} is in. */
    Changes changesAt(byte[] key) throws IOException {
        return sum(ranges.indexOf(key));
    }

    Tally tally(BucketEntry bucket) throws IOException {
        Tally sum = Tally.NONE;
        for (int range : ranges.ofBucket(bucket.id())) {
            sum = sum.plus(Tally.decode(sum(range).find(Tally.key(bucket))));
        }
        return sum;
    }

    private Fetched fetch(int range) throws IOException {
        Fetched known = fetched[range];
        if (known == null) {
            Address head = head(range);
            Batch last = head == null ? Batch.NONE : log(range).at(head, ranges, peers, session);
            known = new Fetched(last, last.sum());
            fetched[range] = known;
        }
        return known;
    }
}
