/** The secrets that a node keeps in its data folder. Only the folder's owner can read them. */
@NullMarked
package io.onefold.server.internal.node;

import org.jspecify.annotations.NullMarked;
