/**
 * A durable sorted table: a log in front of a tree, under one root.
 * One thread appends batches to the log, and another merges it into the tree.
 */
@NullMarked
package io.onefold.objects.internal.table;

import org.jspecify.annotations.NullMarked;
