/** SHA-256 of many blocks at once. The JDK hashes one at a time, where a vector has room for a block in each lane. */
@NullMarked
package io.onefold.core.internal.digest;

import org.jspecify.annotations.NullMarked;
