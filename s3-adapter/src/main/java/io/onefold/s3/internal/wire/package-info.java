/**
 * S3's vocabulary on top of HTTP: a parsed request, the errors, and the encodings of paths, headers, dates and XML. It
 * knows nothing of signatures or storage.
 */
@NullMarked
package io.onefold.s3.internal.wire;

import org.jspecify.annotations.NullMarked;
