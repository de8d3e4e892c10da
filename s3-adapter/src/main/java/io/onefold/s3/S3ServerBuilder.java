package io.onefold.s3;

import static java.util.Objects.requireNonNull;

import io.micrometer.core.instrument.MeterRegistry;
import io.onefold.objects.Expired;
import io.onefold.objects.ObjectStore;
import io.onefold.objects.Users;
import io.onefold.s3.internal.Capacity;
import io.onefold.s3.internal.Meters;
import io.onefold.s3.internal.RunningServer;
import io.onefold.s3.internal.ServerSettings;
import io.onefold.s3.internal.auth.Authenticator;
import io.onefold.s3.internal.calls.RequestObserver;
import io.onefold.s3.internal.tls.TlsFiles;
import io.onefold.s3.internal.wire.Domains;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Configures and starts a server. Start with {@link S3Server#builder}. */
public final class S3ServerBuilder {
    private static final Pattern ACCESS_KEY = Pattern.compile("[!-~&&[^/,]]{1,128}");
    private static final Pattern REGION = Pattern.compile("[A-Za-z0-9_-]{1,64}");
    private static final Pattern DOMAIN = Pattern.compile("(?!.*\\.\\.)(?![0-9.]+$)\\w[\\w.-]{0,253}");

    private final ObjectStore objects;
    private final Map<String, Authenticator.Key> keys = new HashMap<>();
    private final List<String> domains = new ArrayList<>();
    private TlsFiles.@Nullable Location tls;
    private InetSocketAddress address = new InetSocketAddress(InetAddress.getLoopbackAddress(), 9000);
    private @Nullable String region;
    private Duration gracePeriod = Duration.ofSeconds(30);
    private Duration lifecycleInterval = Duration.ofHours(1);
    private @Nullable MeterRegistry registry;
    private @Nullable Consumer<List<AuditEvent>> audit;
    private Consumer<List<Expired>> expiryAudit = deletions -> {};

    S3ServerBuilder(ObjectStore objects) {
        this.objects = requireNonNull(objects);
    }

    /** Where to listen; the default is port 9000 on loopback. Port 0 picks a free one. */
    public S3ServerBuilder listen(InetSocketAddress address) {
        if (address.isUnresolved()) {
            throw new IllegalArgumentException("the host " + address.getHostString() + " has no known address");
        }
        this.address = address;
        return this;
    }

    /**
     * Serves HTTPS only, with TLS 1.2 and 1.3. Both files are PEM, and they may be the same file. They are read by {@link
     * #start}, and again within seconds of a change; if the new pair cannot be used, that is logged and the old one stays.
     *
     * @param certificateChain the server's certificate, followed by those of its issuers
     * @param privateKey an RSA, EC or Ed25519 key without a passphrase, in PKCS#8 or OpenSSL's traditional form
     */
    public S3ServerBuilder tls(Path certificateChain, Path privateKey) {
        this.tls = new TlsFiles.Location(requireNonNull(certificateChain), requireNonNull(privateKey));
        return this;
    }

    /**
     * Adds a domain, such as {@code s3.example.com}, under which a request to {@code BUCKET.s3.example.com} is for that
     * bucket. A request to any other host has its bucket in the path.
     */
    public S3ServerBuilder domain(String domain) {
        if (!DOMAIN.matcher(domain).matches()) {
            throw new IllegalArgumentException("a domain is a host name such as s3.example.com, with no scheme, port or"
                    + " wildcard, and not an IP address: " + domain);
        }
        domains.add(domain);
        return this;
    }

    /**
     * Adds a key pair for the user {@link Users#FIRST}. It is not stored and cannot be revoked while this server runs. The
     * keys in {@link ObjectStore#users} work without this.
     */
    public S3ServerBuilder credentials(String accessKey, String secretKey) {
        if (!ACCESS_KEY.matcher(accessKey).matches()) {
            throw new IllegalArgumentException(
                    "an access key has 1 to 128 printable ASCII characters, and no space, slash or comma");
        }
        if (secretKey.isEmpty()) {
            throw new IllegalArgumentException("a secret key must not be empty");
        }
        if (keys.putIfAbsent(accessKey, new Authenticator.Key(Users.FIRST, secretKey)) != null) {
            throw new IllegalArgumentException("that access key already has a secret key");
        }
        return this;
    }

    /**
     * The one region that requests must be signed for. By default any is accepted, so that clients need no setting, and
     * buckets are said to be in {@code us-east-1}.
     */
    public S3ServerBuilder region(String region) {
        if (!REGION.matcher(region).matches()) {
            throw new IllegalArgumentException("a region has 1 to 64 letters, digits, hyphens and underscores");
        }
        this.region = region;
        return this;
    }

    /** How long {@link S3Server#close} waits for the requests in flight; the default is 30 seconds. */
    public S3ServerBuilder gracePeriod(Duration gracePeriod) {
        if (gracePeriod.isNegative()) {
            throw new IllegalArgumentException("a grace period must not be negative: " + gracePeriod);
        }
        this.gracePeriod = gracePeriod;
        return this;
    }

    /**
     * The pause between runs of {@link ObjectStore#expire}; the default is an hour. The first run comes a minute after the
     * start, or after this pause if that is shorter.
     */
    public S3ServerBuilder lifecycleInterval(Duration interval) {
        if (!interval.isPositive()) {
            throw new IllegalArgumentException("a lifecycle interval must be positive: " + interval);
        }
        this.lifecycleInterval = interval;
        return this;
    }

    /** Reports the server's meters to {@code registry}. Only this call needs Micrometer on the class path. */
    public S3ServerBuilder metrics(MeterRegistry registry) {
        this.registry = requireNonNull(registry);
        return this;
    }

    /**
     * Tells {@code listener} of each request that changes something, once it is answered, and of each such request of a known user
     * that fails. DeleteObjects has a change for each key. The listener runs on the requests' threads, and must not throw.
     */
    public S3ServerBuilder audit(Consumer<List<AuditEvent>> listener) {
        this.audit = requireNonNull(listener);
        return this;
    }

    /** Tells {@code listener} what this server's runs of the lifecycle rules delete. It must not throw. */
    public S3ServerBuilder auditExpiry(Consumer<List<Expired>> listener) {
        this.expiryAudit = requireNonNull(listener);
        return this;
    }

    /**
     * Binds the address and starts to serve.
     *
     * @throws java.net.BindException if the address is in use, not allowed or not this machine's
     * @throws IOException if the {@linkplain #tls TLS files} cannot be used
     */
    public S3Server start() throws IOException {
        List<RequestObserver> observers = new ArrayList<>();
        if (registry != null) {
            observers.add(Meters.in(registry));
        }
        if (audit != null) {
            observers.add(RequestObserver.ofChanges(audit));
        }
        return new RunningServer(
                objects,
                new ServerSettings(
                        address, tls, new Domains(domains), Map.copyOf(keys), region, gracePeriod, lifecycleInterval),
                Capacity.forHeap(Runtime.getRuntime().maxMemory()),
                observers,
                expiryAudit);
    }
}
