/** Encrypts an object's bytes with a key that the caller holds. The store sees only the result, and never the key. */
@NullMarked
package io.onefold.objects.internal.cipher;

import org.jspecify.annotations.NullMarked;
