/**
 * Fingerprinting on neighbours, after CROCUS. Nodes report their load, and each is one more device for the others' schedulers.
 */
@NullMarked
package io.onefold.server.internal.cluster.share;

import org.jspecify.annotations.NullMarked;
