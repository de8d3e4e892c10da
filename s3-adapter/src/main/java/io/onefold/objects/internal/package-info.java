/**
 * The object store: S3's rules for buckets, objects and uploads, as reads and transactions on one sorted table.
 * Data is streamed on the caller's thread, and only the change of metadata goes through the table's sequencer.
 */
@NullMarked
package io.onefold.objects.internal;

import org.jspecify.annotations.NullMarked;
