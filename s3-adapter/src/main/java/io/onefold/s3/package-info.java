/**
 * Serves an object store to S3 clients over HTTP. Start at {@link io.onefold.s3.S3Server}.
 */
@NullMarked
package io.onefold.s3;

import org.jspecify.annotations.NullMarked;
