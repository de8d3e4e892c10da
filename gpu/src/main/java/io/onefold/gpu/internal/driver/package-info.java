/** The few calls that the backend makes to CUDA's driver. Only this package knows JCuda. */
@NullMarked
package io.onefold.gpu.internal.driver;

import org.jspecify.annotations.NullMarked;
