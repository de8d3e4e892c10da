package io.onefold.s3.internal.wire;

import io.onefold.s3.internal.http.Response;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;

/** An answer in S3's error format. It is an IOException so that it can leave a request's body through the store. */
public final class S3Error extends IOException {
    private final String code;
    private final int status;
    private final String explanation;
    private final Map<String, String> details = new LinkedHashMap<>();
    private final Map<String, String> headers = new LinkedHashMap<>();

    public S3Error(String code, int status, String explanation) {
        super(code + ": " + explanation);
        this.code = code;
        this.status = status;
        this.explanation = explanation;
    }

    /** Adds an element to the error document. */
    public S3Error detail(String element, String text) {
        details.put(element, text);
        return this;
    }

    public S3Error header(String name, String value) {
        headers.put(name, value);
        return this;
    }

    public String code() {
        return code;
    }

    public String explanation() {
        return explanation;
    }

    public Response toResponse(String requestId) {
        XmlWriter xml = XmlWriter.withoutNamespace("Error").text("Code", code).echo("Message", explanation);
        details.forEach(xml::echo);
        Response response = xml.text("RequestId", requestId).toResponse(status);
        headers.forEach(response::header);
        return response;
    }
}
