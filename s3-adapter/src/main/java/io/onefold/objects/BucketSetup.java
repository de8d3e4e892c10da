package io.onefold.objects;

/** A bucket and its settings at one moment. */
public record BucketSetup(BucketIdentity bucket, BucketSettings settings) {}
