/**
 * The open segment: a log that makes small commits durable with one shared sync. Its contents stay in memory until they
 * are sealed into packs, so its file is read only after a crash.
 */
@NullMarked
package io.onefold.core.internal.segment;

import org.jspecify.annotations.NullMarked;
