package io.onefold.objects.internal.entry;

import io.onefold.objects.BucketInfo;
import io.onefold.objects.BucketSettings;
import io.onefold.objects.Users;
import io.onefold.objects.internal.codec.Decoder;
import io.onefold.objects.internal.codec.Encoder;
import io.onefold.objects.internal.codec.Format;
import io.onefold.objects.internal.sorted.Entry;
import io.onefold.objects.internal.sorted.Keys;
import java.io.IOException;
import java.time.Instant;

/**
 * A bucket. Its counts change in the same transaction as its objects, so they are exact after any crash. Since every write
 * stores it again, it holds only the settings that writes need; the rest are in its {@link Annex}. Read and change
 * its usage and last sequence number through {@link Counts}.
 *
 * @param lastSequence the highest of {@link VersionIds} so far
 * @param settings without lifecycle rules and documents
 */
public record BucketEntry(
        String name,
        long id,
        Instant created,
        String owner,
        Usage usage,
        long lastSequence,
        BucketSettings settings,
        Annex annex)
        implements BucketInfo {
    public static BucketEntry empty(String name, long id, Instant created, String owner) {
        return new BucketEntry(name, id, created, owner, Usage.NONE, 0, BucketSettings.defaults(), Annex.NONE);
    }

    public static BucketEntry decode(Entry entry) throws IOException {
        Fields fields = new Fields(entry, Format.BUCKET);
        Decoder usage = fields.get(Field.USAGE);
        return new BucketEntry(
                Names.nameOf(entry.key()),
                fields.get(Field.ID).number(),
                fields.time(),
                fields.text(Field.OWNER, Users.FIRST),
                new Usage(usage.number(), usage.number(), usage.number(), usage.number()),
                fields.number(Field.SEQUENCE),
                SettingsCodec.bucketSettingsOf(fields),
                Annex.of(fields));
    }

    public Entry encode() {
        FieldWriter fields = new FieldWriter(Format.BUCKET)
                .number(Field.ID, id)
                .number(Field.TIME, created.toEpochMilli())
                .add(
                        Field.USAGE,
                        new Encoder()
                                .number(usage.objects())
                                .number(usage.versions())
                                .number(usage.sizeBytes())
                                .number(usage.uploadBytes()))
                .textUnless(Field.OWNER, owner, Users.FIRST)
                .numberUnlessZero(Field.SEQUENCE, lastSequence);
        SettingsCodec.add(fields, settings);
        annex.addTo(fields);
        return fields.toEntry(Names.BUCKETS.key(name));
    }

    public BucketEntry with(Usage changed, long sequence) {
        return new BucketEntry(name, id, created, owner, changed, sequence, settings, annex);
    }

    public BucketEntry with(BucketSettings changed, Annex rest) {
        return new BucketEntry(name, id, created, owner, usage, lastSequence, changed, rest);
    }

    public byte[] objectKey(String key) {
        return Names.objects(id).key(key);
    }

    public byte[] versionKey(String key, long sequence) {
        return Keys.concat(Names.versions(id).key(key), VersionIds.suffix(sequence));
    }

    @Override
    public long objectCount() {
        return usage.objects();
    }

    @Override
    public long versionCount() {
        return usage.versions();
    }

    @Override
    public long sizeBytes() {
        return usage.sizeBytes();
    }

    @Override
    public long uploadBytes() {
        return usage.uploadBytes();
    }
}
