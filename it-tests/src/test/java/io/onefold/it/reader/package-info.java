/**
 * A second reader of a store, written from docs/format.md and docs/objects-format.md, which shares no code with the
 * product. Its test fails when the product writes something that those pages do not describe.
 */
@NullMarked
package io.onefold.it.reader;

import org.jspecify.annotations.NullMarked;
