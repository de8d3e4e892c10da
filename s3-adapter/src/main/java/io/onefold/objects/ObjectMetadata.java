package io.onefold.objects;

import java.util.Collections;
import java.util.EnumMap;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** An object's content headers and user metadata. It is immutable, and is held to the {@link Limits} when stored. */
public final class ObjectMetadata {
    private static final ObjectMetadata NONE = new ObjectMetadata(Map.of(), Map.of());

    private final Map<ContentHeader, String> headers;
    private final Map<String, String> user;

    private ObjectMetadata(Map<ContentHeader, String> headers, Map<String, String> user) {
        this.headers = headers;
        this.user = user;
    }

    /** No headers and no user metadata. */
    public static ObjectMetadata none() {
        return NONE;
    }

    /** This with a content header set. */
    public ObjectMetadata withHeader(ContentHeader header, String value) {
        Map<ContentHeader, String> changed = new EnumMap<>(ContentHeader.class);
        changed.putAll(headers);
        changed.put(header, value);
        return new ObjectMetadata(Collections.unmodifiableMap(changed), user);
    }

    /** This with these pairs as all its user metadata. Names are kept as given, and have no {@code x-amz-meta-}. */
    public ObjectMetadata withUser(Map<String, String> pairs) {
        return new ObjectMetadata(headers, Collections.unmodifiableMap(new TreeMap<>(pairs)));
    }

    /** The content headers that are set. */
    public Map<ContentHeader, String> headers() {
        return headers;
    }

    /** The user metadata, sorted by name. */
    public Map<String, String> user() {
        return user;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ObjectMetadata that && headers.equals(that.headers) && user.equals(that.user);
    }

    @Override
    public int hashCode() {
        return 31 * headers.hashCode() + user.hashCode();
    }

    @Override
    public String toString() {
        return "ObjectMetadata[headers=" + headers + ", user=" + user + "]";
    }
}
