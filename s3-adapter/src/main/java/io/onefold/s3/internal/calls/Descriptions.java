package io.onefold.s3.internal.calls;

import io.onefold.objects.Checksum;
import io.onefold.objects.ChecksumType;
import io.onefold.objects.ObjectInfo;
import io.onefold.objects.PartInfo;
import io.onefold.s3.internal.body.ChecksumNames;
import io.onefold.s3.internal.http.Response;
import io.onefold.s3.internal.wire.Dates;
import io.onefold.s3.internal.wire.XmlWriter;

/** What several replies say about an object or a part. */
final class Descriptions {

    private Descriptions() {}

    static XmlWriter object(XmlWriter xml, ObjectInfo object) {
        xml.text("ETag", Etags.quote(object.etag()));
        object.checksum()
                .ifPresent(checksum -> checksum(xml, checksum)
                        .text("ChecksumType", checksum.type().name()));
        return xml;
    }

    static XmlWriter part(XmlWriter xml, PartInfo part) {
        xml.text("LastModified", Dates.xml(part.lastModified())).text("ETag", Etags.quote(part.etag()));
        part.checksum().ifPresent(checksum -> checksum(xml, checksum));
        return xml;
    }

    static Response checksum(Response response, Checksum checksum) {
        return response.header(ChecksumNames.header(checksum.algorithm()), checksum.toString());
    }

    static Response checksumType(Response response, ChecksumType type) {
        return response.header("x-amz-checksum-type", type.name());
    }

    private static XmlWriter checksum(XmlWriter xml, Checksum checksum) {
        return xml.text(ChecksumNames.element(checksum.algorithm()), checksum.toString());
    }
}
