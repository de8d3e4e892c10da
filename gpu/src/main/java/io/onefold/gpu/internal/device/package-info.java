/** Turns a GPU into a fingerprint device. Batches are queued, split to fit pooled buffers and run on several streams. */
@NullMarked
package io.onefold.gpu.internal.device;

import org.jspecify.annotations.NullMarked;
