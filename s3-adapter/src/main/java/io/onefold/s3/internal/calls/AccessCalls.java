package io.onefold.s3.internal.calls;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.onefold.objects.BucketIdentity;
import io.onefold.objects.BucketSettings;
import io.onefold.objects.ObjectInfo;
import io.onefold.objects.Users;
import io.onefold.s3.internal.access.Acl;
import io.onefold.s3.internal.access.AclForms;
import io.onefold.s3.internal.access.BucketRules;
import io.onefold.s3.internal.access.Guard;
import io.onefold.s3.internal.access.Ownership;
import io.onefold.s3.internal.access.PublicBlock;
import io.onefold.s3.internal.access.Subject;
import io.onefold.s3.internal.http.Response;
import io.onefold.s3.internal.policy.Action;
import io.onefold.s3.internal.policy.Policy;
import io.onefold.s3.internal.settings.Document;
import io.onefold.s3.internal.wire.ErrorCode;
import io.onefold.s3.internal.wire.S3Error;
import io.onefold.s3.internal.wire.XmlElement;
import io.onefold.s3.internal.wire.XmlWriter;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Optional;

/** The calls on who may do what: ACLs, the policy, object ownership and the public access block. */
final class AccessCalls {
    private AccessCalls() {}

    static void bucketAcl(Call call) throws IOException {
        BucketRules rules = call.guard().rules();
        call.send(AclForms.toXml(rules.acl(), rules.owner()));
    }

    static void putBucketAcl(Call call) throws IOException {
        BucketIdentity bucket = call.guard().bucket();
        byte[] document = call.shortDocument();
        Acl acl = aclIn(call, document, bucket.owner(), call.guard());
        if (document.length > 0) {
            call.freshGuard().seeing(acl).require(Action.PUT_BUCKET_ACL, Subject.BUCKET);
        }
        BucketSettingCalls.change(call, 200, settings -> {
            BucketRules.of(bucket, settings).checkAcl(acl);
            return Document.ACL.set(settings, acl.encode(bucket.owner()));
        });
    }

    static void objectAcl(Call call) throws IOException {
        ObjectInfo info = call.guard().head(Action.GET_OBJECT_ACL, call.subject());
        BucketRules rules = call.guard().rules();
        XmlWriter xml = AclForms.toXml(rules.aclOf(info.settings()), rules.ownerOf(info.settings()));
        call.send(Descriptions.version(xml.toResponse(200), call, info));
    }

    static void putObjectAcl(Call call) throws IOException {
        byte[] document = call.shortDocument();
        Guard guard = call.freshGuard();
        String owner = guard.rules()
                .ownerOf(guard.head(Action.PUT_OBJECT_ACL, call.subject()).settings());
        Acl acl = aclIn(call, document, owner, guard);
        guard.rules().checkAcl(acl);
        Guard judge = document.length > 0 ? guard.seeing(acl) : guard;
        ObjectInfo info = judge.configure(Action.PUT_OBJECT_ACL, call.subject(), settings -> {
            if (!guard.rules().ownerOf(settings).equals(owner)) {
                throw new S3Error("OperationAborted", 409, "Another user has just replaced the object. Try again.");
            }
            return settings.withAcl(acl.encode(owner));
        });
        call.send(Descriptions.version(new Response(200), call, info));
    }

    private static Acl aclIn(Call call, byte[] document, String owner, Guard guard) throws IOException {
        Users users = guard.store().users();
        Optional<Acl> inHeaders =
                AclForms.inHeaders(call.request(), owner, guard.rules().owner(), users);
        if (inHeaders.isPresent() == (document.length > 0)) {
            throw ErrorCode.INVALID_REQUEST.error("An ACL comes either in headers or in the body.");
        }
        return inHeaders.isPresent() ? inHeaders.get() : AclForms.parse(document, owner, users);
    }

    static void policy(Call call) throws IOException {
        BucketSettingCalls.sendDocument(
                call,
                Document.POLICY,
                "application/json",
                ErrorCode.NO_SUCH_BUCKET_POLICY.error("The bucket policy does not exist"));
    }

    static void putPolicy(Call call) throws IOException {
        String text;
        try {
            text = UTF_8.newDecoder().decode(ByteBuffer.wrap(call.document())).toString();
        } catch (CharacterCodingException e) {
            throw malformedPolicy("A policy must be saved as UTF-8.");
        }
        Policy policy = Policy.parse(text, call.bucket());
        for (String user : policy.namedUsers()) {
            // A typing mistake would deny nobody, or allow whoever is given that name later.
            if (call.store().users().find(user).isEmpty()) {
                throw malformedPolicy("The policy names '" + user + "', who is not a user.");
            }
        }
        String clean = text.startsWith("\uFEFF") ? text.substring(1) : text;
        BucketSettingCalls.change(call, 204, settings -> {
            if (policy.isPublic()
                    && BucketRules.of(call.guard().bucket(), settings).blocks().contains(PublicBlock.BLOCK_POLICY)) {
                throw ErrorCode.ACCESS_DENIED.error("The bucket blocks public policies.");
            }
            return Document.POLICY.set(settings, clean);
        });
    }

    private static S3Error malformedPolicy(String explanation) {
        return new S3Error("MalformedPolicy", 400, explanation);
    }

    static void status(Call call) throws IOException {
        call.send(XmlWriter.document("PolicyStatus")
                .text("IsPublic", call.guard().rules().isPublic()));
    }

    static void ownership(Call call) throws IOException {
        String name = Document.OWNERSHIP.in(call.settings());
        if (name.isEmpty()) {
            throw ErrorCode.OWNERSHIP_CONTROLS_NOT_FOUND.error("The bucket has no ownership controls.");
        }
        call.send(XmlWriter.document("OwnershipControls").start("Rule").text("ObjectOwnership", name));
    }

    static void putOwnership(Call call) throws IOException {
        XmlElement rule = XmlElement.parse(call.document(), "OwnershipControls")
                .child("Rule")
                .orElseThrow(() -> XmlElement.malformed("it has no Rule"));
        Ownership ownership = Ownership.named(rule.require("ObjectOwnership").trim())
                .orElseThrow(() -> XmlElement.malformed("its ObjectOwnership is not one of the three"));
        BucketIdentity bucket = call.guard().bucket();
        BucketSettingCalls.change(
                call,
                200,
                settings -> withOwnership(
                        settings, ownership, BucketRules.of(bucket, settings).acl(), bucket.owner()));
    }

    static BucketSettings withOwnership(BucketSettings settings, Ownership ownership, Acl acl, String owner)
            throws S3Error {
        if (ownership == Ownership.ENFORCED && !acl.grantsOnlyTo(owner)) {
            throw ErrorCode.INVALID_BUCKET_ACL_WITH_OBJECT_OWNERSHIP.error(
                    "BucketOwnerEnforced needs a bucket whose ACL grants nothing to others.");
        }
        return Document.OWNERSHIP.set(settings, ownership.s3Name());
    }

    static void block(Call call) throws IOException {
        BucketSettingCalls.sendDocument(
                call,
                Document.PUBLIC_BLOCK,
                "application/xml",
                ErrorCode.NO_SUCH_PUBLIC_ACCESS_BLOCK_CONFIGURATION.error("The bucket has no public access block."));
    }

    static void putBlock(Call call) throws IOException {
        String text = PublicBlock.toXml(PublicBlock.parse(call.document()));
        BucketSettingCalls.change(call, 200, settings -> Document.PUBLIC_BLOCK.set(settings, text));
    }
}
