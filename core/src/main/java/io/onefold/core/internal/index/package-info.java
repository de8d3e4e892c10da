/**
 * One machine's index of blocks and roots: RocksDB for what is in packs, and memory for what is in open segments. All of
 * it can be rebuilt, so it keeps no log and is never synced for a commit.
 */
@NullMarked
package io.onefold.core.internal.index;

import org.jspecify.annotations.NullMarked;
