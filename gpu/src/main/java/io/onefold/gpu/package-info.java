/** Fingerprints on NVIDIA GPUs. A store finds this jar by itself, so an application only puts it on the class path. */
@NullMarked
package io.onefold.gpu;

import org.jspecify.annotations.NullMarked;
