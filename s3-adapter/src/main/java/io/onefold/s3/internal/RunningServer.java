package io.onefold.s3.internal;

import io.onefold.objects.Expired;
import io.onefold.objects.ObjectStore;
import io.onefold.objects.Users;
import io.onefold.s3.S3Server;
import io.onefold.s3.internal.auth.Authenticator;
import io.onefold.s3.internal.calls.Admission;
import io.onefold.s3.internal.calls.Dispatcher;
import io.onefold.s3.internal.calls.RequestObserver;
import io.onefold.s3.internal.http.HttpServer;
import io.onefold.s3.internal.tls.TlsFiles;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The one implementation of {@link S3Server}. */
public final class RunningServer implements S3Server {
    private static final Logger LOG = LoggerFactory.getLogger(RunningServer.class);
    private static final Duration TLS_CHECK_INTERVAL = Duration.ofSeconds(1);
    private static final Duration FIRST_LIFECYCLE_DELAY = Duration.ofMinutes(1);

    private final ReentrantLock closing = new ReentrantLock();
    private final List<Chore> chores = new ArrayList<>();
    private final HttpServer http;
    private final Duration gracePeriod;
    private boolean closed;

    /** Binds and starts to serve. */
    public RunningServer(
            ObjectStore store,
            ServerSettings settings,
            Capacity capacity,
            List<RequestObserver> observers,
            Consumer<List<Expired>> expiryAudit)
            throws IOException {
        TlsFiles tls = settings.tls() == null ? null : new TlsFiles(settings.tls());
        Authenticator authenticator =
                new Authenticator(keys(settings.keys(), store.users()), settings.region(), InstantSource.system());
        Admission admission = new Admission(capacity.maxStreams(), capacity.admissionWait());
        Dispatcher dispatcher =
                new Dispatcher(store, settings.region(), settings.domains(), authenticator, admission, observers);
        this.http = new HttpServer(
                settings.address(),
                tls == null ? null : tls::context,
                dispatcher,
                capacity.maxConnections(),
                capacity.clientTimeout());
        this.gracePeriod = settings.gracePeriod();
        Duration interval = settings.lifecycleInterval();
        chores.add(new Chore(
                "lifecycle",
                Collections.min(List.of(FIRST_LIFECYCLE_DELAY, interval)),
                interval,
                () -> expire(store, expiryAudit)));
        if (tls != null) {
            chores.add(new Chore("tls", TLS_CHECK_INTERVAL, TLS_CHECK_INTERVAL, tls::refresh));
        }
    }

    private static Authenticator.Keys keys(Map<String, Authenticator.Key> given, Users users) {
        return accessKey -> given.containsKey(accessKey)
                ? Optional.of(given.get(accessKey))
                : users.signer(accessKey)
                        .map(signer -> new Authenticator.Key(
                                signer.user(), signer.key().secret()));
    }

    private static void expire(ObjectStore store, Consumer<List<Expired>> audit) throws IOException {
        long deleted = store.expire(audit);
        if (deleted > 0) {
            LOG.info("Lifecycle rules deleted {} objects, versions, markers and uploads", deleted);
        }
    }

    @Override
    public InetSocketAddress address() {
        return http.address();
    }

    @Override
    public void close() {
        closing.lock();
        try {
            if (!closed) {
                closed = true;
                long startNanos = System.nanoTime();
                chores.forEach(Chore::stop);
                http.stop(gracePeriod);
                chores.forEach(chore -> chore.await(gracePeriod.minusNanos(System.nanoTime() - startNanos)));
            }
        } finally {
            closing.unlock();
        }
    }
}
