package io.onefold.server.internal.admin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.onefold.core.Maintenance;
import io.onefold.server.internal.console.JobDesk;
import io.onefold.server.internal.node.DataFolders;
import io.onefold.server.internal.storage.Accounts;
import io.onefold.server.internal.storage.BucketSummary;
import io.onefold.server.internal.storage.Checked;
import io.onefold.server.internal.storage.ClusterAdmin;
import io.onefold.server.internal.storage.Collected;
import io.onefold.server.internal.storage.Condition;
import io.onefold.server.internal.storage.Download;
import io.onefold.server.internal.storage.GuardedInput;
import io.onefold.server.internal.storage.JobKind;
import io.onefold.server.internal.storage.Listing;
import io.onefold.server.internal.storage.ObjectSummary;
import io.onefold.server.internal.storage.PushRequest;
import io.onefold.server.internal.storage.SettingsSummary;
import io.onefold.server.internal.storage.Spared;
import io.onefold.server.internal.storage.Storage;
import io.onefold.server.internal.storage.Usage;
import io.onefold.server.internal.storage.VersionName;
import io.onefold.server.internal.storage.VersionSummary;
import io.onefold.server.internal.text.Json;
import io.onefold.tiering.internal.site.Push;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLDecoder;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A store that a server holds, reached through its admin API. */
public final class RemoteStorage implements Storage {
    private final AdminClient client;

    private RemoteStorage(AdminClient client) {
        this.client = client;
    }

    /** Connects to the server that holds the folders, if one does and it answers. */
    public static Optional<Storage> connect(DataFolders folders) throws IOException {
        for (AdminAccess access : AdminAccess.readFrom(folders)) {
            AdminClient client = new AdminClient(access);
            if (client.reachesItsServer()) {
                return Optional.of(new RemoteStorage(client));
            }
            client.close();
        }
        return Optional.empty();
    }

    @Override
    public void ensureBucket(String bucket) throws IOException {
        call(Route.PUT_BUCKET, Map.of("bucket", bucket));
    }

    @Override
    public BucketSummary bucket(String bucket) throws IOException {
        return Json.read(call(Route.GET_BUCKET, Map.of("bucket", bucket)), BucketSummary.class);
    }

    @Override
    public Listing<BucketSummary> buckets(String after) throws IOException {
        return Json.read(call(Route.LIST_BUCKETS, Map.of("after", after)), Listing.class, BucketSummary.class);
    }

    @Override
    public void deleteBucket(String bucket) throws IOException {
        call(Route.DELETE_BUCKET, Map.of("bucket", bucket));
    }

    @Override
    public SettingsSummary settings(String bucket) throws IOException {
        return Json.read(call(Route.GET_SETTINGS, Map.of("bucket", bucket)), SettingsSummary.class);
    }

    @Override
    public SettingsSummary setQuota(String bucket, OptionalLong quotaBytes) throws IOException {
        String bytes = quotaBytes.isPresent() ? Long.toString(quotaBytes.getAsLong()) : "none";
        return Json.read(call(Route.SET_QUOTA, Map.of("bucket", bucket, "bytes", bytes)), SettingsSummary.class);
    }

    @Override
    public ObjectSummary put(String bucket, String key, InputStream body, Map<String, String> metadata)
            throws IOException {
        Map<String, String> query = transferOf(bucket, key);
        metadata.forEach((name, value) -> query.put(Route.METADATA_PREFIX + name, value));
        AtomicReference<@Nullable IOException> bodyFailure = new AtomicReference<>();
        InputStream watched =
                new GuardedInput(body, e -> {
                    bodyFailure.set(e);
                    return e;
                }) {
                    @Override
                    public void close() {
                        // The HTTP client closes what it has sent, but the body is the caller's.
                    }
                };
        try {
            // The body goes in chunks. When it throws, the last chunk is never sent, so the server stores nothing.
            return Json.read(
                    client.call(Route.PUT_OBJECT, query, BodyPublishers.ofInputStream(() -> watched)),
                    ObjectSummary.class);
        } catch (IOException e) {
            throw requireNonNullElse(bodyFailure.get(), e);
        }
    }

