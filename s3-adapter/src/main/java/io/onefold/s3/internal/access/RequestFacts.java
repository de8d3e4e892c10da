package io.onefold.s3.internal.access;

import io.onefold.objects.Retention;
import io.onefold.objects.UploadInfo;
import io.onefold.s3.internal.policy.Action;
import io.onefold.s3.internal.policy.Facts;
import java.net.InetAddress;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What a policy's conditions see of one attempt.
 *
 * @param queries the request's own, unless the attempt only stands for a listing
 */
record RequestFacts(
        Visitor visitor,
        Action action,
        Subject subject,
        Map<String, String> queries,
        Supplier<Map<String, String>> tags)
        implements Facts {
    @Override
    public @Nullable String header(String name) {
        UploadInfo upload = subject.upload();
        if (upload != null && UploadNotes.holds(name)) {
            return UploadNotes.header(upload, name);
        }
        // A form's fields stand for all its headers but the browser's own.
        boolean isBrowsers = name.equals("referer") || name.equals("user-agent");
        return (isBrowsers ? visitor.request().sentHeaders() : visitor.request().headers()).get(name);
    }

    @Override
    public @Nullable String query(String name) {
        return queries.get(name);
    }

    @Override
    public InetAddress sourceAddress() {
        return visitor.address();
    }

    @Override
    public boolean isSecure() {
        return visitor.tlsProtocol() != null;
    }

    @Override
    public @Nullable String tlsProtocol() {
        return visitor.tlsProtocol();
    }

    @Override
    public Instant now() {
        return Instant.now();
    }

    @Override
    public @Nullable String signatureVersion() {
        return visitor.caller().signatureVersion();
    }

    @Override
    public @Nullable String authType() {
        return visitor.caller().authType();
    }

    @Override
    public @Nullable Instant signedAt() {
        return visitor.caller().signedAt();
    }

    @Override
    public Map<String, String> existingTags() {
        return tags.get();
    }

    @Override
    public Map<String, String> requestTags() {
        return subject.requested().tags();
    }

    @Override
    public @Nullable String versionId() {
        return subject.versionId().isEmpty() ? null : subject.versionId();
    }

    @Override
    public Optional<Instant> requestedRetainUntil() {
        return subject.requested().retention().map(Retention::until);
    }

    @Override
    public @Nullable String requestedLockMode() {
        return subject.requested()
                .retention()
                .map(retention -> retention.mode().name())
                .orElse(null);
    }

    @Override
    public @Nullable String requestedLegalHold() {
        if (subject.requested().hasLegalHold()) {
            return "ON";
        }
        return action == Action.PUT_OBJECT_LEGAL_HOLD || header("x-amz-object-lock-legal-hold") != null ? "OFF" : null;
    }
}
