package io.onefold.s3.internal.access;

import io.onefold.objects.BucketIdentity;
import io.onefold.objects.Change;
import io.onefold.objects.Limits;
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
import io.onefold.s3.internal.wire.S3Request;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Asks {@link Access} for one request on one bucket, and hands out the store only once something has been allowed. */
public final class Guard {
    private static final Set<Reason> TELLS_WHAT_EXISTS =
            EnumSet.of(Reason.NO_SUCH_KEY, Reason.NO_SUCH_VERSION, Reason.DELETE_MARKER);

    private static final int MAX_CHANGE_TRIES = 16;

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

    /** The version is no longer the one that was judged. */
    private static final class Overtaken extends IOException {
        private static final long serialVersionUID = 1;
    }

    private Guard(Gates.Gate gate, Visitor visitor) {
        this.gate = gate;
        this.visitor = visitor;
        bucket = gate.bucket.name();
    }

    /** Refuses a request whose {@code ownerHeader} expects another owner. */
    public Guard(Gates.Gate gate, Visitor visitor, String ownerHeader) throws S3Error {
        this(gate, visitor);
        if (!visitor.request()
                .headers()
                .getOrDefault(ownerHeader, gate.rules.owner())
                .equals(gate.rules.owner())) {
            throw ErrorCode.ACCESS_DENIED.error("Access denied: the bucket does not have the expected owner.");
        }
    }

    /** A guard to which an ACL that came in the body is as if it had come in headers, where conditions look for it. */
    public Guard seeing(Acl inBody) {
        S3Request request = visitor.request();
        Map<String, String> headers = new HashMap<>(request.headers());
        headers.putAll(AclForms.toHeaders(inBody));
        return new Guard(
                gate,
                new Visitor(
                        request.withFields(request.key(), headers),
                        visitor.caller(),
                        visitor.address(),
                        visitor.tlsProtocol()));
    }

    public BucketIdentity bucket() {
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

    /** For a call whose body says what it needs: refuses, unread, that of a caller whom nothing could allow any of these. */
    public void requireAcquaintance(Action... writes) throws S3Error {
        Map<String, String> query = visitor.request().query();
        if (Stream.of(writes)
                .noneMatch(write -> Access.mightAllowWrite(gate.rules, attempt(write, Subject.BUCKET, query)))) {
            throw denied(writes[0], Subject.BUCKET);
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
        for (int tries = 1; ; tries++) {
            try {
                return configureOnce(action, subject, edit);
            } catch (Overtaken e) {
                if (tries == MAX_CHANGE_TRIES) {
                    throw new S3Error("OperationAborted", 409, "Other requests keep changing the object. Try again.");
                }
            }
        }
    }

    /** A change holds up all other writes, and a policy can be made slow, so it is judged beforehand. */
    private ObjectInfo configureOnce(Action action, Subject subject, Edit edit) throws IOException {
        ObjectSettings judged = head(action, subject).settings();
        Change<ObjectInfo, ObjectSettings> change = version -> {
            if (!Access.treatsAlike(gate.rules, judged, version.settings())) {
                throw new Overtaken();
            }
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

    /** Checks the action on an upload, and returns false if there is none. */
    public boolean requireIfUnfinished(Action action, String key, String uploadId) throws IOException {
        try {
            require(action, Subject.of(gate.store.headUpload(bucket, key, uploadId)));
            return true;
        } catch (ObjectStoreException missing) {
            if (missing.reason() != Reason.NO_SUCH_UPLOAD) {
                throw missing;
            }
            return false;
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
        // A body can give names of megabytes, and matching a pattern takes the product of the two lengths.
        if (subject.key().length() > Limits.MAX_KEY_BYTES) {
            throw new ObjectStoreException(
                    Reason.KEY_TOO_LONG, "a key has at most " + Limits.MAX_KEY_BYTES + " bytes in UTF-8");
        }
        if (subject.versionId().length() > Limits.MAX_KEY_BYTES) {
            throw new ObjectStoreException(Reason.INVALID_ARGUMENT, "that is not the id of a version");
        }
        try {
            return Access.allows(gate.rules, attempt(action, subject, queries), subject);
        } catch (UncheckedIOException failure) {
            throw failure.getCause();
        }
    }

    private Attempt attempt(Action action, Subject subject, Map<String, String> queries) {
        Facts facts = new RequestFacts(visitor, action, subject, queries, new ExistingTags(subject));
        return new Attempt(subject.refine(action), visitor.caller().user(), bucket, subject.key(), facts);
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
                        + action.policyName()
                        + (Access.OWNERS_ALONE.contains(action) ? ", which only a bucket's owner can have." : " here."))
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
