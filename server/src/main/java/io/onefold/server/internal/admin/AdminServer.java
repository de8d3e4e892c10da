package io.onefold.server.internal.admin;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.onefold.server.internal.console.ConsoleSetup;
import io.onefold.server.internal.log.AuditLog;
import io.onefold.server.internal.log.LogLine;
import io.onefold.server.internal.node.Secrets;
import io.onefold.server.internal.storage.Storage;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;

/** Listens on the admin port, and lets the requests in flight finish when it closes. */
public final class AdminServer implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(AdminServer.class);
    private static final Duration GRACE = Duration.ofSeconds(30);
    private static final int THREADS = 64;
    private static final int MAX_WAITING_REQUESTS = 1024;

    static {
        // The JDK's server writes headers and body apart, so without this each reply waits 40 ms for an ACK.
        System.getProperties().putIfAbsent("sun.net.httpserver.nodelay", "true");
    }

    private final HttpServer server;
    private final InetSocketAddress address;
    private final AdminAccess access;
    private final AdminApi api;
    private final AuditLog audit;
    private final ThreadPoolExecutor threads;

    /** Each request in flight holds the read lock, so the write lock is free when all have finished. */
    private final ReentrantReadWriteLock inFlight = new ReentrantReadWriteLock();

    private volatile boolean stopping;

    public AdminServer(
            InetSocketAddress address, Storage storage, Metrics metrics, ConsoleSetup console, AuditLog audit)
            throws IOException {
        this.audit = audit;
        server = HttpServer.create(address, MAX_WAITING_REQUESTS);
        this.address =
                new InetSocketAddress(address.getAddress(), server.getAddress().getPort());
        access = new AdminAccess(Urls.fromThisMachine(this.address), Secrets.randomHex(32));
        api = new AdminApi(storage, metrics, access, console);
        // Not virtual threads: on Java 21 this server reads inside synchronized blocks, so a slow client would pin one.
        threads = new ThreadPoolExecutor(
                THREADS,
                THREADS,
                1,
                TimeUnit.MINUTES,
                new ArrayBlockingQueue<>(MAX_WAITING_REQUESTS),
                Thread.ofPlatform().name("onefold-admin-", 0).daemon().factory());
        threads.allowCoreThreadTimeOut(true);
        server.setExecutor(threads);
        server.createContext("/", this::handle);
        server.start();
    }

    public InetSocketAddress address() {
        return address;
    }

    public AdminAccess access() {
        return access;
    }

    private void handle(HttpExchange exchange) throws IOException {
        // Unlike lock(), this does not queue behind close(), so a late request is refused at once.
        boolean counted = inFlight.readLock().tryLock();
        try (exchange) {
            Call call = new Call(exchange);
            MDC.put(LogLine.REQUEST_ID, call.trail.requestId);
            if ((stopping || !counted) && !call.route().equals(Optional.of(Route.LIVE))) {
                call.refuse(Problem.STOPPING);
            } else {
                answer(call);
            }
            // Without the query, which may hold a session's proof.
            LOG.debug(
                    "{} from {}: {}",
                    call.route().map(route -> route.method + " " + route.path).orElse("An unknown route"),
                    call.remoteAddress().getHostAddress(),
                    exchange.getResponseCode());
        } finally {
            MDC.remove(LogLine.REQUEST_ID);
            if (counted) {
                inFlight.readLock().unlock();
            }
        }
    }

    private void answer(Call call) throws IOException {
        try {
            api.answer(call);
        } finally {
            if (audit.isKept()) {
                audit.record(call.trail.entriesOf(call));
            }
        }
    }

    /** From now on every new request gets a 503, but for the one that asks whether the process lives. */
    public void refuseNewRequests() {
        stopping = true;
    }

    @Override
    public void close() {
        refuseNewRequests();
        try {
            if (inFlight.writeLock().tryLock(GRACE.toMillis(), TimeUnit.MILLISECONDS)) {
                inFlight.writeLock().unlock();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        // This ends what is still running by closing its connection. An interrupt could close the store's files.
        server.stop(0);
        threads.close();
        api.close();
    }
}
