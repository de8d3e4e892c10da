/**
 * Buckets and objects with S3's semantics, on a Onefold store and with no server. Start at
 * {@link io.onefold.objects.ObjectStore}.
 */
@NullMarked
package io.onefold.objects;

import org.jspecify.annotations.NullMarked;
