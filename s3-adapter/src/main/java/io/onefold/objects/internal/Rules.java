package io.onefold.objects.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.onefold.objects.Limits;
import io.onefold.objects.ObjectMetadata;
import io.onefold.objects.ObjectSettings;
import io.onefold.objects.ObjectStoreException;
import io.onefold.objects.ObjectStoreException.Reason;
import io.onefold.objects.WriteOptions;
import io.onefold.objects.internal.cipher.KeyCheck;
import io.onefold.objects.internal.entry.Traits;
import java.util.Collection;
import java.util.regex.Pattern;

/** S3's rules for what a caller may give. */
public final class Rules {
    private static final Pattern BUCKET_NAME = Pattern.compile("[a-z0-9][a-z0-9.-]{1,61}[a-z0-9]");
    private static final Pattern IP_ADDRESS = Pattern.compile("\\d{1,3}(\\.\\d{1,3}){3}");

    private static final Pattern USER_NAME = Pattern.compile("[a-z0-9][a-z0-9._-]{0,63}");

    private Rules() {}

    public static void checkNewUser(String name) throws ObjectStoreException {
        checkUserName(name);
        if (name.equals("anonymous")) {
            throw new ObjectStoreException(
                    Reason.INVALID_ARGUMENT, "in policies, 'anonymous' stands for those who sign nothing");
        }
    }

    static void checkUserName(String name) throws ObjectStoreException {
        if (!USER_NAME.matcher(name).matches()) {
            throw new ObjectStoreException(
                    Reason.INVALID_ARGUMENT,
                    "a user's name has 1 to 64 lower-case letters, digits, dots, hyphens and underscores, and starts with a letter or digit");
        }
    }

    public static void checkBucketName(String name) throws ObjectStoreException {
        if (!BUCKET_NAME.matcher(name).matches()
                || name.contains("..")
                || name.contains(".-")
                || name.contains("-.")
                || IP_ADDRESS.matcher(name).matches()) {
            throw new ObjectStoreException(
                    Reason.INVALID_BUCKET_NAME,
                    "a bucket's name has 3 to 63 lower-case letters, digits, dots and hyphens, with a letter or digit at"
                            + " each end and on each side of a dot, and is not an IP address");
        }
    }

    static void checkKey(String key) throws ObjectStoreException {
        if (key.isEmpty()) {
            throw new ObjectStoreException(Reason.INVALID_ARGUMENT, "a key must not be empty");
        }
        if (key.length() > Limits.MAX_KEY_BYTES || key.getBytes(UTF_8).length > Limits.MAX_KEY_BYTES) {
            throw new ObjectStoreException(
                    Reason.KEY_TOO_LONG, "a key has at most " + Limits.MAX_KEY_BYTES + " bytes in UTF-8");
        }
        checkText(key, "a key");
    }

    /** Java would store an unpaired surrogate as a question mark, and so take two keys for one. */
    static void checkText(String text, String what) throws ObjectStoreException {
        if (!UTF_8.newEncoder().canEncode(text)) {
            throw new ObjectStoreException(Reason.INVALID_ARGUMENT, what + " must be valid Unicode text");
        }
    }

    /** What the options say about a new object, or else the given metadata and settings. */
    static Traits traitsOf(WriteOptions options, ObjectMetadata metadata, ObjectSettings settings)
            throws ObjectStoreException {
        return new Traits(
                checkMetadata(options.metadata().orElse(metadata)),
                SettingRules.check(options.settings().orElse(settings)),
                options.customerKey().map(KeyCheck::of).orElse(null));
    }

    private static ObjectMetadata checkMetadata(ObjectMetadata metadata) throws ObjectStoreException {
        if (sizeBytes(metadata.user().keySet()) + sizeBytes(metadata.user().values())
                > Limits.MAX_USER_METADATA_BYTES) {
            throw new ObjectStoreException(
                    Reason.METADATA_TOO_LARGE,
                    "the names and values of user metadata have at most " + Limits.MAX_USER_METADATA_BYTES + " bytes");
        }
        if (sizeBytes(metadata.headers().values()) > Limits.MAX_CONTENT_HEADER_BYTES) {
            throw new ObjectStoreException(
                    Reason.METADATA_TOO_LARGE,
                    "an object's content headers have at most " + Limits.MAX_CONTENT_HEADER_BYTES + " bytes");
        }
        return metadata;
    }

    static void checkPartNumber(int number) throws ObjectStoreException {
        if (number < 1 || number > Limits.MAX_PARTS) {
            throw new ObjectStoreException(
                    Reason.INVALID_ARGUMENT, "a part's number is from 1 to " + Limits.MAX_PARTS + ", not " + number);
        }
    }

    static void checkSize(long sizeBytes, long maxBytes) throws ObjectStoreException {
        if (sizeBytes > maxBytes) {
            throw new ObjectStoreException(Reason.ENTITY_TOO_LARGE, "a part has at most " + maxBytes + " bytes");
        }
    }

    static void checkRange(long offset, long length, long sizeBytes) throws ObjectStoreException {
        if (offset < 0 || length < 0 || offset > sizeBytes - length) {
            throw new ObjectStoreException(
                    Reason.INVALID_RANGE,
                    length + " bytes from offset " + offset + " are not inside an object of " + sizeBytes + " bytes");
        }
    }

    private static long sizeBytes(Collection<String> texts) throws ObjectStoreException {
        long sum = 0;
        for (String text : texts) {
            checkText(text, "metadata");
            sum += text.getBytes(UTF_8).length;
        }
        return sum;
    }
}
