/** What the cloud charges, and the choices that follow from it. The batch jobs and the simulation use the same ones. */
@NullMarked
package io.onefold.tiering.internal.cost;

import org.jspecify.annotations.NullMarked;
