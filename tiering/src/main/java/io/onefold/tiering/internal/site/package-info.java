/** A store's side of BatchDedup: it sends its files' recipes, and uploads the containers that it is given. */
@NullMarked
package io.onefold.tiering.internal.site;

import org.jspecify.annotations.NullMarked;
