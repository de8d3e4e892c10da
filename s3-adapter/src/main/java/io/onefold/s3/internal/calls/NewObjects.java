package io.onefold.s3.internal.calls;

import io.onefold.objects.ObjectInfo;
import io.onefold.objects.ObjectSettings;
import io.onefold.objects.WriteOptions;
import io.onefold.s3.internal.access.Guard;
import io.onefold.s3.internal.access.Subject;
import io.onefold.s3.internal.body.Payload;
import io.onefold.s3.internal.http.Response;
import io.onefold.s3.internal.policy.Action;
import io.onefold.s3.internal.settings.LifecycleForms;
import io.onefold.s3.internal.settings.LockForms;
import io.onefold.s3.internal.wire.S3Error;
import io.onefold.s3.internal.wire.S3Request;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;

/** What the four calls that start an object share: the access checks, and the options that their headers give. */
final class NewObjects {
    private NewObjects() {}

    /** Returns only if the caller may write this object, with these tags and all that the headers ask for. */
    static WriteOptions admit(Call call, Map<String, String> tags) throws IOException {
        return Encryption.apply(call, WriteOptions.defaults().withSettings(check(call, call.guard(), tags)));
    }

    /** A body that ends normally only if the write is still allowed, so that a slow sender cannot keep a permission alive. */
    static InputStream admittedToItsEnd(Call call, Payload payload, WriteOptions admitted) {
        return new FilterInputStream(payload) {
            @Override
            public int read() throws IOException {
                return checked(in.read());
            }

            @Override
            public int read(byte[] target, int offset, int length) throws IOException {
                return checked(in.read(target, offset, length));
            }

            private int checked(int result) throws IOException {
                if (result < 0) {
                    Guard guard = call.freshGuard();
                    // Time alone takes nothing away, or a limit on a signature's age would be one on an upload's
                    // length.
                    if (!guard.rules().settings().equals(call.settings())) {
                        check(call, guard, admitted.settings().orElseThrow().tags());
                    }
                }
                return result;
            }
        };
    }

    private static ObjectSettings check(Call call, Guard guard, Map<String, String> tags) throws IOException {
        S3Request request = call.request();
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
        return settings;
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
