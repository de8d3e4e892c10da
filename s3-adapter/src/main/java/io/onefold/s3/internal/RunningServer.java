package io.onefold.s3.internal;

import io.onefold.objects.ObjectStore;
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
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;

/** The one implementation of {@link S3Server}. */
public final class RunningServer implements S3Server {
    private static final Duration TLS_CHECK_INTERVAL = Duration.ofSeconds(1);

    private final ReentrantLock closing = new ReentrantLock();
    private final List<Chore> chores = new ArrayList<>();
    private final HttpServer http;
    private final Duration gracePeriod;
    private boolean closed;

    /** Binds and starts to serve. */
    public RunningServer(ObjectStore store, ServerSettings settings, Capacity capacity, RequestObserver observer)
            throws IOException {
        TlsFiles tls = settings.tls() == null ? null : new TlsFiles(settings.tls());
        Authenticator authenticator = new Authenticator(
                accessKey -> Optional.ofNullable(settings.keys().get(accessKey)),
                settings.region(),
                InstantSource.system());
        Admission admission = new Admission(capacity.maxStreams(), capacity.admissionWait());
        Dispatcher dispatcher =
                new Dispatcher(store, settings.region(), settings.domains(), authenticator, admission, observer);
        this.http = new HttpServer(
                settings.address(),
                tls == null ? null : tls::context,
                dispatcher,
                capacity.maxConnections(),
                capacity.clientTimeout());
        this.gracePeriod = settings.gracePeriod();
        if (tls != null) {
            chores.add(new Chore("tls", TLS_CHECK_INTERVAL, TLS_CHECK_INTERVAL, tls::refresh));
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
