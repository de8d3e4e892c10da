package io.onefold.s3.internal.access;

import java.util.Optional;
import java.util.stream.Stream;

/** Who owns what others write into a bucket. */
public enum Ownership {
    /** The bucket's owner, and ACLs count for nothing. */
    ENFORCED("BucketOwnerEnforced"),
    /** The bucket's owner, if the writer gives it full control. */
    PREFERRED("BucketOwnerPreferred"),
    WRITER("ObjectWriter");

    private final String s3Name;

    Ownership(String s3Name) {
        this.s3Name = s3Name;
    }

    public static Optional<Ownership> named(String s3Name) {
        return Stream.of(values()).filter(known -> known.s3Name.equals(s3Name)).findFirst();
    }

    public String s3Name() {
        return s3Name;
    }
}
