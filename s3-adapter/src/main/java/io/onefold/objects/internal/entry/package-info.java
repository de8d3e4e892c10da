/**
 * How buckets, objects, uploads and parts are stored as the table's keys and values.
 * Values are tagged fields, so that they can grow.
 */
@NullMarked
package io.onefold.objects.internal.entry;

import org.jspecify.annotations.NullMarked;
