/**
 * One order of commands for all nodes, from Apache Ratis. What the commands mean is not known here.
 */
@NullMarked
package io.onefold.server.internal.cluster.raft;

import org.jspecify.annotations.NullMarked;
