/**
 * Tests that span modules or processes. They run the server and the commands as a user would, each in its own JVM, and
 * hold the modules to their boundaries.
 */
@NullMarked
package io.onefold.it;

import org.jspecify.annotations.NullMarked;
