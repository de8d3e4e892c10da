package io.onefold.server.internal.admin;

import io.onefold.objects.DefaultRetention;
import io.onefold.objects.ObjectStoreException;
import io.onefold.objects.ObjectStoreException.Reason;
import io.onefold.objects.Retention;
import io.onefold.objects.RetentionMode;
import io.onefold.server.internal.console.Asset;
import io.onefold.server.internal.console.BucketDesk;
import io.onefold.server.internal.console.ConsoleSetup;
import io.onefold.server.internal.console.Fingerprinter;
import io.onefold.server.internal.console.FolderPage;
import io.onefold.server.internal.console.Growth;
import io.onefold.server.internal.console.JobDesk;
import io.onefold.server.internal.console.ObjectDesk;
import io.onefold.server.internal.console.ServerSummary;
import io.onefold.server.internal.console.ShareLink;
import io.onefold.server.internal.console.TierDesk;
import io.onefold.server.internal.storage.JobKind;
import java.io.IOException;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.Period;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Answers the routes that the console has brought, and serves its files. */
final class ConsoleApi implements AutoCloseable {
    private static final String POLICY = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
            + " connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
            + " require-trusted-types-for 'script'; trusted-types 'none'";
    private static final int MAX_RETENTION_DAYS = 36_500;

    private final ConsoleSetup node;
    private final Metrics metrics;
    private final Login login;
    private final JobDesk jobs;
    private final TierDesk tier;

    ConsoleApi(ConsoleSetup node, Metrics metrics, AdminAccess access) {
        this.node = node;
        this.metrics = metrics;
        this.login = new Login(access, node);
        this.jobs = new JobDesk(node);
        this.tier = new TierDesk(node.storage());
    }

    Login login() {
        return login;
    }

    void dispatch(Route route, Call call) throws IOException {
        switch (route) {
            case PAGE -> send(call, "index.html");
            case ASSET -> send(call, call.path().substring(Route.ASSETS.length()));
            case LOG_IN -> login.logIn(call);
            case LOG_OUT -> login.logOut(call);
            case SERVER -> call.reply(ServerSummary.of(node));
            case HISTORY -> call.reply(Growth.of(node));
            case FINGERPRINTS -> call.reply(Fingerprinter.allIn(metrics.registry()));
            case TIER -> call.reply(tier.describe(call.flag("bill")));
            case LIST_JOBS -> call.reply(jobs.jobs());
            case START_JOB -> {
                jobs.start(call.choice("job", JobKind.values()), call.flag("throttled"));
                call.reply(Map.of());
            }
            case CREATE_BUCKET ->
                call.reply(
                        bucket(call).create(call.parameter("owner"), call.flag("versioning"), call.flag("objectLock")));
            case SET_VERSIONING -> call.reply(bucket(call).keepVersions(call.choice("enabled", true, false)));
            case SET_OBJECT_LOCK -> call.reply(bucket(call).lock(defaultRetention(call)));
            case LIST_FOLDER ->
                call.reply(FolderPage.of(
                        node.storage().objectStore(),
                        call.parameter("bucket"),
                        call.parameter("prefix"),
                        call.parameter("after"),
                        call.flag("deleted")));
            case PUT_OBJECT -> call.reply(object(call).put(call.body(), contentType(call), call.metadata()));
            case GET_DETAILS -> call.reply(object(call).details());
            case SET_HOLD -> call.reply(object(call).hold(call.choice("enabled", true, false)));
            case SET_RETENTION -> call.reply(object(call).retain(retention(call), call.flag("bypassGovernance")));
            case REVERT_OBJECT -> call.reply(object(call).revert());
            case SHARE_OBJECT ->
                call.reply(ShareLink.of(
                        node,
                        object(call),
                        call.parameter("endpoint").isEmpty() ? node.s3Url().toString() : call.parameter("endpoint"),
                        Duration.ofSeconds(call.number("seconds", ShareLink.LONGEST.toSeconds()))));
            default -> throw new IllegalStateException("nothing answers " + route);
        }
    }

    private static void send(Call call, String name) throws IOException {
        Optional<Asset> asset = Asset.named(name);
        if (asset.isEmpty()) {
            call.refuse(Problem.NO_SUCH_ROUTE);
        } else {
            call.setHeader("Content-Security-Policy", POLICY);
            call.reply(200, asset.get().contentType(), asset.get().text());
        }
    }

    private BucketDesk bucket(Call call) throws IOException {
        return new BucketDesk(node.storage().objectStore(), call.parameter("bucket"));
    }

    private ObjectDesk object(Call call) throws IOException {
        return new ObjectDesk(
                node.storage().objectStore(),
                call.parameter("bucket"),
                call.parameter("key"),
                call.parameter("versionId"));
    }

    /** S3 sends it on as a header. */
    private static String contentType(Call call) throws ObjectStoreException {
        if (!call.parameter("contentType").matches("[ -~]{1,255}")) {
            throw new ObjectStoreException(
                    Reason.INVALID_ARGUMENT, "contentType has up to 255 printable ASCII characters");
        }
        return call.parameter("contentType");
    }

    private static @Nullable RetentionMode mode(Call call) throws ObjectStoreException {
        String mode = call.choice("mode", "GOVERNANCE", "COMPLIANCE", "NONE");
        return mode.equals("NONE") ? null : RetentionMode.valueOf(mode);
    }

    private static @Nullable DefaultRetention defaultRetention(Call call) throws ObjectStoreException {
        RetentionMode mode = mode(call);
        return mode == null
                ? null
                : new DefaultRetention(mode, Period.ofDays((int) call.number("days", MAX_RETENTION_DAYS)));
    }

    private static @Nullable Retention retention(Call call) throws ObjectStoreException {
        RetentionMode mode = mode(call);
        if (mode == null) {
            return null;
        }
        try {
            Instant until = Instant.parse(call.parameter("until"));
            Duration ahead = Duration.between(Instant.now(), until);
            if (ahead.isPositive() && ahead.toDays() <= MAX_RETENTION_DAYS) {
                return new Retention(mode, until);
            }
        } catch (DateTimeException expected) {
            // It gets the same answer as a time out of range.
        }
        throw new ObjectStoreException(
                Reason.INVALID_ARGUMENT,
                "until must be a time within the next 100 years, such as 2030-01-31T00:00:00Z");
    }

    @Override
    public void close() {
        jobs.close();
    }
}