    @Override
    public Download get(String bucket, String key, String versionId) throws IOException {
        Map<String, String> query = transferOf(bucket, key);
        query.put("versionId", versionId);
        HttpResponse<InputStream> reply = client.send(Route.GET_OBJECT, query, BodyPublishers.noBody());
        String description = URLDecoder.decode(
                reply.headers().firstValue(Route.OBJECT_HEADER).orElseThrow(), UTF_8);
        return new Download(
                Json.read(description, ObjectSummary.class),
                new GuardedInput(reply.body(), e -> client.whyDropped(query)));
    }

    @Override
    public Listing<ObjectSummary> objects(String bucket, String prefix, String after) throws IOException {
        String page = call(Route.LIST_OBJECTS, Map.of("bucket", bucket, "prefix", prefix, "after", after));
        return Json.read(page, Listing.class, ObjectSummary.class);
    }

    @Override
    public int delete(String bucket, List<String> keys) throws IOException {
        String reply =
                client.call(Route.DELETE_OBJECTS, Map.of("bucket", bucket), BodyPublishers.ofString(Json.write(keys)));
        return Json.<Deleted>read(reply, Deleted.class).deleted();
    }

    @Override
    public Listing<VersionSummary> versions(String bucket, String prefix, String after) throws IOException {
        String page = call(Route.LIST_VERSIONS, Map.of("bucket", bucket, "prefix", prefix, "after", after));
        return Json.read(page, Listing.class, VersionSummary.class);
    }

    @Override
    public Spared deleteVersions(String bucket, List<VersionName> versions, boolean bypassGovernance)
            throws IOException {
        Map<String, String> query = Map.of("bucket", bucket, "bypassGovernance", String.valueOf(bypassGovernance));
        return Json.read(
                client.call(Route.DELETE_VERSIONS, query, BodyPublishers.ofString(Json.write(versions))), Spared.class);
    }

    @Override
    public Accounts accounts() {
        return new RemoteAccounts(client);
    }

    @Override
    public ClusterAdmin cluster() {
        return new RemoteCluster(client);
    }

    @Override
    public Usage usage() throws IOException {
        return Json.read(call(Route.USAGE, Map.of()), Usage.class);
    }

    @Override
    public Condition condition() throws IOException {
        return Json.read(call(Route.PROTECTION, Map.of()), Condition.class);
    }

    @Override
    public Push.Report push(PushRequest request, Consumer<String> notices) throws IOException {
        notices.accept("the server is pushing");
        return Json.read(
                client.call(Route.PUSH, Map.of(), BodyPublishers.ofString(Json.write(request))), Push.Report.class);
    }

    @Override
    public Optional<Maintenance.Progress> progressOf(JobKind job) throws IOException {
        List<JobDesk.Job> jobs = Json.read(call(Route.LIST_JOBS, Map.of()), List.class, JobDesk.Job.class);
        return jobs.stream()
                .filter(each -> each.job().equals(job.label()))
                .findFirst()
                .map(JobDesk.Job::progress);
    }

    @Override
    public Collected collect(boolean throttled) throws IOException {
        return Json.read(call(Route.COLLECT, Map.of("throttled", String.valueOf(throttled))), Collected.class);
    }

    @Override
    public Checked verify() throws IOException {
        return Json.read(call(Route.VERIFY, Map.of()), Checked.class);
    }

    @Override
    public Checked verify(String bucket, String key) throws IOException {
        return Json.read(call(Route.VERIFY, Map.of("bucket", bucket, "key", key)), Checked.class);
    }

    @Override
    public Checked repair() throws IOException {
        return Json.read(call(Route.REPAIR, Map.of()), Checked.class);
    }

    @Override
    public void close() {
        client.close();
    }

    private String call(Route route, Map<String, String> query) throws IOException {
        return client.call(route, query, BodyPublishers.noBody());
    }

    private static Map<String, String> transferOf(String bucket, String key) {
        return new HashMap<>(Map.of(
                "bucket", bucket, "key", key, "transfer", UUID.randomUUID().toString()));
    }
}
