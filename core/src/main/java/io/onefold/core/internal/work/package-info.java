/** The threads and the memory that a store's streams share. When either runs short a stream slows down; none waits for another. */
@NullMarked
package io.onefold.core.internal.work;

import org.jspecify.annotations.NullMarked;
