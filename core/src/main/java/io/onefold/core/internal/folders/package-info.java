/**
 * The set of folders that a store lives in: which of them are there, and whether that is enough to write. A folder that
 * is missing or empty is a lost device, never proof that anything was deleted.
 */
@NullMarked
package io.onefold.core.internal.folders;

import org.jspecify.annotations.NullMarked;
