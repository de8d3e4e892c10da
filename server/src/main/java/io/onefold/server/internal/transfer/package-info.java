/** Moves files and folders into a store and back. It decides what becomes of every kind of file, and keeps a restore inside its target. */
@NullMarked
package io.onefold.server.internal.transfer;

import org.jspecify.annotations.NullMarked;
