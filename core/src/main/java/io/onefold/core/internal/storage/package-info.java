/**
 * The three interfaces that the block store stands on: the index, the packs and the roots. Where the bytes are, on one
 * machine or on many, is decided behind them.
 */
@NullMarked
package io.onefold.core.internal.storage;

import org.jspecify.annotations.NullMarked;
