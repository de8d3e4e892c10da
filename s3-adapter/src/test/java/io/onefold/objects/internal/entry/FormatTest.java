package io.onefold.objects.internal.entry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.onefold.core.CorruptDataException;
import io.onefold.core.FormatTooNewException;
import io.onefold.objects.Users;
import io.onefold.objects.internal.sorted.Entry;
import java.io.IOException;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;

class FormatTest {
    private static final BucketEntry BUCKET =
            BucketEntry.empty("abc", 7, Instant.ofEpochMilli(300), Users.FIRST).with(new Usage(2, 0, 5, 0), 0);
    /** The example in docs/objects-format.md. */
    private static final String KEY = "0000000000000000" + "01" + "62636400";

    private static final String VALUE = "4201" + "01010700" + "0302ac0200" + "05040200050000";

    @Test
    void aBucketIsStoredAsDocumented() throws IOException {
        assertThat(HexFormat.of().formatHex(BUCKET.encode().key())).isEqualTo(KEY);
        assertThat(HexFormat.of().formatHex(BUCKET.encode().value())).isEqualTo(VALUE);
        assertThat(decode(VALUE)).isEqualTo(BUCKET);
    }

    @Test
    void anUnknownOptionalFieldIsSkipped() throws IOException {
        assertThat(decode(VALUE + "6402ffff00")).isEqualTo(BUCKET);
    }

    @Test
    void anUnknownRequiredFieldOrVersionIsTooNew() {
        assertThatThrownBy(() -> decode(VALUE + "650000")).isInstanceOf(FormatTooNewException.class);
        assertThatThrownBy(() -> decode("4202" + VALUE.substring(4))).isInstanceOf(FormatTooNewException.class);
    }

    @Test
    void aValueThatIsCutShortIsCorrupt() {
        for (int length = 0; length < VALUE.length(); length += 2) {
            String cut = VALUE.substring(0, length);
            assertThatThrownBy(() -> decode(cut)).as(cut).isInstanceOf(CorruptDataException.class);
        }
    }

    private static BucketEntry decode(String value) throws IOException {
        return BucketEntry.decode(
                Entry.of(HexFormat.of().parseHex(KEY), HexFormat.of().parseHex(value), List.of()));
    }
}
