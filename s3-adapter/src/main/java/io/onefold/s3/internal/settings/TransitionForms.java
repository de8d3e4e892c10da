package io.onefold.s3.internal.settings;

import io.onefold.objects.ObjectInfo;
import io.onefold.objects.Transition;
import io.onefold.s3.internal.http.Response;
import io.onefold.s3.internal.wire.Dates;
import io.onefold.s3.internal.wire.ErrorCode;
import io.onefold.s3.internal.wire.S3Error;
import io.onefold.s3.internal.wire.XmlElement;
import io.onefold.s3.internal.wire.XmlWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A lifecycle rule's transitions, and RestoreObject, as XML and headers. */
public final class TransitionForms {
    private static final String CURRENT = "Transition";
    private static final String NONCURRENT = "NoncurrentVersionTransition";

    private TransitionForms() {}

    static List<Transition> parse(XmlElement rule) throws S3Error {
        List<Transition> transitions = new ArrayList<>();
        for (XmlElement xml : rule.children(CURRENT)) {
            xml.allowOnly("Days", "Date", "StorageClass");
            Optional<String> date = xml.find("Date");
            if (date.isPresent() == xml.find("Days").isPresent()) {
                throw XmlElement.malformed("a Transition has either Days or a Date");
            }
            transitions.add(
                    date.isPresent()
                            ? Transition.from(LifecycleForms.day(date.get()), classOf(xml))
                            : Transition.afterDays(days(xml, "Days"), classOf(xml)));
        }
        for (XmlElement xml : rule.children(NONCURRENT)) {
            xml.allowOnly("NoncurrentDays", "NewerNoncurrentVersions", "StorageClass");
            transitions.add(Transition.ofNoncurrent(
                    days(xml, "NoncurrentDays"), LifecycleForms.count(xml, "NewerNoncurrentVersions"), classOf(xml)));
        }
        return transitions;
    }

    private static String classOf(XmlElement transition) throws S3Error {
        return transition.require("StorageClass").trim();
    }

    private static int days(XmlElement parent, String name) throws S3Error {
        parent.require(name);
        long days = XmlValues.number(parent, name).orElse(-1);
        if (days < 0 || days > Integer.MAX_VALUE) {
            throw ErrorCode.INVALID_ARGUMENT.error(name + " must be 0 or more.");
        }
        return (int) days;
    }

    static void write(XmlWriter xml, List<Transition> transitions) {
        for (Transition transition : transitions) {
            xml.start(transition.isOfNoncurrent() ? NONCURRENT : CURRENT);
            transition
                    .date()
                    .ifPresentOrElse(
                            date -> xml.text("Date", date + "T00:00:00.000Z"),
                            () -> xml.text(transition.isOfNoncurrent() ? "NoncurrentDays" : "Days", transition.days()));
            if (transition.keptNoncurrent() > 0) {
                xml.text("NewerNoncurrentVersions", transition.keptNoncurrent());
            }
            xml.text("StorageClass", transition.storageClass()).end();
        }
    }

    /** The days that a RestoreRequest asks for. Every restore is as fast as it can be, whatever its Tier. */
    public static int parseRestore(byte[] document) throws S3Error {
        XmlElement request = XmlElement.parse(document, "RestoreRequest");
        request.allowOnly("Days", "GlacierJobParameters", "Tier", "Description");
        return days(request, "Days");
    }

    public static void describe(Response response, ObjectInfo info) {
        if (!info.storageClass().equals(ObjectInfo.STANDARD)) {
            response.header("x-amz-storage-class", info.storageClass());
        }
        info.restoredUntil()
                .ifPresent(until -> response.header(
                        "x-amz-restore",
                        info.isLocal()
                                ? "ongoing-request=\"false\", expiry-date=\"" + Dates.http(until) + "\""
                                : "ongoing-request=\"true\""));
    }
}
