package io.onefold.objects.internal.entry;

import io.onefold.objects.BucketInfo;
import io.onefold.objects.internal.codec.Decoder;
import io.onefold.objects.internal.codec.Encoder;
import io.onefold.objects.internal.codec.Format;
import io.onefold.objects.internal.sorted.Entry;
import java.io.IOException;
import java.time.Instant;

/** A bucket. Its counts change in the same transaction as its objects, so they are exact after any crash. */
public record BucketEntry(String name, long id, Instant created, long objectCount, long sizeBytes)
        implements BucketInfo {

    public static BucketEntry decode(Entry entry) throws IOException {
        Fields fields = new Fields(entry, Format.BUCKET);
        Decoder usage = fields.get(Field.USAGE);
        return new BucketEntry(
                Names.nameOf(entry.key()),
                fields.get(Field.ID).number(),
                fields.time(),
                usage.number(),
                usage.number());
    }

    public Entry encode() {
        return new FieldWriter(Format.BUCKET)
                .number(Field.ID, id)
                .number(Field.TIME, created.toEpochMilli())
                .add(Field.USAGE, new Encoder().number(objectCount).number(sizeBytes))
                .toEntry(Names.BUCKETS.key(name));
    }

    public BucketEntry plus(long objects, long bytes) {
        return new BucketEntry(name, id, created, objectCount + objects, sizeBytes + bytes);
    }

    public byte[] objectKey(String key) {
        return Names.objects(id).key(key);
    }
}
