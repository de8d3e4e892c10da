/** What a node and the commands write about their work: the log on standard error, and the audit log in a file. */
@NullMarked
package io.onefold.server.internal.log;

import org.jspecify.annotations.NullMarked;
