package io.onefold.s3.internal.calls;

import io.onefold.objects.Deleted;
import io.onefold.objects.Deletion;
import io.onefold.objects.Limits;
import io.onefold.objects.ObjectInfo;
import io.onefold.objects.Precondition;
import io.onefold.s3.internal.access.Guard;
import io.onefold.s3.internal.access.Subject;
import io.onefold.s3.internal.body.Digests;
import io.onefold.s3.internal.body.Payload;
import io.onefold.s3.internal.http.Response;
import io.onefold.s3.internal.policy.Action;
import io.onefold.s3.internal.settings.XmlValues;
import io.onefold.s3.internal.wire.Dates;
import io.onefold.s3.internal.wire.ErrorCode;
import io.onefold.s3.internal.wire.Numbers;
import io.onefold.s3.internal.wire.S3Error;
import io.onefold.s3.internal.wire.S3Request;
import io.onefold.s3.internal.wire.XmlElement;
import io.onefold.s3.internal.wire.XmlWriter;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** DeleteObject and DeleteObjects. */
final class Deletes {
    /** One deletion as it was asked for. A version or a condition narrows it, so neither is ever passed over. */
    private record Asked(Subject subject, Optional<String> etag, Optional<String> size, Optional<String> time) {
        Deletion admit(Guard guard) throws IOException {
            guard.require(Action.DELETE_OBJECT, subject);
            Precondition precondition =
                    etag.isPresent() ? Conditions.ifMatch(guard, subject, etag.get()) : Precondition.none();
            if (size.isPresent()) {
                long sizeBytes = Numbers.argument("Size", size.get().trim(), 0, Long.MAX_VALUE);
                precondition = precondition.and(Precondition.ifSatisfies(object -> object.sizeBytes() == sizeBytes));
            }
            if (time.isPresent()) {
                Instant modified = XmlValues.time(time.get())
                        .or(() -> Dates.parseHttp(time.get()))
                        .map(Dates::shown)
                        .orElseThrow(() -> ErrorCode.INVALID_ARGUMENT.error("The time in a condition cannot be read."));
                precondition = precondition.and(Precondition.ifSatisfies(
                        object -> Dates.shown(object.lastModified()).equals(modified)));
            }
            Deletion deletion = Deletion.of(subject.key(), subject.versionId()).withPrecondition(precondition);
            return guard.bypassesGovernance(subject) ? deletion.bypassingGovernance() : deletion;
        }
    }

    private Deletes() {}

    static void one(Call call) throws IOException {
        S3Request request = call.request();
        Deletion deletion = new Asked(
                        call.subject(),
                        Optional.ofNullable(request.header("if-match")),
                        Optional.ofNullable(request.header("x-amz-if-match-size")),
                        Optional.ofNullable(request.header("x-amz-if-match-last-modified-time")))
                .admit(call.guard());
        Deleted result = call.store().delete(call.bucket(), deletion);
        Response response = new Response(204);
        if (!deletion.versionId().isEmpty()) {
            response.header(Descriptions.VERSION_ID, deletion.versionId());
        }
        markerOf(result)
                .ifPresent(id ->
                        response.header(Descriptions.DELETE_MARKER, "true").header(Descriptions.VERSION_ID, id));
        call.send(response);
    }

    static void batch(Call call) throws IOException {
        call.guard().requireAcquaintance(Action.DELETE_OBJECT, Action.DELETE_OBJECT_VERSION);
        Payload payload = call.payload();
        Digests digests = Digests.of(call.request(), payload);
        byte[] document = call.document(payload);
        if (!digests.check(document)) {
            throw ErrorCode.INVALID_REQUEST.error("DeleteObjects needs Content-MD5 or an x-amz-checksum- header.");
        }
        XmlElement delete = XmlElement.parse(document, "Delete");
        List<XmlElement> objects = delete.children("Object");
        if (objects.isEmpty() || objects.size() > Limits.MAX_DELETE_KEYS) {
            throw XmlElement.malformed("it must name from 1 to " + Limits.MAX_DELETE_KEYS + " objects");
        }
        boolean quiet = Boolean.parseBoolean(delete.find("Quiet").orElse("").trim());
        // Not the one from before the body, which a slow sender could keep alive past a change of the policy.
        Guard guard = call.freshGuard();
        XmlWriter xml = XmlWriter.document("DeleteResult");
        List<Deletion> admitted = new ArrayList<>();
        for (XmlElement object : objects) {
            Asked asked = parse(object);
            try {
                admitted.add(asked.admit(guard));
            } catch (S3Error refusal) {
                fail(xml, asked.subject.key(), asked.subject.versionId(), refusal);
                call.trail().settled(asked.subject.key(), asked.subject.versionId(), refusal);
            }
        }
        List<Deleted> results;
        try {
            results = admitted.isEmpty() ? List.of() : guard.store().deleteEach(call.bucket(), admitted);
        } catch (IOException | RuntimeException e) {
            call.trail().leftUnsettled(admitted);
            throw e;
        }
        for (int i = 0; i < results.size(); i++) {
            Deletion deletion = admitted.get(i);
            Deleted result = results.get(i);
            S3Error refusal = result.refusal().map(Descriptions::refusal).orElse(null);
            call.trail().settled(deletion.key(), deletion.versionId(), refusal);
            if (refusal != null) {
                fail(xml, deletion.key(), deletion.versionId(), refusal);
            } else if (!quiet) {
                name(xml.start("Deleted"), deletion.key(), deletion.versionId());
                markerOf(result).ifPresent(id -> xml.text("DeleteMarker", true).text("DeleteMarkerVersionId", id));
                xml.end();
            }
        }
        call.send(xml);
    }

    private static Asked parse(XmlElement object) throws S3Error {
        object.allowOnly("Key", "VersionId", "ETag", "Size", "LastModifiedTime");
        return new Asked(
                Subject.of(
                        object.require("Key"),
                        object.find("VersionId").orElse("").trim()),
                object.find("ETag"),
                object.find("Size"),
                object.find("LastModifiedTime"));
    }

    /** The id of the marker that was added or removed. */
    private static Optional<String> markerOf(Deleted result) {
        return result.marker()
                .or(() -> result.found().filter(ObjectInfo::isDeleteMarker))
                .map(ObjectInfo::versionId);
    }

    private static void fail(XmlWriter xml, String key, String versionId, S3Error refusal) {
        name(xml.start("Error"), key, versionId)
                .text("Code", refusal.code())
                .echo("Message", refusal.explanation())
                .end();
    }

    private static XmlWriter name(XmlWriter xml, String key, String versionId) {
        xml.text("Key", key);
        return versionId.isEmpty() ? xml : xml.text("VersionId", versionId);
    }
}
