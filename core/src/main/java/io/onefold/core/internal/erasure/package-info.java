/** Reed-Solomon coding of equally long shards. Its inner loop runs on the Vector API or in plain Java, with the same output. */
@NullMarked
package io.onefold.core.internal.erasure;

import org.jspecify.annotations.NullMarked;
