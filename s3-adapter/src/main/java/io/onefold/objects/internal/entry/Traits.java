package io.onefold.objects.internal.entry;

import io.onefold.objects.ObjectMetadata;
import io.onefold.objects.ObjectSettings;
import io.onefold.objects.internal.cipher.KeyCheck;
import io.onefold.objects.internal.codec.Encoder;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * What a writer says about an object, apart from its bytes.
 *
 * @param keyCheck present if the bytes are encrypted with a customer's key
 */
public record Traits(
        ObjectMetadata metadata,
        ObjectSettings settings,
        @Nullable KeyCheck keyCheck) {
    static Traits of(Fields fields) throws IOException {
        return new Traits(
                ValueCodecs.metadataOf(fields),
                SettingsCodec.objectSettingsOf(fields),
                fields.has(Field.KEY_CHECK)
                        ? new KeyCheck(fields.get(Field.KEY_CHECK).raw(KeyCheck.BYTES))
                        : null);
    }

    void addTo(FieldWriter fields) {
        ValueCodecs.add(fields, metadata);
        SettingsCodec.add(fields, settings);
        if (keyCheck != null) {
            fields.add(Field.KEY_CHECK, new Encoder().raw(keyCheck.toBytes()));
        }
    }

    public Traits with(ObjectSettings changed) {
        return new Traits(metadata, changed, keyCheck);
    }
}
