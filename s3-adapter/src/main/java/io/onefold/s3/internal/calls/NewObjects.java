package io.onefold.s3.internal.calls;

import io.onefold.objects.ObjectInfo;
import io.onefold.objects.ObjectSettings;
import io.onefold.objects.WriteOptions;
import io.onefold.s3.internal.access.Guard;
import io.onefold.s3.internal.access.Subject;
import io.onefold.s3.internal.http.Response;
import io.onefold.s3.internal.policy.Action;
import io.onefold.s3.internal.settings.LifecycleForms;
import io.onefold.s3.internal.settings.LockForms;
import io.onefold.s3.internal.wire.S3Error;
import io.onefold.s3.internal.wire.S3Request;
import java.io.IOException;
import java.util.Map;

/** What the four calls that start an object share: the access checks, and the options that their headers give. */
final class NewObjects {
    private NewObjects() {}

    /** Returns only if the caller may write this object, with these tags and all that the headers ask for. */
    static WriteOptions admit(Call call, Map<String, String> tags) throws IOException {
        S3Request request = call.request();
        Guard guard = call.guard();
        ObjectSettings wanted = LockForms.inHeaders(request).withTags(tags);
        Subject subject = Subject.of(call.key(), "").toHave(wanted);
        guard.require(Action.PUT_OBJECT, subject);
        ObjectSettings settings =
                guard.rules().assign(wanted, request, call.user(), call.store().users());
        if (!settings.acl().isEmpty()) {
            guard.require(Action.PUT_OBJECT_ACL, subject);
        }
        if (!tags.isEmpty()) {
            guard.require(Action.PUT_OBJECT_TAGGING, subject);
        }
        if (wanted.retention().isPresent()) {
            guard.require(Action.PUT_OBJECT_RETENTION, subject);
        }
        if (wanted.hasLegalHold()) {
            guard.require(Action.PUT_OBJECT_LEGAL_HOLD, subject);
        }
        return Encryption.apply(call, WriteOptions.defaults().withSettings(settings));
    }

    /** Adds what every answer to a write says about the new version. */
    static Response describe(Response response, Call call, ObjectInfo stored) throws S3Error {
        if (!stored.versionId().equals(ObjectInfo.NULL_VERSION)) {
            response.header(Descriptions.VERSION_ID, stored.versionId());
        }
        LifecycleForms.foretell(response, call.settings(), stored);
        return Encryption.describe(response, call, stored.needsCustomerKey());
    }
}
