package io.onefold.s3.internal.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.onefold.objects.BucketIdentity;
import io.onefold.objects.BucketSettings;
import io.onefold.objects.ObjectSettings;
import io.onefold.objects.Users;
import io.onefold.s3.internal.cors.CorsRules;
import io.onefold.s3.internal.policy.Policy;
import io.onefold.s3.internal.settings.Document;
import io.onefold.s3.internal.wire.ErrorCode;
import io.onefold.s3.internal.wire.S3Error;
import io.onefold.s3.internal.wire.S3Request;
import java.io.IOException;
import java.util.Optional;
import java.util.Set;

/** All that a bucket's settings say about access, parsed. */
public record BucketRules(
        String owner,
        BucketSettings settings,
        Optional<Policy> policy,
        Acl acl,
        Ownership ownership,
        Set<PublicBlock> blocks,
        CorsRules cors) {
    /** A document that no longer parses fails every request on the bucket, since it might have denied it. */
    public static BucketRules of(BucketIdentity bucket, BucketSettings settings) throws S3Error {
        String policy = Document.POLICY.in(settings);
        String blocks = Document.PUBLIC_BLOCK.in(settings);
        String cors = Document.CORS.in(settings);
        return new BucketRules(
                bucket.owner(),
                settings,
                policy.isEmpty() ? Optional.empty() : Optional.of(Policy.parse(policy, bucket.name())),
                Acl.decode(Document.ACL.in(settings), bucket.owner()),
                Ownership.named(Document.OWNERSHIP.in(settings)).orElse(Ownership.WRITER),
                blocks.isEmpty() ? Set.of() : PublicBlock.parse(blocks.getBytes(UTF_8)),
                cors.isEmpty() ? CorsRules.NONE : CorsRules.parse(cors.getBytes(UTF_8)));
    }

    public String ownerOf(ObjectSettings object) {
        return ownership == Ownership.ENFORCED || object.owner().isEmpty() ? owner : object.owner();
    }

    public Acl aclOf(ObjectSettings object) {
        return Acl.decode(ownership == Ownership.ENFORCED ? "" : object.acl(), ownerOf(object));
    }

    public boolean isPublic() {
        return acl.isPublic() || policy.filter(Policy::isPublic).isPresent();
    }

    /** The owner and the ACL that a request gives to a new object. */
    public ObjectSettings assign(ObjectSettings object, S3Request request, String writer, Users users)
            throws IOException {
        boolean handedOver = AclForms.OWNER_FULL_CONTROL.equals(request.header(AclForms.CANNED));
        boolean isBucketOwners =
                writer.isEmpty() || ownership == Ownership.ENFORCED || (ownership == Ownership.PREFERRED && handedOver);
        String objectOwner = isBucketOwners ? owner : writer;
        Acl wanted = AclForms.inHeaders(request, objectOwner, owner, users).orElse(null);
        // Backup tools send "private" unasked, and from the bucket's owner it says what holds anyway.
        if (wanted != null && !handedOver && !(writer.equals(owner) && wanted.grantsOnlyTo(owner))) {
            checkAcl(wanted);
        }
        return object.withOwner(objectOwner.equals(owner) ? "" : objectOwner)
                .withAcl(wanted == null ? "" : wanted.encode(objectOwner));
    }

    /** Refuses an ACL that the bucket's settings rule out. */
    public void checkAcl(Acl wanted) throws S3Error {
        if (ownership == Ownership.ENFORCED) {
            throw ErrorCode.ACCESS_CONTROL_LIST_NOT_SUPPORTED.error("The bucket's object ownership turns ACLs off.");
        }
        if (wanted.isPublic() && blocks.contains(PublicBlock.BLOCK_ACLS)) {
            throw ErrorCode.ACCESS_DENIED.error("The bucket blocks public ACLs.");
        }
    }
}
