package io.onefold.s3.internal.policy;

import java.net.InetAddress;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What conditions may ask about a request. A method is called only when a condition needs it, perhaps many times. */
public interface Facts {

    /** A header's value as it was sent, with one character for each byte. */
    @Nullable
    String header(String lowerCaseName);

    /** A parameter of the query, decoded. */
    @Nullable
    String query(String name);

    InetAddress sourceAddress();

    boolean isSecure();

    /** As the JDK names it, such as {@code TLSv1.3}. */
    @Nullable
    String tlsProtocol();

    Instant now();

    /** {@code AWS4-HMAC-SHA256} or {@code AWS}; null if the caller is anonymous. */
    @Nullable
    String signatureVersion();

    /** {@code REST-HEADER}, {@code REST-QUERY-STRING} or {@code POST}. */
    @Nullable
    String authType();

    @Nullable
    Instant signedAt();

    /** The tags that the object has now. */
    Map<String, String> existingTags();

    /** The tags that the request would set. */
    Map<String, String> requestTags();

    @Nullable
    String versionId();

    Optional<Instant> requestedRetainUntil();

    @Nullable
    String requestedLockMode();

    @Nullable
    String requestedLegalHold();
}
