package io.onefold.objects.internal.range;

import io.onefold.objects.internal.codec.Decoder;
import io.onefold.objects.internal.codec.Encoder;
import io.onefold.objects.internal.codec.Format;
import io.onefold.objects.internal.entry.BucketEntry;
import io.onefold.objects.internal.entry.Names;
import io.onefold.objects.internal.entry.Usage;
import io.onefold.objects.internal.sorted.Entry;
import io.onefold.objects.internal.sorted.Keys;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * What writes did to a bucket's counts. A range's log keeps the sum of its own as an entry, which the merge adds to the bucket's.
 *
 * @param usage a difference, so it may be negative
 */
record Tally(Usage usage, long lastSequence) {
    static final Tally NONE = new Tally(Usage.NONE, 0);
    static final byte[] PREFIX = Names.TALLIES.prefix("");

    static byte[] key(BucketEntry bucket) {
        return Keys.concat(Names.TALLIES.key(bucket.name()), Names.bucketPrefix(bucket.id()));
    }

    static Tally decode(@Nullable Entry entry) throws IOException {
        if (entry == null) {
            return NONE;
        }
        Decoder in = entry.decoder().expect(Format.TALLY);
        return new Tally(new Usage(in.number(), in.number(), in.number(), in.number()), in.number());
    }

    Entry encode(byte[] key) {
        return Entry.of(
                key,
                Encoder.of(Format.TALLY)
                        .number(usage.objects())
                        .number(usage.versions())
                        .number(usage.sizeBytes())
                        .number(usage.uploadBytes())
                        .number(lastSequence));
    }

    Tally plus(Tally other) {
        return new Tally(usage.plus(1, other.usage), Math.max(lastSequence, other.lastSequence));
    }

    /** The bucket with this as all of its counts. */
    BucketEntry asCountsOf(BucketEntry bucket) {
        return bucket.with(usage, lastSequence);
    }
}
