/**
 * What the leader does for all: noticing who is down, planning where components belong, starting their moves, and choosing the
 * voters. It keeps nothing that the next leader would miss.
 */
@NullMarked
package io.onefold.server.internal.cluster.lead;

import org.jspecify.annotations.NullMarked;
