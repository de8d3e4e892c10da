package io.onefold.objects.internal.entry;

import io.onefold.objects.BucketSettings;
import io.onefold.objects.ObjectStoreException;
import io.onefold.objects.internal.codec.Decoder;
import io.onefold.objects.internal.codec.Encoder;
import io.onefold.objects.internal.codec.Format;
import io.onefold.objects.internal.sorted.Entry;
import io.onefold.objects.internal.sorted.Keys;
import io.onefold.objects.internal.table.Transaction;
import io.onefold.objects.internal.table.View;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Where a bucket's lifecycle rules and documents are: in pieces, since together they can be larger than an entry.
 *
 * @param revision rises with every change of any of the bucket's settings, and each piece repeats it
 */
public record Annex(long revision, int pieces) {
    static final Annex NONE = new Annex(0, 0);

    private static final int PIECE_BYTES = 32 << 10;
    private static final int MAX_PIECES = 32;

    static Annex of(Fields fields) throws IOException {
        if (!fields.has(Field.ANNEX)) {
            return NONE;
        }
        Decoder in = fields.get(Field.ANNEX);
        return new Annex(in.number(), in.numberUpTo(MAX_PIECES));
    }

    void addTo(FieldWriter fields) {
        if (revision > 0) {
            fields.add(Field.ANNEX, new Encoder().number(revision).number(pieces));
        }
    }

    /** Stores all of a bucket's settings. */
    public static BucketEntry write(Transaction transaction, BucketEntry bucket, BucketSettings settings)
            throws ObjectStoreException {
        boolean isEmpty = settings.lifecycle().isEmpty() && settings.documents().isEmpty();
        byte[] bytes = isEmpty ? new byte[0] : SettingsCodec.encodeAnnex(settings);
        Annex annex = new Annex(bucket.annex().revision + 1, Math.ceilDiv(bytes.length, PIECE_BYTES));
        if (annex.pieces > MAX_PIECES) {
            throw new ObjectStoreException(
                    ObjectStoreException.Reason.INVALID_REQUEST, "a bucket's rules and documents take at most 1 MiB");
        }
        annex.cut(bucket, bytes).forEach(transaction::put);
        for (int i = annex.pieces; i < bucket.annex().pieces; i++) {
            transaction.delete(key(bucket, i));
        }
        BucketEntry changed = bucket.with(settings, annex);
        transaction.put(changed.encode());
        return changed;
    }

    /** The pieces of a bucket that has some, with other settings of the same stored length in them. */
    public static List<Entry> rewritten(BucketEntry bucket, BucketSettings settings) {
        return bucket.annex().cut(bucket, SettingsCodec.encodeAnnex(settings));
    }

    private List<Entry> cut(BucketEntry bucket, byte[] bytes) {
        List<Entry> entries = new ArrayList<>();
        for (int i = 0; i < pieces; i++) {
            byte[] piece = Arrays.copyOfRange(bytes, i * PIECE_BYTES, Math.min(bytes.length, (i + 1) * PIECE_BYTES));
            entries.add(Entry.of(
                    key(bucket, i), Encoder.of(Format.ANNEX).number(revision).bytes(piece)));
        }
        return entries;
    }

    /** All of a bucket's settings. */
    public static BucketSettings read(View table, BucketEntry bucket) throws IOException {
        if (bucket.annex().pieces == 0) {
            return bucket.settings();
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        for (int i = 0; i < bucket.annex().pieces; i++) {
            Entry piece = table.get(key(bucket, i));
            Decoder in = piece == null ? null : piece.decoder().expect(Format.ANNEX);
            if (in == null || in.number() != bucket.annex().revision) {
                throw Decoder.malformed("a piece of the settings of bucket '" + bucket.name() + "' is missing");
            }
            bytes.writeBytes(in.bytes());
        }
        return SettingsCodec.withAnnex(bucket.settings(), new Decoder(bytes.toByteArray(), List.of()));
    }

    /** About what the settings take on the heap. */
    public int weightBytes() {
        return 512 + 4 * pieces * PIECE_BYTES;
    }

    private static byte[] key(BucketEntry bucket, int piece) {
        return Keys.concat(Names.annex(bucket.id()).key(""), new byte[] {(byte) piece});
    }
}
