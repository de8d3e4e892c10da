/**
 * A bucket's rules for requests from web pages of other origins, and the headers by which browsers learn of them. They
 * grant no access, and this package knows nothing of the store.
 */
@NullMarked
package io.onefold.s3.internal.cors;

import org.jspecify.annotations.NullMarked;
