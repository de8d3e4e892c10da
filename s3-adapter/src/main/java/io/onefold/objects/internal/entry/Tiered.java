package io.onefold.objects.internal.entry;

import io.onefold.core.CorruptDataException;
import io.onefold.objects.ObjectInfo;
import io.onefold.objects.internal.codec.Decoder;
import io.onefold.objects.internal.codec.Encoder;
import org.jspecify.annotations.Nullable;

/**
 * A version's place in the cloud tier. Deleting the version releases it.
 *
 * @param reference its own, which no other version or copy has
 * @param storageClass {@code STANDARD} until the tier is known to have the data
 * @param restoredUntilMillis 0 unless a restore has been asked for and has not run out
 * @param isLocal whether the entry has the data too
 */
public record Tiered(String reference, String storageClass, long restoredUntilMillis, boolean isLocal) {
    public boolean hasMoved() {
        return !storageClass.equals(ObjectInfo.STANDARD);
    }

    static @Nullable Tiered of(Fields fields) throws CorruptDataException {
        if (!fields.has(Field.TIER)) {
            return null;
        }
        Decoder in = fields.get(Field.TIER);
        return new Tiered(in.text(), in.text(), in.number(), fields.has(Field.DATA));
    }

    void addTo(FieldWriter fields) {
        fields.add(Field.TIER, new Encoder().text(reference).text(storageClass).number(restoredUntilMillis));
    }
}
