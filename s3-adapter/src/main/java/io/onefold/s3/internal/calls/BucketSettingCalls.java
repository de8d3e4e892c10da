package io.onefold.s3.internal.calls;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.onefold.objects.BucketSettings;
import io.onefold.objects.Change;
import io.onefold.objects.DefaultRetention;
import io.onefold.objects.Versioning;
import io.onefold.s3.internal.cors.CorsRules;
import io.onefold.s3.internal.http.Response;
import io.onefold.s3.internal.settings.Document;
import io.onefold.s3.internal.settings.LifecycleForms;
import io.onefold.s3.internal.settings.LockForms;
import io.onefold.s3.internal.settings.Tags;
import io.onefold.s3.internal.wire.ErrorCode;
import io.onefold.s3.internal.wire.S3Error;
import io.onefold.s3.internal.wire.XmlElement;
import io.onefold.s3.internal.wire.XmlWriter;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The calls on a bucket's versioning, lock, lifecycle, tags and CORS rules. */
final class BucketSettingCalls {
    private BucketSettingCalls() {}

    static void change(Call call, int status, Change<BucketSettings, BucketSettings> change) throws IOException {
        call.checkAgain();
        call.store().configure(call.bucket(), change);
        call.send(new Response(status));
    }

    static void sendDocument(Call call, Document document, String contentType, S3Error ifAbsent) throws IOException {
        String text = document.in(call.settings());
        if (text.isEmpty()) {
            throw ifAbsent.detail("BucketName", call.bucket());
        }
        call.send(new Response(200, text.getBytes(UTF_8)).header("Content-Type", contentType));
    }

    /** An empty configuration says that versioning was never enabled. */
    static void versioning(Call call) throws IOException {
        XmlWriter xml = XmlWriter.document("VersioningConfiguration");
        call.send(
                switch (call.settings().versioning()) {
                    case OFF -> xml;
                    case ENABLED -> xml.text("Status", "Enabled");
                    case SUSPENDED -> xml.text("Status", "Suspended");
                });
    }

    static void putVersioning(Call call) throws IOException {
        XmlElement configuration = XmlElement.parse(call.document(), "VersioningConfiguration");
        configuration.allowOnly("Status", "MfaDelete", "MFADelete");
        for (XmlElement setting : configuration.children()) {
            if (!setting.name().equals("Status")
                    && !List.of("", "Disabled").contains(setting.text().trim())) {
                throw ErrorCode.NOT_IMPLEMENTED.error("Onefold does not implement MFA delete. Use Object Lock.");
            }
        }
        Versioning wanted = switch (configuration.find("Status").orElse("").trim()) {
            case "Enabled" -> Versioning.ENABLED;
            case "Suspended" -> Versioning.SUSPENDED;
            case "" -> throw ErrorCode.ILLEGAL_VERSIONING_CONFIGURATION.error("The configuration needs a Status.");
            default -> throw XmlElement.malformed("its Status must be Enabled or Suspended");
        };
        change(call, 200, settings -> settings.withVersioning(wanted));
    }

    static void lock(Call call) throws IOException {
        if (!call.settings().hasObjectLock()) {
            throw ErrorCode.OBJECT_LOCK_CONFIGURATION_NOT_FOUND.error(
                    "Object Lock configuration does not exist for this bucket");
        }
        call.send(LockForms.toXml(call.settings()));
    }

    static void putLock(Call call) throws IOException {
        Optional<DefaultRetention> retention = LockForms.parseConfiguration(call.document());
        change(
                call,
                200,
                settings -> retention
                        .map(settings::withDefaultRetention)
                        .orElse(settings.withoutDefaultRetention())
                        .withObjectLock());
    }

    static void lifecycle(Call call) throws IOException {
        if (call.settings().lifecycle().isEmpty()) {
            throw ErrorCode.NO_SUCH_LIFECYCLE_CONFIGURATION.error("The bucket has no lifecycle rules.");
        }
        call.reserveMemory(Admission.STREAM_BYTES);
        call.send(LifecycleForms.toXml(call.settings()));
    }

    static void putLifecycle(Call call) throws IOException {
        change(call, 200, LifecycleForms.parse(call.document())::applyTo);
    }

    static void deleteLifecycle(Call call) throws IOException {
        change(call, 204, new LifecycleForms.Configuration(List.of(), false)::applyTo);
    }

    static void tags(Call call) throws IOException {
        sendDocument(
                call, Document.TAGS, "application/xml", ErrorCode.NO_SUCH_TAG_SET.error("The bucket has no tags."));
    }

    static void putTags(Call call) throws IOException {
        String text = tagsDocument(Tags.parse(call.document(), Tags.MAX_ON_BUCKET));
        change(call, 204, settings -> Document.TAGS.set(settings, text));
    }

    static String tagsDocument(Map<String, String> tags) {
        return tags.isEmpty() ? "" : Tags.toXml(tags).toXml();
    }

    static void cors(Call call) throws IOException {
        sendDocument(
                call,
                Document.CORS,
                "application/xml",
                ErrorCode.NO_SUCH_CORS_CONFIGURATION.error("The bucket has no CORS rules."));
    }

    static void putCors(Call call) throws IOException {
        String text = CorsRules.parse(call.document()).toXml();
        // What is stored is parsed for every later request, and may be longer than what came.
        CorsRules.parse(text.getBytes(UTF_8));
        change(call, 200, settings -> Document.CORS.set(settings, text));
    }

    static void payer(Call call) throws IOException {
        call.send(XmlWriter.document("RequestPaymentConfiguration").text("Payer", "BucketOwner"));
    }
}
