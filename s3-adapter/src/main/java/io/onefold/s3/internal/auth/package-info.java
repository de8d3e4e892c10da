/**
 * Finds out who sent a request, by AWS Signature Version 4 or 2. What that caller may do is decided elsewhere.
 */
@NullMarked
package io.onefold.s3.internal.auth;

import org.jspecify.annotations.NullMarked;
