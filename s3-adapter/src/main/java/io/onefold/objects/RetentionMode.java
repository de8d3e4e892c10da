package io.onefold.objects;

/** How firmly a version is retained. Each constant has the name that S3 gives it. */
public enum RetentionMode {
    /** A call that says it bypasses governance may remove the version or weaken its retention. */
    GOVERNANCE,
    /** No call removes the version or weakens its retention. */
    COMPLIANCE
}
