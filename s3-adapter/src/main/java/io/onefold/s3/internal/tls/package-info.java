/**
 * Turns a certificate chain and a private key in PEM files into what a TLS handshake needs. It follows the files as
 * they are renewed, and knows nothing of HTTP.
 */
@NullMarked
package io.onefold.s3.internal.tls;

import org.jspecify.annotations.NullMarked;
