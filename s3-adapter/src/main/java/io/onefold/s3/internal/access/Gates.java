package io.onefold.s3.internal.access;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.onefold.objects.BucketIdentity;
import io.onefold.objects.BucketSettings;
import io.onefold.objects.BucketSetup;
import io.onefold.objects.ObjectStore;
import io.onefold.s3.internal.auth.Caller;
import io.onefold.s3.internal.cors.CorsRules;
import io.onefold.s3.internal.wire.ErrorCode;
import io.onefold.s3.internal.wire.S3Error;
import java.io.IOException;

/** Finds each request's bucket as it is now, so a changed policy holds at once. Only the parsing is remembered. */
public final class Gates {
    private static final long CACHE_CHARACTERS = 2 << 20;

    private record Source(String bucket, String owner, BucketSettings settings) {}

    private final ObjectStore store;
    private final Cache<Source, BucketRules> parsed = Caffeine.newBuilder()
            .maximumWeight(CACHE_CHARACTERS)
            .<Source, BucketRules>weigher((source, rules) -> weightOf(source.settings))
            .executor(Runnable::run)
            .build();

    /** A bucket, its rules, and the store in which its name means nothing else. */
    public static final class Gate {
        final BucketIdentity bucket;
        final BucketRules rules;
        final ObjectStore store;

        private Gate(BucketIdentity bucket, BucketRules rules, ObjectStore store) {
            this.bucket = bucket;
            this.rules = rules;
            this.store = store;
        }

        public CorsRules cors() {
            return rules.cors();
        }
    }

    public Gates(ObjectStore store) {
        this.store = store;
    }

    public Gate of(String name) throws IOException {
        BucketSetup setup = store.setup(name);
        BucketIdentity bucket = setup.bucket();
        ObjectStore same = store.withSame(bucket);
        Source source = new Source(name, bucket.owner(), setup.settings());
        BucketRules rules = parsed.getIfPresent(source);
        if (rules == null) {
            rules = BucketRules.of(bucket, source.settings);
            parsed.put(source, rules);
        }
        return new Gate(bucket, rules, same);
    }

    /** The store, for a call that names no existing bucket. */
    public ObjectStore service(Caller caller) throws S3Error {
        if (!Access.allowsOnService(caller.user())) {
            throw ErrorCode.ACCESS_DENIED.error("Access denied: this call needs a signed request.");
        }
        return store;
    }

    private static int weightOf(BucketSettings settings) {
        return 200
                + 500 * settings.lifecycle().size()
                + settings.documents().values().stream()
                        .mapToInt(String::length)
                        .sum();
    }
}
