/**
 * Collection: marks what the roots and the sessions reach, and rewrites the packs that hold too little of it. It runs
 * beside reads and writes, and what outgrows its memory spills into the index.
 */
@NullMarked
package io.onefold.core.internal.collect;

import org.jspecify.annotations.NullMarked;
