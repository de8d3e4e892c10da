package io.onefold.objects;

/** The HTTP headers that are stored with an object. Their values are kept as text and never interpreted. */
public enum ContentHeader {
    CONTENT_TYPE("Content-Type"),
    CONTENT_ENCODING("Content-Encoding"),
    CONTENT_DISPOSITION("Content-Disposition"),
    CONTENT_LANGUAGE("Content-Language"),
    CACHE_CONTROL("Cache-Control"),
    EXPIRES("Expires");

    private final String httpName;

    ContentHeader(String httpName) {
        this.httpName = httpName;
    }

    /** The header's name in HTTP. */
    public String httpName() {
        return httpName;
    }
}
