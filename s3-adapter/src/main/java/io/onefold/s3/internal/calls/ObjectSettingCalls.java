package io.onefold.s3.internal.calls;

import io.onefold.objects.Limits;
import io.onefold.objects.ObjectInfo;
import io.onefold.objects.ObjectSettings;
import io.onefold.objects.Retention;
import io.onefold.s3.internal.access.Guard;
import io.onefold.s3.internal.http.Response;
import io.onefold.s3.internal.policy.Action;
import io.onefold.s3.internal.settings.LockForms;
import io.onefold.s3.internal.settings.Tags;
import io.onefold.s3.internal.settings.TransitionForms;
import io.onefold.s3.internal.wire.ErrorCode;
import io.onefold.s3.internal.wire.S3Error;
import io.onefold.s3.internal.wire.XmlWriter;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** The calls on a version's tags, retention, legal hold and place in the cloud tier. */
final class ObjectSettingCalls {
    private ObjectSettingCalls() {}

    static void tags(Call call) throws IOException {
        ObjectInfo info = call.guard().head(Action.GET_OBJECT_TAGGING, call.subject());
        call.send(Descriptions.version(Tags.toXml(info.settings().tags()).toResponse(200), call, info));
    }

    static void putTags(Call call) throws IOException {
        Map<String, String> tags = Tags.parse(call.shortDocument(), Limits.MAX_OBJECT_TAGS);
        change(call, 200, Action.PUT_OBJECT_TAGGING, settings -> settings.withTags(tags), false);
    }

    static void deleteTags(Call call) throws IOException {
        change(call, 204, Action.DELETE_OBJECT_TAGGING, settings -> settings.withTags(Map.of()), false);
    }

    static void retention(Call call) throws IOException {
        call.send(LockForms.toXml(lockOf(call, Action.GET_OBJECT_RETENTION)
                .retention()
                .orElseThrow(
                        () -> ErrorCode.NO_SUCH_OBJECT_LOCK_CONFIGURATION.error("The version has no retention."))));
    }

    static void putRetention(Call call) throws IOException {
        Optional<Retention> retention = LockForms.parseRetention(call.shortDocument());
        change(
                call,
                200,
                Action.PUT_OBJECT_RETENTION,
                settings -> retention.map(settings::withRetention).orElse(settings.withoutRetention()),
                true);
    }

    static void hold(Call call) throws IOException {
        boolean isOn = lockOf(call, Action.GET_OBJECT_LEGAL_HOLD).hasLegalHold();
        call.send(XmlWriter.document("LegalHold").text("Status", isOn ? "ON" : "OFF"));
    }

    static void putHold(Call call) throws IOException {
        boolean isOn = LockForms.parseHold(call.shortDocument());
        change(call, 200, Action.PUT_OBJECT_LEGAL_HOLD, settings -> settings.withLegalHold(isOn), true);
    }

    static void restore(Call call) throws IOException {
        byte[] document = call.shortDocument();
        Guard guard = call.freshGuard();
        ObjectInfo allowed = guard.head(Action.RESTORE_OBJECT, call.subject());
        ObjectInfo before = guard.store()
                .restore(call.bucket(), call.key(), allowed.versionId(), TransitionForms.parseRestore(document));
        call.send(Descriptions.version(new Response(before.isLocal() ? 200 : 202), call, before));
    }

    private static ObjectSettings lockOf(Call call, Action action) throws IOException {
        ObjectInfo info = call.guard().head(action, call.subject());
        requireLock(call.guard());
        return info.settings();
    }

    private static void change(
            Call call, int status, Action action, UnaryOperator<ObjectSettings> edit, boolean needsLock)
            throws IOException {
        Guard guard = call.freshGuard();
        ObjectInfo info =
                guard.configure(action, call.subject().toHave(edit.apply(ObjectSettings.none())), settings -> {
                    if (needsLock) {
                        requireLock(guard);
                    }
                    return edit.apply(settings);
                });
        call.send(Descriptions.version(new Response(status), call, info));
    }

    private static void requireLock(Guard guard) throws S3Error {
        if (!guard.rules().settings().hasObjectLock()) {
            throw ErrorCode.INVALID_REQUEST.error("Bucket is missing Object Lock Configuration");
        }
    }
}
