package io.onefold.s3.internal.policy;

import io.onefold.s3.internal.wire.HeaderText;
import io.onefold.s3.internal.wire.S3Error;
import io.onefold.s3.internal.wire.UriCoding;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The values of those condition keys that take some working out. */
final class RequestValues {
    private static final long SECONDS_PER_DAY = Duration.ofDays(1).toSeconds();

    private RequestValues() {}

    static @Nullable String header(Facts facts, String name) {
        String raw = facts.header(name);
        return raw == null ? null : HeaderText.toText(raw);
    }

    /** The calls take an empty value for none, so it must not satisfy a condition that asks for one. */
    static @Nullable String unlessEmpty(@Nullable String value) {
        return "".equals(value) ? null : value;
    }

    /** Amazon takes only a star, so policies ask for the header to forbid overwriting. Any ETag would get round that. */
    static @Nullable String ifNoneMatch(Facts facts) {
        String value = facts.header("if-none-match");
        return "*".equals(value) || "\"*\"".equals(value) ? "*" : null;
    }

    /** BUCKET/KEY, decoded and without a version, so that every way to name one source gives one value. */
    static @Nullable String copySource(Facts facts) {
        String raw = facts.header("x-amz-copy-source");
        if (raw == null) {
            return null;
        }
        try {
            return withoutLeadingSlash(UriCoding.decodeCopySource(raw));
        } catch (S3Error e) {
            // The copy itself fails on this header.
            return raw;
        }
    }

    static String withoutLeadingSlash(String path) {
        return path.startsWith("/") ? path.substring(1) : path;
    }

    /** A presigned URL leaves its body unsigned without saying so. */
    static @Nullable String contentSha256(Facts facts) {
        String declared = facts.header("x-amz-content-sha256");
        return declared == null && "REST-QUERY-STRING".equals(facts.authType()) ? "UNSIGNED-PAYLOAD" : declared;
    }

    static @Nullable Long signatureAgeMillis(Facts facts) {
        Instant signedAt = facts.signedAt();
        return signedAt == null ? null : Duration.between(signedAt, facts.now()).toMillis();
    }

    static @Nullable String tlsVersion(Facts facts) {
        String protocol = facts.tlsProtocol();
        return protocol == null ? null : protocol.replace("TLSv", "");
    }

    /** Rounded up: a client that asks for 30 days from a moment ago gets 30, and one second more is 31. */
    static @Nullable Long remainingRetentionDays(Facts facts) {
        return facts.requestedRetainUntil()
                .map(until -> Math.ceilDiv(Duration.between(facts.now(), until).toSeconds(), SECONDS_PER_DAY))
                .orElse(null);
    }

    /** False for the calls that start a multipart upload or add a part, which can carry no If-None-Match. */
    static boolean createsObject(Facts facts) {
        return facts.query("uploads") == null && (facts.query("uploadId") == null || facts.query("partNumber") == null);
    }

    /** Key names ignore case, but of tags that differ only in case, the one that is spelt alike counts. */
    static List<String> tag(Map<String, String> tags, String name) {
        String exact = tags.get(name);
        return exact != null
                ? List.of(exact)
                : tags.entrySet().stream()
                        .filter(tag -> tag.getKey().equalsIgnoreCase(name))
                        .map(Map.Entry::getValue)
                        .toList();
    }
}
