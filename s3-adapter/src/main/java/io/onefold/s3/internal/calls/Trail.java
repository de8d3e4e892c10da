package io.onefold.s3.internal.calls;

import static java.util.Objects.requireNonNullElse;

import io.onefold.s3.AuditEvent;
import io.onefold.s3.internal.access.Visitor;
import io.onefold.s3.internal.wire.S3Error;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Gathers what one request changes. */
final class Trail {
    private record Entry(
            String requestId,
            String user,
            InetAddress address,
            String call,
            String bucket,
            String key,
            String versionId,
            Optional<String> errorCode)
            implements AuditEvent {}

    private final String requestId;
    private final List<AuditEvent> changes = new ArrayList<>(0);
    private @Nullable Visitor visitor;
    private String call = "";

    Trail(String requestId) {
        this.requestId = requestId;
    }

    String requestId() {
        return requestId;
    }

    /** Reads change nothing, and neither does a part until its upload is completed. */
    void begin(Route route, Visitor authenticated) {
        if (!route.method().equals("GET")
                && !route.method().equals("HEAD")
                && !route.name().startsWith("UploadPart")) {
            visitor = authenticated;
            call = route.name();
        }
    }

    /** For a call that names its keys in its body. */
    void add(String key, String versionId, @Nullable S3Error refusal) {
        // Strangers must not be able to fill the log.
        if (visitor != null && (refusal == null || !visitor.caller().user().isEmpty())) {
            changes.add(new Entry(
                    requestId,
                    visitor.caller().user(),
                    visitor.address(),
                    call,
                    visitor.request().bucket(),
                    key,
                    versionId,
                    Optional.ofNullable(refusal).map(S3Error::code)));
        }
    }

    List<AuditEvent> finish(@Nullable S3Error error) {
        if (visitor != null && (error != null || !call.equals("DeleteObjects"))) {
            add(visitor.request().key(), requireNonNullElse(visitor.request().query("versionId"), ""), error);
        }
        return changes;
    }
}
