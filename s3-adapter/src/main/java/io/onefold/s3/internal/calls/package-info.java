/**
 * S3's calls, each turning a request into a call on the object store and the result into a response. {@code Routes} is
 * the one table of them, and {@code Access} the one place that decides who may make them.
 */
@NullMarked
package io.onefold.s3.internal.calls;

import org.jspecify.annotations.NullMarked;
