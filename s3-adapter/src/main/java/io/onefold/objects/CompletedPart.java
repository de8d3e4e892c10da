package io.onefold.objects;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Names a part that is to go into the object, and says what it must hold. */
public final class CompletedPart {
    private final int number;
    private final String etag;
    private final @Nullable Checksum checksum;

    private CompletedPart(int number, String etag, @Nullable Checksum checksum) {
        this.number = number;
        this.etag = etag;
        this.checksum = checksum;
    }

    /** The part with this number and ETag, which has no quotes. */
    public static CompletedPart of(int number, String etag) {
        return new CompletedPart(number, etag, null);
    }

    /** The part with this number, ETag and checksum. An upload with a composite checksum needs this form. */
    public static CompletedPart of(int number, String etag, Checksum checksum) {
        return new CompletedPart(number, etag, checksum);
    }

    /** The part just as it was stored. */
    public static CompletedPart of(PartInfo part) {
        return new CompletedPart(part.number(), part.etag(), part.checksum().orElse(null));
    }

    /** The part's number. */
    public int number() {
        return number;
    }

    /** The ETag that it must have. */
    public String etag() {
        return etag;
    }

    /** The checksum that it must have. */
    public Optional<Checksum> checksum() {
        return Optional.ofNullable(checksum);
    }
}
