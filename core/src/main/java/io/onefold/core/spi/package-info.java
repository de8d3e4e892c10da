/** For those who give a store another place to compute fingerprints, such as a GPU. Applications do not need it. */
@NullMarked
package io.onefold.core.spi;

import org.jspecify.annotations.NullMarked;
