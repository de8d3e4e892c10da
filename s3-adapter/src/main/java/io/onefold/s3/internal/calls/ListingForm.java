package io.onefold.s3.internal.calls;

import io.onefold.objects.Limits;
import io.onefold.objects.ListQuery;
import io.onefold.objects.Page;
import io.onefold.s3.internal.wire.ErrorCode;
import io.onefold.s3.internal.wire.Numbers;
import io.onefold.s3.internal.wire.S3Error;
import io.onefold.s3.internal.wire.S3Request;
import io.onefold.s3.internal.wire.UriCoding;
import io.onefold.s3.internal.wire.XmlWriter;
import java.io.IOException;
import java.util.Map;

/** What the listings of objects and of uploads share: a prefix, a delimiter, a page size and an encoding of names. */
record ListingForm(String bucket, String prefix, String delimiter, int limit, boolean urlEncoded) {

    /** The heap for an entry and its XML, with a long key. */
    private static final int ENTRY_HEAP_BYTES = 4 << 10;

    /** Reads the form, and reserves the memory for its page. */
    static ListingForm admit(Call call, String limitName) throws IOException {
        Map<String, String> query = call.request().query();
        String encoding = query.getOrDefault("encoding-type", "");
        if (!encoding.isEmpty() && !encoding.equalsIgnoreCase("url")) {
            throw ErrorCode.INVALID_ARGUMENT.error("The only encoding-type is url.");
        }
        int limit = limit(call.request(), limitName);
        call.reserveMemory((long) limit * ENTRY_HEAP_BYTES);
        return new ListingForm(
                call.bucket(),
                query.getOrDefault("prefix", ""),
                query.getOrDefault("delimiter", ""),
                limit,
                !encoding.isEmpty());
    }

    static int limit(S3Request request, String name) throws S3Error {
        String text = request.query().getOrDefault(name, "");
        long asked = text.isEmpty() ? Integer.MAX_VALUE : Numbers.argument(name, text, 0, Integer.MAX_VALUE);
        return (int) Math.min(asked, Limits.MAX_PAGE_ENTRIES);
    }

    ListQuery after(String startAfter) {
        return ListQuery.all()
                .withPrefix(prefix)
                .withDelimiter(delimiter)
                .withStartAfter(startAfter)
                .withLimit(limit);
    }

    /** A key or a part of one, as the client asked to get it. */
    String name(String text) {
        return urlEncoded ? UriCoding.encodePath(text) : text;
    }

    XmlWriter start(String root, String bucketElement, String limitElement, Page<?> page) {
        XmlWriter xml = XmlWriter.document(root).text(bucketElement, bucket).text("Prefix", name(prefix));
        if (!delimiter.isEmpty()) {
            xml.text("Delimiter", name(delimiter));
        }
        if (urlEncoded) {
            xml.text("EncodingType", "url");
        }
        return xml.text(limitElement, limit).text("IsTruncated", page.truncated());
    }

    XmlWriter finish(XmlWriter xml, Page<?> page) {
        for (String common : page.commonPrefixes()) {
            xml.start("CommonPrefixes").text("Prefix", name(common)).end();
        }
        return xml;
    }
}
