/** Runs a Onefold node inside an application: a store, its S3 endpoint and its admin port. Start with {@link io.onefold.server.Node#builder}. */
@NullMarked
package io.onefold.server;

import org.jspecify.annotations.NullMarked;
