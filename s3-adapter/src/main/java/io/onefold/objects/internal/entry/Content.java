package io.onefold.objects.internal.entry;

import io.onefold.core.Blob;

/** The bytes of an object or a part. */
public record Content(Blob data, Digests digests) {}
