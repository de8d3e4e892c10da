/** The admin port: health, metrics, and the API through which commands reach a store that a server holds. Both ends of that API are here. */
@NullMarked
package io.onefold.server.internal.admin;

import org.jspecify.annotations.NullMarked;
