package io.onefold.s3.internal.settings;

import io.onefold.objects.BucketSettings;

/** The texts that the server keeps in a bucket's settings. Their names are part of the stored format. */
public enum Document {
    POLICY("s3.policy"),
    ACL("s3.acl"),
    OWNERSHIP("s3.ownership"),
    PUBLIC_BLOCK("s3.public-access-block"),
    CORS("s3.cors"),
    TAGS("s3.tags"),
    REGION("s3.region"),
    /** Present if the lifecycle rules came with Prefix in place of Filter, as they are then given back. */
    OLD_LIFECYCLE_FORM("s3.lifecycle-prefixes");

    private final String storedName;

    Document(String storedName) {
        this.storedName = storedName;
    }

    /** Empty if it is not set. */
    public String in(BucketSettings settings) {
        return settings.documents().getOrDefault(storedName, "");
    }

    public BucketSettings set(BucketSettings settings, String text) {
        return settings.withDocument(storedName, text);
    }
}
