/**
 * Time and threads for the cluster, behind an interface that a simulation can drive from a seed.
 */
@NullMarked
package io.onefold.server.internal.cluster.work;

import org.jspecify.annotations.NullMarked;
