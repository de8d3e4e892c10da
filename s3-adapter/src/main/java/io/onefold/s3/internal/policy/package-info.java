/**
 * Bucket policies in Amazon's policy language: reading one, and asking what it says about an attempt. It does no I/O,
 * and knows nothing of owners or ACLs.
 */
@NullMarked
package io.onefold.s3.internal.policy;

import org.jspecify.annotations.NullMarked;
