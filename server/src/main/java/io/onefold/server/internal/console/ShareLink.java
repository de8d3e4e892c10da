package io.onefold.server.internal.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.onefold.objects.ObjectStoreException;
import io.onefold.objects.ObjectStoreException.Reason;
import io.onefold.objects.UserInfo;
import io.onefold.objects.Users;
import io.onefold.server.internal.node.Credentials;
import io.onefold.server.internal.node.Secrets;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A presigned S3 URL that downloads one object.
 *
 * @param accessKey the key that signed it, whose revocation ends it
 */
public record ShareLink(String url, Instant expires, String user, String accessKey) {
    /** The longest that Signature Version 4 allows. */
    public static final Duration LONGEST = Duration.ofDays(7);

    private static final Pattern ENDPOINT =
            Pattern.compile("(https?)://(\\[[0-9a-f:.]+]|[\\w.-]+)(?::([0-9]{1,5}))?/?");
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmss'Z'", Locale.ROOT).withZone(ZoneOffset.UTC);

    /** Signs as the object's owner, who may always read it unless a policy says otherwise. */
    public static ShareLink of(ConsoleSetup node, ObjectDesk object, String endpoint, Duration lifetime)
            throws IOException {
        Matcher address = ENDPOINT.matcher(endpoint.strip().toLowerCase(Locale.ROOT));
        if (!address.matches()) {
            throw new ObjectStoreException(
                    Reason.INVALID_ARGUMENT, "the S3 address must read like https://s3.example.com:9000, with no path");
        }
        ObjectDetails details = object.details();
        if (details.customerKey()) {
            throw new ObjectStoreException(
                    Reason.INVALID_REQUEST,
                    "the object is encrypted with its uploader's own key, so no link can read it");
        }
        Credentials keys = keysOf(details.owner(), node, object.objects().users());
        Instant now = Instant.now().truncatedTo(ChronoUnit.SECONDS);
        String host = hostHeader(address);
        return new ShareLink(
                address.group(1) + "://" + host + sign(object, host, keys, now, lifetime),
                now.plus(lifetime),
                details.owner(),
                keys.accessKey());
    }

    /** Browsers leave the scheme's own port out, and the header is signed. */
    private static String hostHeader(Matcher address) {
        String usual = address.group(1).equals("https") ? "443" : "80";
        String port = requireNonNullElse(address.group(3), usual);
        return address.group(2) + (port.equals(usual) ? "" : ":" + port);
    }

    private static Credentials keysOf(String user, ConsoleSetup node, Users users) throws IOException {
        for (String id : users.find(user).map(UserInfo::keyIds).orElse(List.of())) {
            Optional<Users.Signer> signer = users.signer(id);
            if (signer.isPresent()) {
                return new Credentials(id, signer.get().key().secret());
            }
        }
        if (user.equals(Users.FIRST)) {
            return node.firstKeys();
        }
        throw new ObjectStoreException(
                Reason.INVALID_REQUEST, "the object's owner, '" + user + "', has no key to sign a link with; add one");
    }

    private static String sign(ObjectDesk object, String host, Credentials keys, Instant now, Duration lifetime) {
        String time = TIME.format(now);
        List<String> scope = List.of(time.substring(0, time.indexOf('T')), "us-east-1", "s3", "aws4_request");
        Map<String, String> parameters = new TreeMap<>(Map.of(
                "X-Amz-Algorithm",
                "AWS4-HMAC-SHA256",
                "X-Amz-Credential",
                keys.accessKey() + "/" + String.join("/", scope),
                "X-Amz-Date",
                time,
                "X-Amz-Expires",
                Long.toString(lifetime.toSeconds()),
                "X-Amz-SignedHeaders",
                "host",
                "response-content-disposition",
                Names.attachment(object.key())));
        if (!object.versionId().isEmpty()) {
            parameters.put("versionId", object.versionId());
        }
        String query = parameters.entrySet().stream()
                .map(each -> each.getKey() + "=" + Names.encode(each.getValue()))
                .collect(Collectors.joining("&"));
        String opaquePath = "/" + Names.encode(object.bucket() + "/" + object.key());
        String path = opaquePath.replace("%2F", "/");
        String request = String.join("\n", "GET", path, query, "host:" + host, "", "host", "UNSIGNED-PAYLOAD");
        // Browsers would resolve a segment of dots, and so ask for another key.
        boolean hasDots = Arrays.stream(path.split("/", -1)).anyMatch(Set.of(".", "..")::contains);
        return (hasDots ? opaquePath : path) + "?" + query + "&X-Amz-Signature="
                + signature(request, keys.secretKey(), time, scope);
    }

    private static String signature(String request, String secret, String time, List<String> scope) {
        try {
            byte[] digest = MessageDigest.getInstance("SHA-256").digest(request.getBytes(UTF_8));
            List<String> steps = new ArrayList<>(scope);
            steps.add(String.join(
                    "\n",
                    "AWS4-HMAC-SHA256",
                    time,
                    String.join("/", scope),
                    HexFormat.of().formatHex(digest)));

            byte[] key = ("AWS4" + secret).getBytes(UTF_8);
            for (String step : steps) {
                key = Secrets.sign(key, step);
            }
            return HexFormat.of().formatHex(key);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}
