package io.onefold.s3;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.TreeMap;
import java.util.stream.Collectors;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Builds and signs a request by hand, sharing no code with the server. The target must be in its canonical encoding. */
final class RawRequest {
    private final String method;
    private final String target;
    private final TreeMap<String, String> headers = new TreeMap<>();
    private final StringBuilder unsignedHeaders = new StringBuilder();
    private String secretKey = TestServer.SECRET_KEY;
    private String body = "";
    private String signature = "";

    RawRequest(String method, String target) {
        this.method = method;
        this.target = target;
        header("host", "127.0.0.1");
        header(
                "x-amz-date",
                DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmss'Z'")
                        .withZone(ZoneOffset.UTC)
                        .format(Instant.now()));
        body("");
    }

    RawRequest header(String name, String value) {
        headers.put(name, value);
        return this;
    }

    RawRequest without(String name) {
        headers.remove(name);
        return this;
    }

    RawRequest unsignedHeader(String name, String value) {
        unsignedHeaders.append(name).append(": ").append(value).append("\r\n");
        return this;
    }

    RawRequest secretKey(String secret) {
        secretKey = secret;
        return this;
    }

    RawRequest body(String text) {
        body = text;
        return header("content-length", Integer.toString(text.length())).header("x-amz-content-sha256", sha256(text));
    }

    RawRequest bodyWithMd5(String text) {
        return body(text).header("content-md5", Base64.getEncoder().encodeToString(digest("MD5", text)));
    }

    /** Signs, and starts the chain for {@link #signedChunk}. */
    String head() {
        StringBuilder lines = new StringBuilder();
        StringBuilder canonicalHeaders = new StringBuilder();
        headers.forEach((name, value) -> {
            lines.append(name).append(": ").append(value).append("\r\n");
            canonicalHeaders
                    .append(name)
                    .append(':')
                    .append(value.replaceAll(" +", " "))
                    .append('\n');
        });
        String[] pathAndQuery = target.split("\\?", 2);
        String query = pathAndQuery.length == 1
                ? ""
                : Arrays.stream(pathAndQuery[1].split("&", -1))
                        .map(pair -> pair.contains("=") ? pair : pair + "=")
                        .sorted()
                        .collect(Collectors.joining("&"));
        String names = String.join(";", headers.keySet());
        sign(
                "",
                sha256(String.join(
                        "\n",
                        method,
                        pathAndQuery[0],
                        query,
                        canonicalHeaders,
                        names,
                        headers.get("x-amz-content-sha256"))));
        return method + " " + target + " HTTP/1.1\r\n" + lines + unsignedHeaders
                + "Authorization: AWS4-HMAC-SHA256 Credential=" + TestServer.ACCESS_KEY + "/" + scope()
                + ",SignedHeaders=" + names + ",Signature=" + signature + "\r\n\r\n";
    }

    String whole() {
        return head() + body;
    }

    /** Like {@link #whole}, with no Content-Length. */
    String inHttpChunks() {
        return without("content-length").header("transfer-encoding", "chunked").head() + httpChunked(body);
    }

    String signedChunk(String data) {
        sign("-PAYLOAD", signature + "\n" + sha256("") + "\n" + sha256(data));
        return Integer.toHexString(data.length()) + ";chunk-signature=" + signature + "\r\n"
                + (data.isEmpty() ? "" : data + "\r\n");
    }

    String signedTrailer(String line) {
        sign("-TRAILER", signature + "\n" + sha256(line + "\n"));
        return line + "\r\nx-amz-trailer-signature:" + signature + "\r\n\r\n";
    }

    /** Wraps text in HTTP's own chunked encoding. */
    static String httpChunked(String text) {
        return Integer.toHexString(text.length()) + "\r\n" + text + "\r\n0\r\n\r\n";
    }

    private String scope() {
        return headers.get("x-amz-date").substring(0, 8) + "/us-east-1/s3/aws4_request";
    }

    private void sign(String kind, String rest) {
        byte[] key = ("AWS4" + secretKey).getBytes(UTF_8);
        for (String step : scope().split("/", -1)) {
            key = hmac(key, step);
        }
        signature = HexFormat.of()
                .formatHex(hmac(
                        key, String.join("\n", "AWS4-HMAC-SHA256" + kind, headers.get("x-amz-date"), scope(), rest)));
    }

    /** The signature of version 2 for a text. */
    static String signatureV2(String text) {
        return Base64.getEncoder().encodeToString(hmac("HmacSHA1", TestServer.SECRET_KEY.getBytes(UTF_8), text));
    }

    static String sha256(String text) {
        return HexFormat.of().formatHex(digest("SHA-256", text));
    }

    private static byte[] digest(String algorithm, String text) {
        try {
            return MessageDigest.getInstance(algorithm).digest(text.getBytes(ISO_8859_1));
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError(e);
        }
    }

    private static byte[] hmac(byte[] key, String text) {
        return hmac("HmacSHA256", key, text);
    }

    private static byte[] hmac(String algorithm, byte[] key, String text) {
        try {
            Mac mac = Mac.getInstance(algorithm);
            mac.init(new SecretKeySpec(key, algorithm));
            return mac.doFinal(text.getBytes(UTF_8));
        } catch (GeneralSecurityException e) {
            throw new AssertionError(e);
        }
    }
}
