/** Finds out where packs are, by asking the sites of their groups: about one pack, or for a list of all. */
@NullMarked
package io.onefold.server.internal.cluster.survey;

import org.jspecify.annotations.NullMarked;
