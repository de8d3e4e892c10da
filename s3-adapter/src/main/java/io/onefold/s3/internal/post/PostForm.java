package io.onefold.s3.internal.post;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.onefold.s3.internal.wire.ErrorCode;
import io.onefold.s3.internal.wire.S3Error;
import io.onefold.s3.internal.wire.S3Request;
import io.onefold.s3.internal.wire.UriCoding;
import io.onefold.s3.internal.wire.Utf8;
import java.io.IOException;
import java.io.InputStream;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** A form that has been read up to the start of its file. */
public final class PostForm {
    /** Amazon's limit on all of a form but its file's content. */
    private static final int MAX_FIELD_BYTES = 20 << 10;

    private static final Pattern BOUNDARY = Pattern.compile("[ -~]{1,200}");
    private static final String FILE = "file";
    private static final String FILENAME = "${filename}";
    private static final String UTF_8_PREFIX = "utf-8''";

    private final MultipartInput parts;
    private final Map<String, String> fields;

    private PostForm(MultipartInput parts, Map<String, String> fields) {
        this.parts = parts;
        this.fields = Collections.unmodifiableMap(fields);
    }

    public static PostForm read(S3Request request, InputStream body) throws IOException {
        MultipartInput parts = new MultipartInput(body, boundary(request), MAX_FIELD_BYTES);
        Map<String, String> fields = new LinkedHashMap<>();
        while (true) {
            Map<String, String> disposition =
                    HeaderParameters.of(parts.nextPart().orElseThrow(PostForm::notOneFile));
            String name = fieldName(disposition);
            if (name.equals(FILE)) {
                expand(fields, disposition);
                parts.exemptPart();
                return new PostForm(parts, fields);
            }
            byte[] value = parts.readAllBytes();
            if (name.startsWith("x-ignore-")) {
                continue;
            }
            if (fields.containsKey(name) && !name.startsWith("x-amz-meta-")) {
                throw ErrorCode.INVALID_ARGUMENT
                        .error("The form has a field twice.")
                        .detail("ArgumentName", name);
            }
            fields.merge(name, text(value, "the field '" + name + "'"), (first, next) -> first + "," + next);
        }
    }

    private static String boundary(S3Request request) throws S3Error {
        String type = request.sentHeaders().getOrDefault("content-type", "");
        if (!type.split(";", 2)[0].trim().equalsIgnoreCase("multipart/form-data")) {
            throw ErrorCode.REQUEST_IS_NOT_MULTI_PART_CONTENT.error(
                    "A POST to a bucket must have the Content-Type multipart/form-data.");
        }
        String boundary = HeaderParameters.of(type).getOrDefault("boundary", "");
        if (!BOUNDARY.matcher(boundary).matches()) {
            throw MultipartInput.malformed("its Content-Type names no boundary");
        }
        return boundary;
    }

    private static String fieldName(Map<String, String> disposition) throws S3Error {
        String raw = disposition.getOrDefault("name", "");
        if (raw.isEmpty()) {
            throw MultipartInput.malformed("a part has no Content-Disposition with a name");
        }
        return text(raw.getBytes(ISO_8859_1), "a field's name").toLowerCase(Locale.ROOT);
    }

    private static void expand(Map<String, String> fields, Map<String, String> disposition) throws S3Error {
        long uses = fields.values().stream()
                .mapToLong(
                        value -> (value.length() - value.replace(FILENAME, "").length()) / FILENAME.length())
                .sum();
        if (uses > 0) {
            String filename = filename(disposition);
            if (uses * filename.length() > MAX_FIELD_BYTES) {
                throw tooLarge();
            }
            fields.replaceAll((name, value) -> value.replace(FILENAME, filename));
        }
    }

    /** Without the folders that some clients send. */
    private static String filename(Map<String, String> disposition) throws S3Error {
        String encoded = disposition.getOrDefault("filename*", "");
        String path = encoded.regionMatches(true, 0, UTF_8_PREFIX, 0, UTF_8_PREFIX.length())
                ? UriCoding.decode(encoded.substring(UTF_8_PREFIX.length()))
                : text(disposition.getOrDefault("filename", "").getBytes(ISO_8859_1), "the file's name");
        return path.substring(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);
    }

    private static String text(byte[] bytes, String what) throws S3Error {
        return Utf8.decode(bytes).orElseThrow(() -> MultipartInput.malformed(what + " is not UTF-8"));
    }

    static S3Error tooLarge() {
        return ErrorCode.MAX_POST_PRE_DATA_LENGTH_EXCEEDED.error("The form is larger than 20 KiB without its file.");
    }

    private static S3Error notOneFile() {
        return ErrorCode.INCORRECT_NUMBER_OF_FILES.error("A form must have exactly one field named 'file'.");
    }

    /** The fields before the file by lower-case name, with ${filename} replaced, and without those named x-ignore-. */
    public Map<String, String> fields() {
        return fields;
    }

    /** Reads from the file. Before it reports the end, it makes sure that the rest of the form is there and sound. */
    int readFile(byte[] target, int offset, int length) throws IOException {
        int count = parts.read(target, offset, length);
        if (count < 0) {
            for (Optional<String> part = parts.nextPart(); part.isPresent(); part = parts.nextPart()) {
                if (FILE.equalsIgnoreCase(HeaderParameters.of(part.get()).get("name"))) {
                    throw notOneFile();
                }
            }
        }
        return count;
    }
}
