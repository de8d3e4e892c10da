package io.onefold.s3.internal;

import io.onefold.s3.internal.auth.Authenticator;
import io.onefold.s3.internal.tls.TlsFiles;
import io.onefold.s3.internal.wire.Domains;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the builder was told.
 *
 * @param tls null for plain HTTP
 * @param keys those beside the store's own, by access key
 * @param region null for any
 */
public record ServerSettings(
        InetSocketAddress address,
        TlsFiles.@Nullable Location tls,
        Domains domains,
        Map<String, Authenticator.Key> keys,
        @Nullable String region,
        Duration gracePeriod,
        Duration lifecycleInterval) {}
