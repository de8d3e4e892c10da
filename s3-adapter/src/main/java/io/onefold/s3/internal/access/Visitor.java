package io.onefold.s3.internal.access;

import io.onefold.s3.internal.auth.Caller;
import io.onefold.s3.internal.wire.S3Request;
import java.net.InetAddress;
import org.jspecify.annotations.Nullable;

/**
 * A request, who sent it and by what way.
 *
 * @param tlsProtocol null without TLS
 */
public record Visitor(
        S3Request request,
        Caller caller,
        InetAddress address,
        @Nullable String tlsProtocol) {}
