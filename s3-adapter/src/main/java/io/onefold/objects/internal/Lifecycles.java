package io.onefold.objects.internal;

import io.onefold.objects.BucketInfo;
import io.onefold.objects.LifecycleRule;
import io.onefold.objects.ListQuery;
import io.onefold.objects.ObjectStoreException;
import io.onefold.objects.Page;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** What expiry, transitions and restores have in common. */
public final class Lifecycles {
    private Lifecycles() {}

    /** Lists a store's buckets. */
    public interface Lister {
        Page<BucketInfo> list(ListQuery query) throws IOException;
    }

    /** Work on the bucket with that name. */
    public interface Work {
        void run(String bucket) throws IOException;
    }

    /** As in S3, a term of days ends at the next midnight in UTC. */
    public static Instant endOfTerm(Instant start, int days) {
        return start.truncatedTo(ChronoUnit.DAYS).plus(Duration.ofDays(days + 1L));
    }

    /** The prefixes of the wanted rules that are enabled, without those that another one covers. */
    public static List<String> prefixesOf(List<LifecycleRule> rules, Predicate<LifecycleRule> wanted) {
        List<String> prefixes = new ArrayList<>();
        for (String prefix : rules.stream()
                .filter(LifecycleRule::isEnabled)
                .filter(wanted)
                .map(LifecycleRule::prefix)
                .sorted()
                .toList()) {
            if (prefixes.isEmpty() || !prefix.startsWith(prefixes.getLast())) {
                prefixes.add(prefix);
            }
        }
        return prefixes;
    }

    /** A bucket that is deleted meanwhile is no failure. */
    public static void forEachBucket(Lister buckets, Work work) throws IOException {
        Page<BucketInfo> page = null;
        do {
            page = buckets.list(ListQuery.all().withStartAfter(page == null ? "" : page.last()));
            for (BucketInfo bucket : page.entries()) {
                try {
                    work.run(bucket.name());
                } catch (IOException failure) {
                    if (!saysBucketIsGone(failure)) {
                        throw failure;
                    }
                }
            }
        } while (page.truncated());
    }

    static boolean saysBucketIsGone(IOException failure) {
        return failure instanceof ObjectStoreException refusal
                && refusal.reason() == ObjectStoreException.Reason.NO_SUCH_BUCKET;
    }
}
