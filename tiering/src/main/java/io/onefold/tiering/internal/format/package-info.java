/** What the tier's objects are called and hold. docs/tier-format.md gives the bytes. */
@NullMarked
package io.onefold.tiering.internal.format;

import org.jspecify.annotations.NullMarked;
