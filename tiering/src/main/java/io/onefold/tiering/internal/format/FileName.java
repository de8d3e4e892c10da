package io.onefold.tiering.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.onefold.core.CorruptDataException;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;
import io.onefold.objects.internal.entry.VersionIds;
import java.util.Arrays;
import java.util.Comparator;

/**
 * Tells a file of the tier from all others. A key's versions sort from the oldest.
 *
 * @param reference what the site's own entry holds if the data has moved here; empty for a copy that was pushed
 */
public record FileName(String site, String bucket, String key, long timeMillis, long sequence, String reference)
        implements Comparable<FileName> {
    public static final Coding<FileName> CODING = new Coding<>(FileName::writeTo, FileName::readFrom);

    private static final Comparator<String> AS_S3_LISTS = (left, right) ->
            left.equals(right) ? 0 : Arrays.compareUnsigned(left.getBytes(UTF_8), right.getBytes(UTF_8));
    private static final Comparator<FileName> ORDER = Comparator.comparing(FileName::site)
            .thenComparing(FileName::bucket)
            .thenComparing(FileName::key, AS_S3_LISTS)
            // A clock may have been set back between two versions, and a bucket may have been made again without
            // versioning.
            .thenComparingLong(name -> Math.max(name.timeMillis, VersionIds.millisOf(name.sequence)))
            .thenComparingLong(FileName::sequence)
            .thenComparingLong(FileName::timeMillis)
            .thenComparing(FileName::reference);

    /** What comes before every version of that key. */
    public static FileName before(String site, String bucket, String key) {
        return new FileName(site, bucket, key, 0, 0, "");
    }

    public boolean hasKeyOf(FileName other) {
        return site.equals(other.site) && bucket.equals(other.bucket) && key.equals(other.key);
    }

    public String path() {
        return bucket + "/" + key;
    }

    @Override
    public int compareTo(FileName other) {
        return ORDER.compare(this, other);
    }

    void writeTo(ByteSink sink) {
        sink.text(site)
                .text(bucket)
                .text(key)
                .varint(timeMillis)
                .varint(sequence)
                .text(reference);
    }

    static FileName readFrom(ByteSource source) throws CorruptDataException {
        return new FileName(
                source.text(), source.text(), source.text(), source.varint(), source.varint(), source.text());
    }
}
