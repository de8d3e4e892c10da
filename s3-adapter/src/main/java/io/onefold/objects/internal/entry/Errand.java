package io.onefold.objects.internal.entry;

import static java.util.Objects.requireNonNull;

import io.onefold.objects.internal.codec.Decoder;
import io.onefold.objects.internal.codec.Encoder;
import io.onefold.objects.internal.codec.Format;
import io.onefold.objects.internal.sorted.Entry;
import java.io.IOException;
import java.util.HexFormat;

/** Work for the cloud tier that a change of a version leaves behind, written in the same transaction. */
public record Errand(String bucket, String key, long timeMillis, long sequence, String reference) {
    public static Errand of(String bucket, ObjectEntry.Summary version) {
        return new Errand(
                bucket,
                version.key(),
                version.lastModified().toEpochMilli(),
                version.sequence(),
                requireNonNull(version.tiered()).reference());
    }

    /** The version is gone, so its file in the tier is to be. */
    public Entry asTombstone() {
        return encode(Names.TOMBSTONES.key(reference));
    }

    /** The version's data is to be brought back, or let go again, at that time. */
    public Entry asReminder(long dueMillis) {
        return encode(Names.REMINDERS.key(HexFormat.of().toHexDigits(dueMillis), reference));
    }

    public static long dueMillisOf(Entry reminder) {
        return HexFormat.fromHexDigitsToLong(Names.nameOf(reminder.key()));
    }

    private Entry encode(byte[] tableKey) {
        return Entry.of(
                tableKey,
                Encoder.of(Format.ERRAND)
                        .text(bucket)
                        .text(key)
                        .number(timeMillis)
                        .number(sequence)
                        .text(reference));
    }

    public static Errand decode(Entry entry) throws IOException {
        Decoder in = entry.decoder().expect(Format.ERRAND);
        return new Errand(in.text(), in.text(), in.number(), in.number(), in.text());
    }
}
