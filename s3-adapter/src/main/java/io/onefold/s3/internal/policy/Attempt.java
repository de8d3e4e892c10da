package io.onefold.s3.internal.policy;

/**
 * One permission that a request needs.
 *
 * @param user empty if the caller is anonymous
 * @param key empty for an action on the bucket
 */
public record Attempt(Action action, String user, String bucket, String key, Facts facts) {}
