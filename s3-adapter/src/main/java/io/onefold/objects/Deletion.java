package io.onefold.objects;

/** What to delete. It is immutable. */
public final class Deletion {
    private final String key;
    private final String versionId;
    private final Precondition precondition;
    private final boolean bypassesGovernance;

    private Deletion(String key, String versionId, Precondition precondition, boolean bypassesGovernance) {
        this.key = key;
        this.versionId = versionId;
        this.precondition = precondition;
        this.bypassesGovernance = bypassesGovernance;
    }

    /** The key's object. In a bucket with versioning this adds a delete marker. */
    public static Deletion of(String key) {
        return of(key, "");
    }

    /** One version or delete marker, for good. An empty id is the same as {@link #of(String)}. */
    public static Deletion of(String key, String versionId) {
        return new Deletion(key, versionId, Precondition.none(), false);
    }

    /** Only if this is true of the version that is named, or else of the current object. */
    public Deletion withPrecondition(Precondition precondition) {
        return new Deletion(key, versionId, precondition, bypassesGovernance);
    }

    /** Even under {@link RetentionMode#GOVERNANCE}. */
    public Deletion bypassingGovernance() {
        return new Deletion(key, versionId, precondition, true);
    }

    /** The key. */
    public String key() {
        return key;
    }

    /** The version, or an empty string. */
    public String versionId() {
        return versionId;
    }

    /** See {@link #withPrecondition}. */
    public Precondition precondition() {
        return precondition;
    }

    /** See {@link #bypassingGovernance}. */
    public boolean bypassesGovernance() {
        return bypassesGovernance;
    }
}
