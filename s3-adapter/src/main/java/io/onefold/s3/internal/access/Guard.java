package io.onefold.s3.internal.access;

import io.onefold.objects.BucketInfo;
import io.onefold.objects.Change;
import io.onefold.objects.ObjectInfo;
import io.onefold.objects.ObjectSettings;
import io.onefold.objects.ObjectStore;
import io.onefold.objects.ObjectStoreException;
import io.onefold.objects.ObjectStoreException.Reason;
import io.onefold.objects.OpenObject;
import io.onefold.objects.UploadInfo;
import io.onefold.s3.internal.policy.Action;
import io.onefold.s3.internal.policy.Attempt;
import io.onefold.s3.internal.policy.Facts;
import io.onefold.s3.internal.wire.ErrorCode;
import io.onefold.s3.internal.wire.S3Error;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.EnumSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Asks {@link Access} for one request on one bucket, and hands out the store only once something has been allowed. */
public final class Guard {
    private static final Set<Reason> TELLS_WHAT_EXISTS =
            EnumSet.of(Reason.NO_SUCH_KEY, Reason.NO_SUCH_VERSION, Reason.DELETE_MARKER);

    private final Gates.Gate gate;
    private final Visitor visitor;
    private final String bucket;
    private volatile boolean passed;

    /** Computes a version's new settings, as a {@link Change} does. */
    public interface Edit {
        ObjectSettings apply(ObjectSettings current) throws IOException;
    }

    private interface Lookup<T> {
        T run() throws IOException;
    }

    /** Refuses a request whose {@code ownerHeader} expects another owner. */
    public Guard(Gates.Gate gate, Visitor visitor, String ownerHeader) throws S3Error {
        this.gate = gate;
        this.visitor = visitor;
        bucket = gate.bucket.name();
        if (!visitor.request()
                .headers()
                .getOrDefault(ownerHeader, gate.rules.owner())
                .equals(gate.rules.owner())) {
            throw ErrorCode.ACCESS_DENIED.error("Access denied: the bucket does not have the expected owner.");
        }
    }

    public BucketInfo bucket() {
        return gate.bucket;
    }

    public BucketRules rules() {
        return gate.rules;
    }

    public ObjectStore store() {
        if (!passed) {
            throw new IllegalStateException("a call reached for the store before any access check");
        }
        return gate.store;
    }

    public boolean allows(Action action, Subject subject) throws IOException {
        return allows(action, subject, visitor.request().query());
    }

    public void require(Action action, Subject subject) throws IOException {
        if (!allows(action, subject)) {
            throw denied(subject.refine(action), subject);
        }
        passed = true;
    }

    /** For a call whose body says what it needs: refuses, unread, that of a caller whom nothing could allow a write. */
    public void requireAcquaintance(Action action) throws S3Error {
        if (Access.isStranger(gate.rules, visitor.caller().user())) {
            throw denied(action, Subject.BUCKET);
        }
        passed = true;
    }

    /** Opens a version, if the action is allowed on that very one. */
    public OpenObject open(Action action, Subject subject) throws IOException {
        OpenObject object =
                discreetly(action, subject, () -> gate.store.get(bucket, subject.key(), subject.versionId()));
        try {
            require(action, subject.being(object.info()));
            return object;
        } catch (IOException | RuntimeException refusal) {
            object.close();
            throw refusal;
        }
    }

    public ObjectInfo head(Action action, Subject subject) throws IOException {
        ObjectInfo info =
                discreetly(action, subject, () -> gate.store.head(bucket, subject.key(), subject.versionId()));
        require(action, subject.being(info));
        return info;
    }

    /** Changes a version's settings, if the action is allowed on it as it is at that moment. */
    public ObjectInfo configure(Action action, Subject subject, Edit edit) throws IOException {
        Change<ObjectInfo, ObjectSettings> change = version -> {
            require(action, subject.being(version));
            return edit.apply(version.settings());
        };
        boolean bypass = action == Action.PUT_OBJECT_RETENTION && bypassesGovernance(subject);
        return discreetly(
                action,
                subject,
                () -> bypass
                        ? gate.store.configureBypassingGovernance(bucket, subject.key(), subject.versionId(), change)
                        : gate.store.configure(bucket, subject.key(), subject.versionId(), change));
    }

