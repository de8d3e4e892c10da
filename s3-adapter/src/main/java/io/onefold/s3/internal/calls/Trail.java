package io.onefold.s3.internal.calls;

import static java.util.Objects.requireNonNullElse;

import io.onefold.objects.Deletion;
import io.onefold.s3.AuditEvent;
import io.onefold.s3.internal.access.Visitor;
import io.onefold.s3.internal.wire.S3Error;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What becomes known of one request on its way, for its {@linkplain RequestObserver observers}. */
public final class Trail {
    private record Change(
            String requestId,
            String user,
            InetAddress address,
            String call,
            String bucket,
            String key,
            String versionId,
            String source,
            Optional<String> errorCode)
            implements AuditEvent {}

    private record Item(
            String key, String versionId, @Nullable S3Error refusal) {}

    private final long startNanos = System.nanoTime();
    private final String requestId = Stamps.newRequestId();
    private final List<Item> items = new ArrayList<>();
    private List<Deletion> unsettled = List.of();
    private String source = "";
    private @Nullable Route route;
    private @Nullable Visitor visitor;
    private @Nullable S3Error error;

    /** One of a fixed few, and "Unknown" for a request that matched none. */
    public String callName() {
        return route == null ? "Unknown" : route.name();
    }

    public long elapsedNanos() {
        return System.nanoTime() - startNanos;
    }

    String requestId() {
        return requestId;
    }

    void routed(Route matched) {
        route = matched;
    }

    void authenticated(Visitor proven) {
        visitor = proven;
    }

    void copies(String path) {
        source = path;
    }

    /** For a call that names its keys in its body. */
    void settled(String key, String versionId, @Nullable S3Error refusal) {
        items.add(new Item(key, versionId, refusal));
    }

    /** The request fails in the midst of these. */
    void leftUnsettled(List<Deletion> deletions) {
        unsettled = deletions;
    }

    void failed(S3Error cause) {
        error = cause;
    }

    List<AuditEvent> changes() {
        Visitor who = visitor;
        if (route == null || !route.isAudited() || who == null) {
            return List.of();
        }
        List<Item> all = new ArrayList<>(items);
        unsettled.forEach(deletion -> all.add(new Item(deletion.key(), deletion.versionId(), error)));
        if (unsettled.isEmpty() && (items.isEmpty() || error != null)) {
            all.add(new Item(
                    who.request().key(), requireNonNullElse(who.request().query("versionId"), ""), error));
        }
        return all.stream()
                // Strangers must not be able to fill the log.
                .filter(item -> item.refusal == null || !who.caller().user().isEmpty())
                .<AuditEvent>map(item -> new Change(
                        requestId,
                        who.caller().user(),
                        who.address(),
                        callName(),
                        who.request().bucket(),
                        item.key,
                        item.versionId,
                        source,
                        Optional.ofNullable(item.refusal).map(S3Error::code)))
                .toList();
    }
}
