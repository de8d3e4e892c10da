/** Years of backups through the real cost policies, with a bill that is worked out apart from them. */
@NullMarked
package io.onefold.tiering.internal.simulate;

import org.jspecify.annotations.NullMarked;