    /** Finds an upload, if the action is allowed on it. */
    public UploadInfo upload(Action action, String key, String uploadId) throws IOException {
        UploadInfo upload;
        try {
            upload = gate.store.headUpload(bucket, key, uploadId);
        } catch (ObjectStoreException missing) {
            if (!allows(action, Subject.of(key, ""))) {
                require(Action.PUT_OBJECT, Subject.of(key, ""));
            }
            throw missing;
        }
        require(action, Subject.of(upload));
        return upload;
    }

    /** Checks the action on an upload, unless there is none. */
    public void requireIfUnfinished(Action action, String key, String uploadId) throws IOException {
        try {
            require(action, Subject.of(gate.store.headUpload(bucket, key, uploadId)));
        } catch (ObjectStoreException missing) {
            if (missing.reason() != Reason.NO_SUCH_UPLOAD) {
                throw missing;
            }
        }
    }

    /** Whether the request asks to bypass governance, and may. */
    public boolean bypassesGovernance(Subject subject) throws IOException {
        return Boolean.parseBoolean(visitor.request().header("x-amz-bypass-governance-retention"))
                && allows(Action.BYPASS_GOVERNANCE_RETENTION, subject);
    }

    /** A condition on an ETag tells about an object's bytes, so it needs leave to read the object, if there is one. */
    public void requireReadable(Subject subject) throws IOException {
        Optional<ObjectInfo> object = find(subject);
        if (object.isPresent()) {
            require(Action.GET_OBJECT, subject.being(object.get()));
        }
    }

    /** Only a caller who could list a key may learn that it is not there. */
    private <T> T discreetly(Action action, Subject subject, Lookup<T> lookup) throws IOException {
        try {
            return lookup.run();
        } catch (ObjectStoreException refusal) {
            if (TELLS_WHAT_EXISTS.contains(refusal.reason())
                    && !allows(Action.LIST_BUCKET, Subject.BUCKET, Map.of("prefix", subject.key()))) {
                throw denied(subject.refine(action), subject);
            }
            throw refusal;
        }
    }

    private boolean allows(Action action, Subject subject, Map<String, String> queries) throws IOException {
        Facts facts = new RequestFacts(visitor, action, subject, queries, new ExistingTags(subject));
        try {
            return Access.allows(
                    gate.rules,
                    new Attempt(subject.refine(action), visitor.caller().user(), bucket, subject.key(), facts),
                    subject);
        } catch (UncheckedIOException failure) {
            throw failure.getCause();
        }
    }

    private Optional<ObjectInfo> find(Subject subject) throws IOException {
        try {
            return Optional.of(gate.store.head(bucket, subject.key(), subject.versionId()));
        } catch (ObjectStoreException missing) {
            return Optional.empty();
        }
    }

    private S3Error denied(Action action, Subject subject) {
        String user = visitor.caller().user();
        return ErrorCode.ACCESS_DENIED
                .error("Access denied: " + (user.isEmpty() ? "a request with no signature" : "user " + user) + " lacks "
                        + action.policyName() + " here.")
                .detail("Resource", "/" + bucket + (subject.key().isEmpty() ? "" : "/" + subject.key()));
    }

    /** Most actions never need them, so they are read only if a condition asks. */
    private final class ExistingTags implements Supplier<Map<String, String>> {
        private final Subject subject;
        private @Nullable ObjectSettings known;

        ExistingTags(Subject subject) {
            this.subject = subject;
            known = subject.key().isEmpty() ? ObjectSettings.none() : subject.existing();
        }

        @Override
        public Map<String, String> get() {
            try {
                if (known == null) {
                    known = find(subject).map(ObjectInfo::settings).orElse(ObjectSettings.none());
                }
                return known.tags();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
