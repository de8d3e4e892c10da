/**
 * The keys of an encrypted store, and their stand-ins in one that is not. Everything is the JDK's AES-256-GCM,
 * HMAC-SHA256 and PBKDF2.
 */
@NullMarked
package io.onefold.core.internal.crypto;

import org.jspecify.annotations.NullMarked;
