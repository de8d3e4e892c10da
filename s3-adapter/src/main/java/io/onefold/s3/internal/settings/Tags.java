package io.onefold.s3.internal.settings;

import io.onefold.objects.Limits;
import io.onefold.s3.internal.wire.ErrorCode;
import io.onefold.s3.internal.wire.S3Error;
import io.onefold.s3.internal.wire.S3Request;
import io.onefold.s3.internal.wire.UriCoding;
import io.onefold.s3.internal.wire.XmlElement;
import io.onefold.s3.internal.wire.XmlWriter;
import java.util.Map;
import java.util.TreeMap;

/** Tags, as XML and as the header x-amz-tagging. */
public final class Tags {
    public static final String HEADER = "x-amz-tagging";
    public static final int MAX_ON_BUCKET = 50;

    private Tags() {}

    public static Map<String, String> parse(byte[] document, int max) throws S3Error {
        XmlElement tagging = XmlElement.parse(document, "Tagging");
        tagging.allowOnly("TagSet");
        XmlElement set = tagging.child("TagSet").orElseThrow(() -> XmlElement.malformed("it has no TagSet"));
        set.allowOnly("Tag");
        return in(set, max);
    }

    /** The children that are named Tag. */
    public static Map<String, String> in(XmlElement parent, int max) throws S3Error {
        Map<String, String> tags = new TreeMap<>();
        for (XmlElement tag : parent.children("Tag")) {
            tag.allowOnly("Key", "Value");
            add(tags, tag.require("Key"), tag.require("Value"), max);
        }
        return tags;
    }

    public static Map<String, String> inHeader(S3Request request) throws S3Error {
        Map<String, String> tags = new TreeMap<>();
        for (String pair :
                request.headers().getOrDefault(HEADER, "").replace('+', ' ').split("&", -1)) {
            if (!pair.isEmpty()) {
                String[] halves = pair.split("=", 2);
                add(tags, decode(halves[0]), halves.length == 1 ? "" : decode(halves[1]), Limits.MAX_OBJECT_TAGS);
            }
        }
        return tags;
    }

    public static XmlWriter toXml(Map<String, String> tags) {
        return write(XmlWriter.document("Tagging").start("TagSet"), tags);
    }

    static XmlWriter write(XmlWriter xml, Map<String, String> tags) {
        tags.forEach((key, value) ->
                xml.start("Tag").text("Key", key).text("Value", value).end());
        return xml;
    }

    private static String decode(String raw) throws S3Error {
        try {
            return UriCoding.decode(raw);
        } catch (S3Error e) {
            throw ErrorCode.INVALID_ARGUMENT.error(HEADER + " must be URL-encoded UTF-8, like a query.");
        }
    }

    private static void add(Map<String, String> tags, String key, String value, int max) throws S3Error {
        if (key.isEmpty()
                || key.length() > Limits.MAX_TAG_KEY_CHARACTERS
                || value.length() > Limits.MAX_TAG_VALUE_CHARACTERS) {
            throw ErrorCode.INVALID_TAG.error("A tag's key has 1 to " + Limits.MAX_TAG_KEY_CHARACTERS
                    + " characters, and its value at most " + Limits.MAX_TAG_VALUE_CHARACTERS + ".");
        }
        if (tags.put(key, value) != null) {
            throw ErrorCode.INVALID_TAG.error("Two tags have the same key.").detail("TagKey", key);
        }
        if (tags.size() > max) {
            throw ErrorCode.INVALID_TAG.error("There can be at most " + max + " tags.");
        }
    }
}
