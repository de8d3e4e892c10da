/** The input and the report of {@code onefold plan}. The planning itself is the balancer's. */
@NullMarked
package io.onefold.server.internal.plan;

import org.jspecify.annotations.NullMarked;
