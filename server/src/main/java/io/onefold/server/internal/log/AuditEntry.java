package io.onefold.server.internal.log;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.onefold.objects.Expired;
import io.onefold.s3.AuditEvent;
import java.time.Instant;
import java.util.Map;
import java.util.TreeMap;

/**
 * One line of the audit log. What is empty is left out.
 *
 * @param via "s3", "admin", "command" or "lifecycle"
 * @param target what was acted on, and with which arguments
 * @param result "OK", or the code of the error
 */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record AuditEntry(
        Instant time,
        String requestId,
        String via,
        String user,
        String address,
        String action,
        Map<String, String> target,
        String result) {
    public static final String OK = "OK";

    public AuditEntry {
        target = new TreeMap<>(target);
        target.values().removeIf(String::isEmpty);
    }

    public static AuditEntry of(AuditEvent change) {
        return new AuditEntry(
                Instant.now(),
                change.requestId(),
                "s3",
                change.user(),
                change.address().getHostAddress(),
                change.call(),
                Map.of(
                        "bucket",
                        change.bucket(),
                        "key",
                        change.key(),
                        "versionId",
                        change.versionId(),
                        "source",
                        change.source()),
                change.errorCode().orElse(OK));
    }

    static AuditEntry of(Expired deletion) {
        return new AuditEntry(
                Instant.now(),
                "",
                "lifecycle",
                "",
                "",
                deletion.uploadId().isEmpty() ? "DeleteObject" : "AbortMultipartUpload",
                Map.of(
                        "bucket",
                        deletion.bucket(),
                        "key",
                        deletion.key(),
                        "versionId",
                        deletion.versionId(),
                        "uploadId",
                        deletion.uploadId()),
                OK);
    }
}
