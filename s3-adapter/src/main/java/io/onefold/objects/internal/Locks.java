package io.onefold.objects.internal;

import io.onefold.objects.BucketSettings;
import io.onefold.objects.ObjectInfo;
import io.onefold.objects.ObjectSettings;
import io.onefold.objects.ObjectStoreException;
import io.onefold.objects.ObjectStoreException.Reason;
import io.onefold.objects.Retention;
import io.onefold.objects.RetentionMode;
import java.time.Instant;
import java.util.Locale;
import java.util.Optional;

/** The rules of Object Lock. */
final class Locks {
    private static final Instant LATEST = Instant.parse("9999-12-31T23:59:59.999Z");

    private Locks() {}

    static void checkRemoval(ObjectInfo version, Instant now, boolean bypassGovernance) throws ObjectStoreException {
        if (version.settings().hasLegalHold()) {
            throw locked(version, "a legal hold");
        }
        Optional<Retention> retention = binding(version, now, bypassGovernance);
        if (retention.isPresent()) {
            throw locked(version, describe(retention.get()));
        }
    }

    /** Checks the lock that a new version asks for. */
    static void checkNew(BucketSettings bucket, ObjectSettings wanted, Instant now) throws ObjectStoreException {
        Optional<Retention> retention = wanted.retention();
        if (!bucket.hasObjectLock() && (retention.isPresent() || wanted.hasLegalHold())) {
            throw new ObjectStoreException(Reason.INVALID_REQUEST, "the bucket does not have Object Lock");
        }
        if (retention
                .filter(kept -> !kept.until().isAfter(now) || kept.until().isAfter(LATEST))
                .isPresent()) {
            throw new ObjectStoreException(
                    Reason.INVALID_ARGUMENT, "a retention must end in the future, and before the year 10000");
        }
    }

    static void checkChange(
            BucketSettings bucket, ObjectInfo version, ObjectSettings wanted, Instant now, boolean bypassGovernance)
            throws ObjectStoreException {
        boolean sameRetention = wanted.retention().equals(version.settings().retention());
        checkNew(bucket, sameRetention ? wanted.withoutRetention() : wanted, now);
        Retention old = binding(version, now, bypassGovernance).orElse(null);
        if (old != null
                && wanted.retention()
                        .filter(next ->
                                next.mode() == old.mode() && !next.until().isBefore(old.until()))
                        .isEmpty()) {
            throw locked(version, describe(old) + ", which can only be extended");
        }
    }

    static ObjectSettings withDefault(BucketSettings bucket, ObjectSettings wanted, Instant now) {
        return wanted.retention().isPresent()
                ? wanted
                : bucket.defaultRetention()
                        .map(rule -> wanted.withRetention(rule.from(now)))
                        .orElse(wanted);
    }

    private static Optional<Retention> binding(ObjectInfo version, Instant now, boolean bypassGovernance) {
        return version.settings()
                .retention()
                .filter(retention -> retention.until().isAfter(now)
                        && (retention.mode() == RetentionMode.COMPLIANCE || !bypassGovernance));
    }

    private static String describe(Retention retention) {
        return retention.mode().name().toLowerCase(Locale.ROOT) + " retention until " + retention.until();
    }

    private static ObjectStoreException locked(ObjectInfo version, String by) {
        return new ObjectStoreException(
                Reason.LOCKED, "version " + version.versionId() + " of '" + version.key() + "' is under " + by);
    }
}
