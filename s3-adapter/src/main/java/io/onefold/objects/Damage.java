package io.onefold.objects;

/**
 * Something that {@link ObjectStore#check} or {@link ObjectStore#verify} could not read. Only Onefold implements this interface,
 * and later releases may add kinds.
 */
public interface Damage {

    /** What is wrong with the stored blocks. */
    String cause();

    /** Names what is affected, in a phrase that quotes buckets and keys as they were given. */
    String describe();

    /** An object, of which some or all is lost. Storing the same data again, under any key, heals it. */
    record OfObject(String bucket, String key, String versionId, String cause) implements Damage {
        @Override
        public String describe() {
            return bucket + "/" + key + (versionId.equals(ObjectInfo.NULL_VERSION) ? "" : ", version " + versionId);
        }
    }

    /** A part of an unfinished upload. */
    record OfPart(String bucket, String key, String uploadId, int number, String cause) implements Damage {
        @Override
        public String describe() {
            return bucket + "/" + key + ", part " + number + " of upload " + uploadId;
        }
    }

    /**
     * A range of names that damaged metadata hides, so that what it held is not known. {@link ObjectStore#forgetLost}
     * gives it up.
     *
     * @param bucket empty if the names are those of buckets or users
     * @param from the first name that may be hidden; empty if the range starts where the check does
     * @param until a name that comes after the hidden objects or buckets, and not before the hidden uploads; empty if the
     *     range ends where the check does
     */
    record OfNames(Kind kind, String bucket, String from, String until, String cause) implements Damage {
        @Override
        public String describe() {
            String what = switch (kind) {
                case BUCKETS -> "the buckets";
                case OBJECTS -> "the objects of " + bucket;
                case UPLOADS -> "the unfinished uploads of " + bucket;
                case VERSIONS -> "the noncurrent versions of " + bucket;
                case SETTINGS -> "the policy, rules and other settings of " + bucket;
                case USERS -> "users and their keys";
            };
            return what
                    + (from.isEmpty() ? "" : " from '" + from + "'")
                    + (until.isEmpty() ? "" : " up to '" + until + "'");
        }
    }

    /** What hidden names stand for. */
    enum Kind {
        BUCKETS,
        OBJECTS,
        UPLOADS,
        VERSIONS,
        SETTINGS,
        USERS
    }
}
