/**
 * Uploads from an HTML form: its fields, the policy that signs them, and the file as a stream. It knows nothing of the
 * store, or of what the signer may do.
 */
@NullMarked
package io.onefold.s3.internal.post;

import org.jspecify.annotations.NullMarked;
