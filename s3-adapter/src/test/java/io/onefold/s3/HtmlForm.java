package io.onefold.s3;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Base64;

/** Builds and signs the body that a browser sends for a form, sharing no code with the server. */
public final class HtmlForm {
    public static final String BOUNDARY = "----FormBoundary7MA4YWxk";
    public static final String CONTENT_TYPE = "multipart/form-data; boundary=" + BOUNDARY;

    private final StringBuilder body = new StringBuilder();

    public HtmlForm field(String name, String value) {
        return part("name=\"" + name + "\"", raw(value));
    }

    /** The content has one character for each byte. */
    public HtmlForm file(String filename, String content) {
        return part(
                "name=\"file\"; filename=\"" + raw(filename) + "\"\r\nContent-Type: application/octet-stream", content);
    }

    public HtmlForm part(String parameters, String content) {
        body.append(
                "--" + BOUNDARY + "\r\nContent-Disposition: form-data; " + parameters + "\r\n\r\n" + content + "\r\n");
        return this;
    }

    /** Adds a policy with these conditions, which are JSON with single quotes, and signs it with version 2. */
    public HtmlForm allowing(String conditions) {
        return signedPolicy("{'expiration': '2999-01-01T00:00:00Z', 'conditions': [" + conditions + "]}");
    }

    public HtmlForm signedPolicy(String json) {
        String policy =
                Base64.getEncoder().encodeToString(json.replace('\'', '"').getBytes(UTF_8));
        return field("AWSAccessKeyId", TestServer.ACCESS_KEY)
                .field("policy", policy)
                .field("signature", RawRequest.signatureV2(policy));
    }

    /** The body, with one character for each byte. */
    public String body() {
        return body + "--" + BOUNDARY + "--\r\n";
    }

    String postTo(String path) {
        return "POST " + path + " HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Type: " + CONTENT_TYPE + "\r\nContent-Length: "
                + body().length() + "\r\n\r\n" + body();
    }

    private static String raw(String text) {
        return new String(text.getBytes(UTF_8), ISO_8859_1);
    }
}
