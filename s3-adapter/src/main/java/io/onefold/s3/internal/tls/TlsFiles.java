package io.onefold.s3.internal.tls;

import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The last good pair that two PEM files have held. It compares their contents, so it sees any way of replacing them. */
public final class TlsFiles {
    private static final Logger LOG = LoggerFactory.getLogger(TlsFiles.class);

    /** Forward secrecy and authenticated encryption only. */
    private static final List<String> CIPHERS = List.of(
            "TLS_AES_128_GCM_SHA256",
            "TLS_AES_256_GCM_SHA384",
            "TLS_CHACHA20_POLY1305_SHA256",
            "TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256",
            "TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256",
            "TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384",
            "TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384",
            "TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305_SHA256",
            "TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305_SHA256");

    /** Where a pair is kept, which may be one file. */
    public record Location(Path certificateChain, Path privateKey) {}

    private record Loaded(PemFile chainFile, PemFile keyFile, SslContext context) {}

    private final Location location;
    private volatile Loaded loaded;
    private @Nullable String loggedFault;

    public TlsFiles(Location location) throws IOException {
        this.location = location;
        this.loaded = load(readChain(), readKey());
    }

    /** What a new connection uses. */
    public SslContext context() {
        return loaded.context();
    }

    /** Takes up a changed pair. One that cannot be used is logged once, and the old one stays. For one thread. */
    public void refresh() {
        try {
            PemFile chainFile = readChain();
            PemFile keyFile = readKey();
            if (!chainFile.hasSameText(loaded.chainFile()) || !keyFile.hasSameText(loaded.keyFile())) {
                loaded = load(chainFile, keyFile);
                LOG.info("Reloaded {}", chainFile);
            }
            loggedFault = null;
        } catch (IOException e) {
            if (!Objects.equals(e.getMessage(), loggedFault)) {
                loggedFault = e.getMessage();
                LOG.warn("Keeping the old TLS certificate: {}", loggedFault);
            }
        }
    }

    private PemFile readChain() throws IOException {
        return PemFile.read(location.certificateChain(), "certificate");
    }

    private PemFile readKey() throws IOException {
        return PemFile.read(location.privateKey(), "key");
    }

    private static Loaded load(PemFile chainFile, PemFile keyFile) throws IOException {
        Identity identity = Identity.of(chainFile, keyFile);
        SslContext context;
        try {
            context = SslContextBuilder.forServer(identity.key(), identity.chain())
                    .sslProvider(SslProvider.JDK)
                    .protocols("TLSv1.3", "TLSv1.2")
                    .ciphers(CIPHERS)
                    .build();
        } catch (SSLException e) {
            throw chainFile.fault("is not a chain in which each certificate is followed by its issuer's: "
                    + Objects.requireNonNullElse(e.getCause(), e).getMessage());
        }
        if (identity.chain().getFirst().getNotAfter().toInstant().isBefore(Instant.now())) {
            LOG.warn("Clients will refuse the TLS certificate {}: it has expired", identity);
        }
        return new Loaded(chainFile, keyFile, context);
    }
}
