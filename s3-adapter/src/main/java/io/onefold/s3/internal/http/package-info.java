/**
 * HTTP/1.1 on Netty for handlers that block. Event loops only move bytes, and each connection's requests run in order on
 * a virtual thread of its own.
 */
@NullMarked
package io.onefold.s3.internal.http;

import org.jspecify.annotations.NullMarked;
