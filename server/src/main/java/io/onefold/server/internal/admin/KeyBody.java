package io.onefold.server.internal.admin;

import static java.util.Objects.requireNonNullElse;

import io.onefold.objects.ObjectStoreException;
import io.onefold.objects.ObjectStoreException.Reason;
import io.onefold.server.internal.node.Credentials;
import io.onefold.server.internal.text.Json;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The body of a request about a user's key. No message quotes it, as the JSON parser's would. */
record KeyBody(@Nullable String accessKey, @Nullable String secretKey) {

    /** Null for an empty body, which asks for a generated pair. */
    static @Nullable Credentials pairIn(String json) throws ObjectStoreException {
        if (json.isBlank()) {
            return null;
        }
        KeyBody body = parse(json);
        try {
            return new Credentials(requireNonNullElse(body.accessKey, ""), requireNonNullElse(body.secretKey, ""));
        } catch (IllegalArgumentException e) {
            throw new ObjectStoreException(Reason.INVALID_ARGUMENT, String.valueOf(e.getMessage()));
        }
    }

    static String accessKeyIn(String json) throws ObjectStoreException {
        return requireNonNullElse(parse(json).accessKey, "");
    }

    private static KeyBody parse(String json) throws ObjectStoreException {
        try {
            return Json.read(json, KeyBody.class);
        } catch (IOException e) {
            throw new ObjectStoreException(
                    Reason.INVALID_ARGUMENT,
                    "the body must be a JSON object with accessKey and, for a new key, secretKey");
        }
    }

    @Override
    public String toString() {
        return "KeyBody[" + accessKey + "]";
    }
}
