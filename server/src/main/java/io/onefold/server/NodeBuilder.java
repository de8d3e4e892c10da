package io.onefold.server;

import static java.util.Objects.requireNonNull;

import io.micrometer.core.instrument.FunctionCounter;
import io.onefold.core.Onefold;
import io.onefold.core.OnefoldBuilder;
import io.onefold.core.Secret;
import io.onefold.core.StoreLockedException;
import io.onefold.core.WrongKeyException;
import io.onefold.objects.ObjectStore;
import io.onefold.s3.S3Server;
import io.onefold.s3.S3ServerBuilder;
import io.onefold.server.internal.admin.AdminAccess;
import io.onefold.server.internal.admin.AdminServer;
import io.onefold.server.internal.admin.Metrics;
import io.onefold.server.internal.admin.Urls;
import io.onefold.server.internal.cluster.node.ClusterNode;
import io.onefold.server.internal.cluster.node.NodeSettings;
import io.onefold.server.internal.console.ConsoleSetup;
import io.onefold.server.internal.log.AuditEntry;
import io.onefold.server.internal.log.AuditLog;
import io.onefold.server.internal.node.Credentials;
import io.onefold.server.internal.node.DataFolders;
import io.onefold.server.internal.node.History;
import io.onefold.server.internal.storage.EmbeddedStorage;
import io.onefold.server.internal.storage.JobKind;
import io.onefold.server.internal.upkeep.Schedule;
import io.onefold.tiering.internal.cloud.Throttle;
import io.onefold.tiering.internal.job.TariffChoice;
import io.onefold.tiering.internal.site.Push;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Configures and starts a node. Start with {@link Node#builder}. */
public final class NodeBuilder {
    private static final Duration LONGEST_INTERVAL = Duration.ofDays(36_500);
    private static final Pattern DOMAIN = Pattern.compile("(?!.*\\.\\.)(?![0-9.]+$)\\w[\\w.-]{0,253}");

    private final DataFolders folders;
    private final OnefoldBuilder store;
    private InetSocketAddress s3Address = new InetSocketAddress(InetAddress.getLoopbackAddress(), 9000);
    private InetSocketAddress adminAddress = new InetSocketAddress(InetAddress.getLoopbackAddress(), 9001);
    private final List<String> domains = new ArrayList<>();
    private @Nullable TlsFiles tls;
    private @Nullable Credentials credentials;
    private @Nullable Path auditFile;
    private boolean gpu = true;
    private boolean deltas = true;
    private NodeSettings.@Nullable Code code;
    private @Nullable Secret encryption;
    private @Nullable ClusterOptions cluster;
    private Duration collectionInterval = Duration.ofHours(1);
    private Duration scrubInterval = Duration.ofDays(7);

    private @Nullable TierOptions tier;
    private Duration tierInterval = Duration.ofHours(1);
    private Push.Manner tierManner = Push.Manner.USUAL;

    private record TlsFiles(Path certificateChain, Path privateKey) {}

    NodeBuilder(List<Path> directories) {
        this.folders = new DataFolders(directories);
        this.store = Onefold.builder(directories);
    }

    /** Where S3 listens; the default is 127.0.0.1:9000. Port 0 picks a free one. */
    public NodeBuilder listen(InetSocketAddress address) {
        this.s3Address = requireResolved(address);
        return this;
    }

    /** As {@link S3ServerBuilder#tls}: S3 is served over HTTPS only. The admin port stays plain HTTP. */
    public NodeBuilder tls(Path certificateChain, Path privateKey) {
        this.tls = new TlsFiles(requireNonNull(certificateChain), requireNonNull(privateKey));
        return this;
    }

    /** As {@link S3ServerBuilder#domain}: adds a domain under which {@code BUCKET.DOMAIN} names a bucket. */
    public NodeBuilder domain(String domain) {
        // The S3 server would refuse it too, but only after a store has been made.
        if (!DOMAIN.matcher(domain).matches()) {
            throw new IllegalArgumentException("a domain is a host name such as s3.example.com, with no scheme, port or"
                    + " wildcard, and not an IP address: " + domain);
        }
        domains.add(domain);
        return this;
    }

    /** Where the console, health, metrics and the admin API listen; the default is 127.0.0.1:9001. Port 0 picks a free one. */
    public NodeBuilder adminListen(InetSocketAddress address) {
        this.adminAddress = requireResolved(address);
        return this;
    }

    /**
     * The keys of the first S3 user, which are not written to disk. Without them, the first start generates a pair into
     * the {@linkplain Node#credentialsFile credentials file}, and later starts read it.
     */
    public NodeBuilder credentials(String accessKey, String secretKey) {
        this.credentials = new Credentials(accessKey, secretKey);
        return this;
    }

    /** Appends a line of JSON to this file for each change that comes through S3, the admin port or a lifecycle rule. By default none is kept. */
    public NodeBuilder auditLog(Path file) {
        this.auditFile = requireNonNull(file);
        return this;
    }

    /** As {@link OnefoldBuilder#deltas}, for all that is written through this node. */
    public NodeBuilder deltas(boolean enabled) {
        store.deltas(enabled);
        this.deltas = enabled;
        return this;
    }

    /** Whether fingerprints may be computed on a GPU, as they may by default if {@code onefold-gpu} is on the class path. */
    public NodeBuilder gpu(boolean enabled) {
        this.gpu = enabled;
        return this;
    }

    /** Makes the node one of a cluster. Folders that hold a store bring it into the cluster that they found. */
    public NodeBuilder cluster(ClusterOptions options) {
        options.capacitiesOf(folders.given().size());
        this.cluster = options;
        return this;
    }

    /**
     * As {@link OnefoldBuilder#erasure}: codes a new store so that it survives the loss of {@code parityFragments} folders, or a
     * new cluster that of so many nodes.
     */
    public NodeBuilder erasure(int dataFragments, int parityFragments) {
        store.erasure(dataFragments, parityFragments);
        this.code = new NodeSettings.Code(dataFragments, parityFragments);
        return this;
    }

    /** As {@link OnefoldBuilder#encryption}: encrypts a new store, or unlocks one that is encrypted. */
    public NodeBuilder encryption(Secret secret) {
        store.encryption(secret);
        this.encryption = secret;
        return this;
    }

    /** Gives the store a cloud tier, which it remembers. All of a cluster's nodes use the one that any has been given. */
    public NodeBuilder tier(TierOptions options) {
        this.tier = options;
        return this;
    }

    /** How long after one pass of transitions and tombstones the next starts: an hour by default, and never if it is zero. */
    public NodeBuilder tierInterval(Duration interval) {
        this.tierInterval = requireInterval(interval);
        return this;
    }

    /** Caps the uploads of transitions, at 10,000 bytes a second or more; 0, the default, is no cap. */
    public NodeBuilder tierBandwidth(long bytesPerSecond) {
        if (bytesPerSecond != 0 && bytesPerSecond < Throttle.MIN_BYTES_PER_SECOND) {
            throw new IllegalArgumentException("a bandwidth cannot be " + bytesPerSecond);
        }
        tierManner = new Push.Manner(tierManner.runsBatch(), bytesPerSecond);
        return this;
    }

    /** Whether the node runs the tier's batches itself, as by default, or waits for {@code onefold tier batch} elsewhere. */
    public NodeBuilder tierBatches(boolean runsHere) {
        tierManner = new Push.Manner(runsHere, tierManner.bytesPerSecond());
        return this;
    }

    /** How long after one background collection the next starts: an hour by default, and never if it is zero. */
    public NodeBuilder collectionInterval(Duration interval) {
        this.collectionInterval = requireInterval(interval);
        return this;
    }

    /** How long after one background scrub the next starts: seven days by default, and never if it is zero. */
    public NodeBuilder scrubInterval(Duration interval) {
        this.scrubInterval = requireInterval(interval);
        return this;
    }

    /**
     * Opens the store and starts both listeners. If this throws, nothing is left open. A node that has no cluster yet first waits for
     * those that it names, until it is interrupted, so start a cluster's founders on a thread each.
     *
     * @throws StoreLockedException if the store is open already
     * @throws WrongKeyException if the secret is not the store's
     * @throws BindException if an address is in use, not allowed or not this machine's
     */
    public Node start() throws IOException {

        AuditLog audit = auditFile == null ? AuditLog.NONE : AuditLog.in(auditFile);
        Metrics metrics = new Metrics();
        EmbeddedStorage storage = open(metrics);
        S3Server s3 = null;
        AdminServer admin = null;
        try {
            ObjectStore objects = storage.objectStore();
            storage.caretaker().auditTo(audit);
            storage.tier().moveIn(tierManner);
            if (tier != null) {
                storage.tier()
                        .link()
                        .attach(
                                tier.address,
                                tier.site,
                                new TariffChoice(
                                        tier.prices,
                                        tier.classes,
                                        tier.address.endpoint().isEmpty()));
            }
            Credentials keys = credentials == null ? Credentials.loadOrGenerate(folders) : credentials;
            s3 = startS3(objects, keys, metrics, audit);
            Path keysFile = credentials == null
                    ? folders.read(Credentials.FILE).getFirst().file()
                    : null;
            URI s3Url = Urls.of(tls == null ? "http" : "https", s3.address());
            History history = new History(folders);
            metrics.watch(storage.caretaker().jobs());
            admin = startAdmin(audit, metrics, console(storage, history, keys, s3Url));
            AdminAccess access = admin.access();
            access.writeTo(folders);
            storage.caretaker().whenFoldersChange(() -> access.writeTo(folders));
            FunctionCounter commits =
                    metrics.registry().get("onefold.engine.commits").functionCounter();
            Schedule schedule = Schedule.start(
                    storage.caretaker(), () -> (long) commits.count(), collectionInterval, scrubInterval);
            schedule.addTier(storage.tier(), tierInterval);
            schedule.addHistory(storage, history);
            return new Node(folders, storage, objects, s3, s3Url, admin, schedule, history, audit, keysFile);
        } catch (IOException | RuntimeException | Error e) {
            try (audit;
                    storage;
                    AdminServer startedAdmin = admin;
                    S3Server startedS3 = s3) {
                throw e;
            }
        }
    }

    private EmbeddedStorage open(Metrics metrics) throws IOException {
        if (cluster == null) {
            return EmbeddedStorage.open(
                    (gpu ? store : store.fingerprintDevices(List.of())).metrics(metrics.registry()), folders);
        }
        NodeSettings settings = new NodeSettings(
                folders,
                cluster.address,
                cluster.secret,
                cluster.peers,
                cluster.join,
                code,
                encryption,
                cluster.rack,
                cluster.capacitiesOf(folders.given().size()),
                cluster.rebuildAfter,
                deltas,
                gpu,
                cluster.remoteFingerprints,
                credentials == null);
        return new EmbeddedStorage(ClusterNode.start(settings, metrics.registry()));
    }

    private S3Server startS3(ObjectStore objects, Credentials keys, Metrics metrics, AuditLog audit)
            throws IOException {
        S3ServerBuilder builder = S3Server.builder(objects)
                .listen(s3Address)
                .credentials(keys.accessKey(), keys.secretKey())
                .metrics(metrics.registry());
        domains.forEach(builder::domain);
        if (audit.isKept()) {
            builder.audit(changes ->
                            audit.record(changes.stream().map(AuditEntry::of).toList()))
                    .auditExpiry(audit::recordExpiry);
        }
        if (tls != null) {
            builder.tls(tls.certificateChain(), tls.privateKey());
        }
        try {
            return builder.start();
        } catch (SocketException e) {
            throw cannotListen("S3", s3Address, "--listen", e);
        }
    }

    private ConsoleSetup console(EmbeddedStorage storage, History history, Credentials keys, URI s3Url) {
        List<String> hostNames = new ArrayList<>(domains);
        hostNames.add(adminAddress.getHostString());
        Map<JobKind, Duration> intervals = Map.of(
                JobKind.COLLECTION, collectionInterval, JobKind.SCRUB, scrubInterval, JobKind.TIERING, tierInterval);
        return new ConsoleSetup(storage, folders, history, keys, s3Url, hostNames, intervals);
    }

    private AdminServer startAdmin(AuditLog audit, Metrics metrics, ConsoleSetup console) throws IOException {
        try {
            return new AdminServer(adminAddress, console.storage(), metrics, console, audit);
        } catch (SocketException e) {
            throw cannotListen("the admin API", adminAddress, "--admin-listen", e);
        }
    }

    private static BindException cannotListen(
            String listener, InetSocketAddress address, String flag, IOException cause) {
        // The S3 server's own exception names the address too.
        Throwable reason = cause.getCause() == null ? cause : cause.getCause();
        BindException failure = new BindException(
                listener + " cannot listen on " + Urls.of(address).getAuthority() + " (" + reason.getMessage()
                        + "); choose another address with " + flag);
        failure.initCause(cause);
        return failure;
    }

    private static InetSocketAddress requireResolved(InetSocketAddress address) {
        if (address.isUnresolved()) {
            throw new IllegalArgumentException("the host " + address.getHostString() + " has no known address");
        }
        return address;
    }

    private static Duration requireInterval(Duration interval) {
        if (interval.isNegative() || interval.compareTo(LONGEST_INTERVAL) > 0) {
            throw new IllegalArgumentException("an interval is from zero to 100 years, not " + interval);
        }
        return interval;
    }
}
