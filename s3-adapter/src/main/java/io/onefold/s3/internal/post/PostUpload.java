package io.onefold.s3.internal.post;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.onefold.s3.internal.auth.Authenticator;
import io.onefold.s3.internal.auth.Caller;
import io.onefold.s3.internal.http.Response;
import io.onefold.s3.internal.wire.ErrorCode;
import io.onefold.s3.internal.wire.S3Error;
import io.onefold.s3.internal.wire.S3Request;
import io.onefold.s3.internal.wire.UriCoding;
import io.onefold.s3.internal.wire.XmlWriter;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A form whose signature and policy hold, as the PutObject that it stands for. */
public final class PostUpload {
    private static final Set<String> PLAIN_HEADERS = Set.of(
            "cache-control",
            "content-disposition",
            "content-encoding",
            "content-language",
            "content-md5",
            "content-type",
            "expires",
            "if-match",
            "if-none-match");

    /** These are about the form's signature or a body's framing, and say nothing of the object. */
    private static final Set<String> NOT_HEADERS = Set.of(
            "x-amz-algorithm",
            "x-amz-credential",
            "x-amz-date",
            "x-amz-signature",
            "x-amz-security-token",
            "x-amz-content-sha256",
            "x-amz-decoded-content-length",
            "x-amz-trailer");

    private static final Map<String, String> RENAMED =
            Map.of("acl", "x-amz-acl", "x-amz-checksum-algorithm", "x-amz-sdk-checksum-algorithm");

    private final Caller caller;
    private final S3Request request;
    private final Map<String, String> fields;
    private final InputStream file;

    private PostUpload(Caller caller, S3Request request, Map<String, String> fields, InputStream file) {
        this.caller = caller;
        this.request = request;
        this.fields = fields;
        this.file = file;
    }

    /** Reads and checks a form up to the start of its file. */
    public static PostUpload accept(
            S3Request request, InputStream body, Authenticator authenticator, InstantSource clock) throws IOException {
        PostForm form = PostForm.read(request, body);
        Map<String, String> fields = form.fields();
        String key = fields.getOrDefault("key", "");
        if (key.isEmpty()) {
            throw invalid("key", "A form needs a field named 'key' that is not empty, before the file.");
        }
        Caller caller = authenticator.authenticateForm(fields);
        SizeRange size = SizeRange.ANY;
        String encodedPolicy = fields.getOrDefault("policy", "");
        if (caller instanceof Caller.Signed || !encodedPolicy.isEmpty()) {
            PostPolicy policy = PostPolicy.parse(encodedPolicy);
            Map<String, String> withBucket = new HashMap<>(fields);
            withBucket.put("bucket", request.bucket());
            policy.check(withBucket, clock.instant());
            size = policy.size();
        }
        if (!fields.getOrDefault("bucket", request.bucket()).equals(request.bucket())) {
            throw invalid("bucket", "The form names another bucket than the one that it was sent to.");
        }
        return new PostUpload(caller, request.withFields(key, headers(fields)), fields, new FormFile(form, size));
    }

    private static Map<String, String> headers(Map<String, String> fields) throws S3Error {
        Map<String, String> headers = new HashMap<>();
        for (Map.Entry<String, String> field : fields.entrySet()) {
            String name = RENAMED.getOrDefault(field.getKey(), field.getKey());
            boolean isHeader =
                    PLAIN_HEADERS.contains(name) || (name.startsWith("x-amz-") && !NOT_HEADERS.contains(name));
            // A browser sends the inputs that were left blank too.
            if (isHeader && (!field.getValue().isEmpty() || name.startsWith("x-amz-meta-"))) {
                String raw = new String(field.getValue().getBytes(UTF_8), ISO_8859_1);
                String earlier = headers.put(name, raw);
                if (earlier != null && !earlier.equals(raw)) {
                    throw invalid(field.getKey(), "Two fields of the form give " + name + " different values.");
                }
            }
        }
        return headers;
    }

    private static S3Error invalid(String field, String message) {
        return ErrorCode.INVALID_ARGUMENT.error(message).detail("ArgumentName", field);
    }

    public Caller caller() {
        return caller;
    }

    /** The request with the form's key, and with its fields as headers. */
    public S3Request request() {
        return request;
    }

    /** The object's tags, as the XML of PutObjectTagging. */
    public Optional<String> tagging() {
        return Optional.ofNullable(fields.get("tagging")).filter(xml -> !xml.isBlank());
    }

    /** The file. It throws instead of ending if the form is cut short or the policy does not allow its size. */
    public InputStream file() {
        return file;
    }

    /**
     * The answer that the form asked for.
     *
     * @param location the object's URL
     */
    public Response success(String etagQuoted, String location) {
        Optional<String> redirect = redirect(etagQuoted);
        Response response = redirect.isPresent()
                ? new Response(303)
                : switch (fields.getOrDefault("success_action_status", "")) {
                    case "200" -> new Response(200);
                    case "201" ->
                        XmlWriter.withoutNamespace("PostResponse")
                                .text("Location", location)
                                .text("Bucket", request.bucket())
                                .echo("Key", request.key())
                                .text("ETag", etagQuoted)
                                .toResponse(201);
                    default -> new Response(204);
                };
        return response.header("ETag", etagQuoted).header("Location", redirect.orElse(location));
    }

    /** As in S3, a target that is not a web address is ignored. */
    private Optional<String> redirect(String etagQuoted) {
        URI target;
        try {
            target = new URI(fields.getOrDefault("success_action_redirect", fields.getOrDefault("redirect", ""))
                    .strip()
                    .replace(" ", "%20"));
        } catch (URISyntaxException e) {
            return Optional.empty();
        }
        boolean isWeb = "http".equalsIgnoreCase(target.getScheme()) || "https".equalsIgnoreCase(target.getScheme());
        if (!isWeb || target.getRawAuthority() == null) {
            return Optional.empty();
        }
        String[] urlAndFragment = target.toASCIIString().split("#", 2);
        return Optional.of(urlAndFragment[0] + (target.getRawQuery() == null ? "?" : "&")
                + "bucket=" + UriCoding.encode(request.bucket())
                + "&key=" + UriCoding.encode(request.key())
                + "&etag=" + UriCoding.encode(etagQuoted)
                + (urlAndFragment.length == 1 ? "" : "#" + urlAndFragment[1]));
    }
}
