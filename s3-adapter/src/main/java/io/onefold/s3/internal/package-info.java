/**
 * Puts the transport, the authenticator and the calls together as a running server. Nothing in or under this package is
 * promised to other modules.
 */
@NullMarked
package io.onefold.s3.internal;

import org.jspecify.annotations.NullMarked;
