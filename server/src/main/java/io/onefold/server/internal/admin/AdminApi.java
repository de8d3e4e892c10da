package io.onefold.server.internal.admin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.onefold.core.StoreUnavailableException;
import io.onefold.objects.ObjectStoreException;
import io.onefold.objects.ObjectStoreException.Reason;
import io.onefold.server.internal.console.ConsoleSetup;
import io.onefold.server.internal.console.Sessions;
import io.onefold.server.internal.log.AuditEntry;
import io.onefold.server.internal.node.Secrets;
import io.onefold.server.internal.storage.Accounts;
import io.onefold.server.internal.storage.Condition;
import io.onefold.server.internal.storage.Download;
import io.onefold.server.internal.storage.IssuedKey;
import io.onefold.server.internal.storage.PushRequest;
import io.onefold.server.internal.storage.Spared;
import io.onefold.server.internal.storage.Storage;
import io.onefold.server.internal.storage.VersionName;
import io.onefold.server.internal.text.Text;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Answers the admin port's requests. */
final class AdminApi implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(AdminApi.class);
    private static final int REMEMBERED_FAILURES = 256;
    private static final int MAX_TRANSFER_ID_LENGTH = 64;

    record Health(String status, Condition protection) {}

    private final Storage storage;
    private final Accounts accounts;
    private final Metrics metrics;
    private final AdminAccess access;
    private final ConsoleSetup node;
    private @Nullable ConsoleApi console;

    /** A transfer that fails midway can only drop its connection, so its client asks for the cause afterwards. */
    private final Cache<String, Problem> failedTransfers =
            Caffeine.newBuilder().maximumSize(REMEMBERED_FAILURES).build();

    AdminApi(Storage storage, Metrics metrics, AdminAccess access, ConsoleSetup node) {
        this.node = node;
        this.storage = storage;
        this.accounts = storage.accounts();
        this.metrics = metrics;
        this.access = access;
    }

    void answer(Call call) throws IOException {
        Route route = call.route().orElse(null);
        if (route == null) {
            call.refuse(Problem.NO_SUCH_ROUTE);
        } else if (admits(route, call)) {
            try {
                dispatch(route, call);
            } catch (IOException | RuntimeException | OutOfMemoryError e) {
                fail(route, call, e);
            }
        }
    }

    /** If not, it has answered. */
    private boolean admits(Route route, Call call) throws IOException {
        boolean isOfABrowser = route.needsToken()
                ? !call.sessionProof().isEmpty()
                : route == Route.PAGE || route == Route.ASSET || route == Route.LOG_IN;
        Optional<Problem> objection = isOfABrowser ? console().login().objection(call) : Optional.empty();
        if (objection.isEmpty() && route.needsToken()) {
            caller(call).ifPresent(call::setUser);
            objection = call.user().isEmpty() ? Optional.of(Problem.UNAUTHORIZED) : Optional.empty();
        }
        if (objection.isPresent()) {
            call.refuse(objection.get());
        }
        return objection.isEmpty();
    }

    /** Who has sent a request: the user of a console's session, or {@link Login#TOKEN_HOLDER}. */
    private Optional<String> caller(Call call) {
        if (Secrets.matches(call.header("Authorization"), access.authorization())) {
            return Optional.of(Login.TOKEN_HOLDER);
        }
        return call.sessionProof().isEmpty()
                ? Optional.empty()
                : console().login().sessionOf(call).map(Sessions.Session::user);
    }

    private synchronized ConsoleApi console() {
        if (console == null) {
            console = new ConsoleApi(node, metrics, access);
        }
        return console;
    }

    private void dispatch(Route route, Call call) throws IOException {
        String bucket = call.parameter("bucket");
        String user = call.parameter("name");
        switch (route) {
            case HEALTH -> {
                storage.requireHealthy();
                Condition condition = storage.condition();
                call.reply(new Health(condition.status(), condition));
            }
            case LIVE -> call.reply(Map.of());
            case READY -> answerWhetherReady(call);
            case OPENAPI -> {
                try (InputStream in = requireNonNull(AdminApi.class.getResourceAsStream("openapi.json"))) {
                    call.reply(200, "application/json", new String(in.readAllBytes(), UTF_8));
                }
            }
            case METRICS -> call.reply(200, "text/plain; version=0.0.4; charset=utf-8", metrics.scrape(storage));
            case PROOF -> call.reply(200, "text/plain", access.proof(call.parameter("challenge")));
            case USAGE -> call.reply(storage.usage());
            case PROTECTION -> call.reply(storage.condition());
            case PUSH -> call.reply(storage.push(call.json(PushRequest.class, "the terms of a push"), notice -> {}));
            case COLLECT -> call.reply(storage.collect(call.flag("throttled")));
            case VERIFY ->
                call.reply(bucket.isEmpty() ? storage.verify() : storage.verify(bucket, call.parameter("key")));
            case REPAIR -> call.reply(storage.repair());
            case LIST_BUCKETS -> call.reply(storage.buckets(call.parameter("after")));
            case GET_BUCKET -> call.reply(storage.bucket(bucket));
            case PUT_BUCKET -> {
                storage.ensureBucket(bucket);
                call.reply(Map.of());
            }
            case DELETE_BUCKET -> {
                storage.deleteBucket(bucket);
                call.reply(Map.of());
            }
            case GET_SETTINGS -> call.reply(storage.settings(bucket));
            case SET_QUOTA -> call.reply(storage.setQuota(bucket, quota(call.parameter("bytes"))));
            case LIST_OBJECTS -> call.reply(storage.objects(bucket, call.parameter("prefix"), call.parameter("after")));
            case DELETE_OBJECTS -> deleteObjects(call, bucket);
            case LIST_VERSIONS ->
                call.reply(storage.versions(bucket, call.parameter("prefix"), call.parameter("after")));
            case DELETE_VERSIONS -> deleteVersions(call, bucket);
            case GET_OBJECT -> {
                try (Download download = storage.get(bucket, call.parameter("key"), call.parameter("versionId"))) {
                    call.send(download);
                }
            }
            case PUT_OBJECT -> {
                if (call.parameter("contentType").isEmpty()) {
                    call.reply(storage.put(bucket, call.parameter("key"), call.body(), call.metadata()));
                } else {
                    console().dispatch(route, call);
                }
            }
            case LIST_USERS -> call.reply(accounts.users(call.parameter("after")));
            case GET_USER -> call.reply(accounts.user(user));
            case ADD_USER -> issue(call, accounts.add(user, KeyBody.pairIn(call.text())));
            case ADD_KEY -> issue(call, accounts.addKey(user, KeyBody.pairIn(call.text())));
            case ROTATE_KEYS -> issue(call, accounts.rotate(user, KeyBody.pairIn(call.text())));
            case REVOKE_KEY -> {
                String accessKey = KeyBody.accessKeyIn(call.text());
                accounts.revokeKey(user, accessKey);
                // Only now, since what is no access key could be a secret.
                call.trail.add(Map.of("accessKey", accessKey), AuditEntry.OK);
                call.reply(Map.of());
            }
            case DELETE_USER -> {
                accounts.remove(user);
                call.reply(Map.of());
            }
            case CLUSTER -> call.reply(storage.cluster().status());
            case GROUPS -> call.reply(storage.cluster().groups());
            case REMOVE_NODE -> call.reply(storage.cluster().remove(call.parameter("node")));
            case KEEP_NODE -> call.reply(storage.cluster().keep(call.parameter("node")));
            case REPLACE_NODE -> call.reply(storage.cluster().replace(call.parameter("node"), call.flag("force")));
            case FAILURE ->
                call.refuse(requireNonNullElse(failedTransfers.getIfPresent(call.transfer()), Problem.NO_SUCH_FAILURE));
            default -> console().dispatch(route, call);
        }
    }

    /** Whatever the cause, clients should go elsewhere. A stranger is not told it, since it could name a path. */
    private void answerWhetherReady(Call call) throws IOException {
        try {
            storage.requireHealthy();
        } catch (IOException | RuntimeException e) {
            LOG.debug("The node is not ready", e);
            call.refuse(new Problem(503, "Unavailable", "the store does not answer on this node"));
            return;
        }
        call.reply(Map.of());
    }

    private static void issue(Call call, IssuedKey key) throws IOException {
        call.trail.add(Map.of("accessKey", key.accessKey()), AuditEntry.OK);
        call.reply(key);
    }

    private void deleteObjects(Call call, String bucket) throws IOException {
        List<String> keys = call.list(String.class, "keys");
        // First, since a deletion that fails may have removed some of them.
        keys.forEach(key -> call.trail.add(Map.of("key", key), AuditEntry.OK));
        call.reply(new Deleted(storage.delete(bucket, keys)));
    }

    private void deleteVersions(Call call, String bucket) throws IOException {
        List<VersionName> versions = call.list(VersionName.class, "objects with key and versionId");
        versions.forEach(version -> call.trail.add(targetOf(version), AuditEntry.OK));
        Spared left = storage.deleteVersions(bucket, versions, call.flag("bypassGovernance"));
        left.spared().forEach(version -> call.trail.add(targetOf(version.name()), "Spared"));
        call.reply(left);
    }

    private static Map<String, String> targetOf(VersionName version) {
        return Map.of("key", version.key(), "versionId", version.versionId());
    }

    private static OptionalLong quota(String bytes) throws ObjectStoreException {
        if (bytes.equals("none")) {
            return OptionalLong.empty();
        }
        if (!bytes.matches("[1-9][0-9]{0,17}")) {
            throw new ObjectStoreException(Reason.INVALID_ARGUMENT, "bytes must be a whole number above 0, or none");
        }
        return OptionalLong.of(Long.parseLong(bytes));
    }

    private void fail(Route route, Call call, Throwable failure) throws IOException {
        Problem problem = Problem.of(failure);
        String transfer = call.transfer();
        if (route.needsToken() && !transfer.isEmpty() && transfer.length() <= MAX_TRANSFER_ID_LENGTH) {
            failedTransfers.put(transfer, problem);
        }
        boolean clientLeft = call.answered() && failure.getClass() == IOException.class;
        if (problem.status() >= 500 && !clientLeft && !(failure instanceof StoreUnavailableException)) {
            LOG.warn("{} {} failed: {}", route.method, route.path, Text.printable(problem.message()));
        }
        LOG.debug("{} {} failed", route.method, route.path, failure);
        if (call.answered()) {
            throw new IOException("the reply has begun, so the connection must end", failure);
        }
        call.refuse(problem);
    }

    @Override
    public synchronized void close() {
        if (console != null) {
            console.close();
        }
    }
}
