package io.onefold.s3.internal.policy;

/** What a policy says about an attempt. */
public enum Verdict {
    /** A statement allows it, and none denies it. */
    ALLOW,
    /** A statement denies it, which nothing overrides. */
    DENY,
    /** No statement applies. */
    SILENT
}
