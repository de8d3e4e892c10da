/** Helps {@code bin/onefold} to start quickly and quietly. Most of it runs once for each build and JDK. */
@NullMarked
package io.onefold.server.internal.launch;

import org.jspecify.annotations.NullMarked;
