/** What the commands need from a store, as one narrow interface. Its embedded implementation is here, and the remote one is beside the admin API. */
@NullMarked
package io.onefold.server.internal.storage;

import org.jspecify.annotations.NullMarked;
