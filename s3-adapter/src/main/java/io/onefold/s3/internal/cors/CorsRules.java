package io.onefold.s3.internal.cors;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.onefold.s3.internal.http.Response;
import io.onefold.s3.internal.wire.ErrorCode;
import io.onefold.s3.internal.wire.S3Error;
import io.onefold.s3.internal.wire.S3Request;
import io.onefold.s3.internal.wire.XmlElement;
import io.onefold.s3.internal.wire.XmlWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** A bucket's CORS configuration. The first rule that allows a request applies. */
public final class CorsRules {
    /** The rules of a bucket that has no configuration. */
    public static final CorsRules NONE = new CorsRules(List.of());

    private static final String ROOT = "CORSConfiguration";
    private static final int MAX_RULES = 100;
    private static final int MAX_BYTES = 64 << 10;
    private static final String METHOD = "access-control-request-method";
    private static final String VARY = "Origin, Access-Control-Request-Headers, Access-Control-Request-Method";

    private final List<CorsRule> rules;

    private CorsRules(List<CorsRule> rules) {
        this.rules = List.copyOf(rules);
    }

    public static CorsRules parse(byte[] xml) throws S3Error {
        requireSmall(xml);
        XmlElement document = XmlElement.parse(xml, ROOT);
        document.allowOnly("CORSRule");
        if (document.children().isEmpty() || document.children().size() > MAX_RULES) {
            throw XmlElement.malformed("a CORS configuration has 1 to " + MAX_RULES + " rules");
        }
        List<CorsRule> rules = new ArrayList<>();
        for (XmlElement rule : document.children()) {
            rules.add(CorsRule.parse(rule));
        }
        CorsRules parsed = new CorsRules(rules);
        // That form is stored, and must pass when it is read again.
        requireSmall(parsed.toXml().getBytes(UTF_8));
        return parsed;
    }

    private static void requireSmall(byte[] xml) throws S3Error {
        if (xml.length > MAX_BYTES) {
            throw ErrorCode.MAX_MESSAGE_LENGTH_EXCEEDED.error("A CORS configuration is at most 64 KiB.");
        }
    }

    public String toXml() {
        XmlWriter xml = XmlWriter.document(ROOT);
        rules.forEach(rule -> rule.write(xml));
        return xml.toXml();
    }

    /** Answers OPTIONS. */
    public Response preflight(S3Request request) throws S3Error {
        String origin = request.sentHeaders().getOrDefault("origin", "");
        String method = request.sentHeaders().getOrDefault(METHOD, "");
        if (origin.isEmpty()) {
            throw ErrorCode.BAD_REQUEST.error("A preflight request needs an Origin header.");
        }
        if (!CorsRule.METHODS.contains(method)) {
            throw ErrorCode.BAD_REQUEST.error("Access-Control-Request-Method must be GET, PUT, HEAD, POST or DELETE.");
        }
        List<String> headers = Arrays.stream(request.sentHeaders()
                        .getOrDefault("access-control-request-headers", "")
                        .split(",", -1))
                .map(name -> name.trim().toLowerCase(Locale.ROOT))
                .filter(name -> !name.isEmpty())
                .distinct()
                .toList();
        CorsRule rule = find(origin, method, headers).orElseThrow(() -> forbidden(request, method));
        Response response = new Response(200).header("Vary", VARY);
        rule.headersFor(origin).forEach(response::header);
        return headers.isEmpty()
                ? response
                : response.header("Access-Control-Allow-Headers", String.join(", ", headers));
    }

    private S3Error forbidden(S3Request request, String method) {
        String reason = rules.isEmpty()
                ? "CORS is not enabled for this bucket."
                : "No CORS rule of this bucket allows this origin with this method and these headers.";
        return ErrorCode.ACCESS_FORBIDDEN
                .error("CORSResponse: " + reason)
                .detail("Method", method)
                .detail("ResourceType", request.key().isEmpty() ? "BUCKET" : "OBJECT");
    }

    /** The headers for any answer to a request that is not a preflight. */
    public Map<String, String> headersFor(S3Request request) {
        if (rules.isEmpty()) {
            return Map.of();
        }
        // Also without an origin, or a cache would give a script the copy that it keeps for an image tag.
        Map<String, String> headers = new LinkedHashMap<>(Map.of("Vary", VARY));
        String origin = request.sentHeaders().getOrDefault("origin", "");
        if (!origin.isEmpty()) {
            find(origin, request.sentHeaders().getOrDefault(METHOD, request.method()), List.of())
                    .ifPresent(rule -> headers.putAll(rule.headersFor(origin)));
        }
        return headers;
    }

    private Optional<CorsRule> find(String origin, String method, List<String> headers) {
        return rules.stream()
                .filter(rule -> rule.allows(origin, method, headers))
                .findFirst();
    }
}
