/**
 * What the web console needs beyond the commands' API: its files, who is logged in, and its views of the store. It knows nothing
 * of HTTP, and the admin port loads it at the first use.
 */
@NullMarked
package io.onefold.server.internal.console;

import org.jspecify.annotations.NullMarked;
