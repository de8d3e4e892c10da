package io.onefold.s3.internal;

import io.onefold.objects.ObjectStore;
import io.onefold.s3.S3Server;
import io.onefold.s3.internal.auth.Authenticator;
import io.onefold.s3.internal.calls.Admission;
import io.onefold.s3.internal.calls.Dispatcher;
import io.onefold.s3.internal.calls.RequestObserver;
import io.onefold.s3.internal.http.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** The one implementation of {@link S3Server}. */
public final class RunningServer implements S3Server {
    private final ReentrantLock closing = new ReentrantLock();
    private final HttpServer http;
    private final Duration gracePeriod;
    private boolean closed;

    /** Binds and starts to serve. A null region stands for any. */
    public RunningServer(
            ObjectStore store,
            InetSocketAddress address,
            Map<String, String> secretKeys,
            @Nullable String region,
            Duration gracePeriod,
            Capacity capacity,
            RequestObserver observer)
            throws IOException {
        Authenticator authenticator = new Authenticator(
                accessKey -> Optional.ofNullable(secretKeys.get(accessKey)), region, InstantSource.system());
        Admission admission = new Admission(capacity.maxStreams(), capacity.admissionWait());
        Dispatcher dispatcher = new Dispatcher(store, region, authenticator, admission, observer);
        this.http = new HttpServer(address, dispatcher, capacity.maxConnections(), capacity.clientTimeout());
        this.gracePeriod = gracePeriod;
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
                http.stop(gracePeriod);
            }
        } finally {
            closing.unlock();
        }
    }
}
