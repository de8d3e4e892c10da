package io.onefold.objects.internal.entry;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.onefold.objects.ChecksumAlgorithm;
import io.onefold.objects.ChecksumType;
import io.onefold.objects.ObjectSettings;
import io.onefold.objects.UploadInfo;
import io.onefold.objects.internal.codec.Format;
import io.onefold.objects.internal.sorted.Entry;
import io.onefold.objects.internal.sorted.Keys;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.HexFormat;
import java.util.Optional;

/** An unfinished upload. Its parts are in a section of their own, so that a listing of uploads does not meet them. */
public record UploadEntry(
        long bucketId,
        String key,
        String uploadId,
        Instant initiated,
        String initiator,
        String note,
        Traits traits,
        Optional<ChecksumPlan> plan)
        implements UploadInfo {
    private static final int ID_CHARACTERS = 32;

    /** The number makes ids sort by age, and the random half keeps one from being guessed. */
    public static String id(long number, long random) {
        return HexFormat.of().toHexDigits(number) + HexFormat.of().toHexDigits(random);
    }

    static String idBefore(byte[] key, int end) {
        return new String(key, end - ID_CHARACTERS, ID_CHARACTERS, UTF_8);
    }

    public static UploadEntry decode(Entry entry) throws IOException {
        Fields fields = new Fields(entry, Format.UPLOAD);
        byte[] key = entry.key();
        return new UploadEntry(
                ByteBuffer.wrap(key).getLong(),
                Names.nameOf(key),
                idBefore(key, key.length),
                fields.time(),
                fields.text(Field.INITIATOR, ""),
                fields.text(Field.NOTE, ""),
                Traits.of(fields),
                fields.has(Field.CHECKSUM_PLAN)
                        ? Optional.of(ValueCodecs.readPlan(fields.get(Field.CHECKSUM_PLAN)))
                        : Optional.empty());
    }

    public Entry encode() {
        FieldWriter fields = new FieldWriter(Format.UPLOAD).number(Field.TIME, initiated.toEpochMilli());
        traits.addTo(fields.textUnless(Field.INITIATOR, initiator, "").textUnless(Field.NOTE, note, ""));
        plan.ifPresent(value -> fields.add(Field.CHECKSUM_PLAN, ValueCodecs.encode(value)));
        return fields.toEntry(tableKey());
    }

    public byte[] tableKey() {
        return Names.uploads(bucketId).key(key, uploadId);
    }

    public byte[] partsPrefix() {
        return Names.parts(bucketId).key(key, uploadId);
    }

    public byte[] partKey(int number) {
        return Keys.concat(partsPrefix(), new byte[] {(byte) (number >> 8), (byte) number});
    }

    @Override
    public Optional<ChecksumAlgorithm> checksumAlgorithm() {
        return plan.map(ChecksumPlan::algorithm);
    }

    @Override
    public Optional<ChecksumType> checksumType() {
        return plan.map(ChecksumPlan::type);
    }

    @Override
    public ObjectSettings settings() {
        return traits.settings();
    }

    @Override
    public boolean needsCustomerKey() {
        return traits.keyCheck() != null;
    }
}
