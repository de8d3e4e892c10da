/** The command line. Each command is one class, listed in {@code Commands}, and reaches the outside only through a {@code Terminal}. */
@NullMarked
package io.onefold.server.internal.cli;

import org.jspecify.annotations.NullMarked;
