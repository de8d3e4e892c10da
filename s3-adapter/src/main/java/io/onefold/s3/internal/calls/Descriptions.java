package io.onefold.s3.internal.calls;

import io.onefold.objects.Checksum;
import io.onefold.objects.ChecksumType;
import io.onefold.objects.ObjectInfo;
import io.onefold.objects.ObjectStoreException;
import io.onefold.objects.PartInfo;
import io.onefold.objects.Versioning;
import io.onefold.s3.internal.body.ChecksumNames;
import io.onefold.s3.internal.http.Response;
import io.onefold.s3.internal.wire.Dates;
import io.onefold.s3.internal.wire.S3Error;
import io.onefold.s3.internal.wire.XmlWriter;

/** What several replies say about an object or a part. */
final class Descriptions {

    static final String VERSION_ID = "x-amz-version-id";
    static final String DELETE_MARKER = "x-amz-delete-marker";

    private Descriptions() {}

    /** Names the version, unless the bucket has never had any. */
    static Response version(Response response, Call call, ObjectInfo info) {
        boolean isOnly = call.settings().versioning() == Versioning.OFF
                && info.versionId().equals(ObjectInfo.NULL_VERSION);
        return isOnly ? response : response.header(VERSION_ID, info.versionId());
    }

    static S3Error refusal(ObjectStoreException refused) {
        S3Error error = new S3Error(
                refused.reason().s3Code(), refused.reason().httpStatus(), String.valueOf(refused.getMessage()));
        refused.deleteMarker().ifPresent(marker -> {
            error.header(DELETE_MARKER, "true").header(VERSION_ID, marker.versionId());
            if (refused.reason() == ObjectStoreException.Reason.DELETE_MARKER) {
                error.header("Last-Modified", Dates.http(marker.lastModified())).header("Allow", "DELETE");
            }
        });
        return error;
    }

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

    static XmlWriter checksum(XmlWriter xml, Checksum checksum) {
        return xml.text(ChecksumNames.element(checksum.algorithm()), checksum.toString());
    }
}
