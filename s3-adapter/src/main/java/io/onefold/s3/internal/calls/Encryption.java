package io.onefold.s3.internal.calls;

import io.onefold.objects.CustomerKey;
import io.onefold.objects.OpenObject;
import io.onefold.objects.WriteOptions;
import io.onefold.s3.internal.auth.Hashes;
import io.onefold.s3.internal.http.Response;
import io.onefold.s3.internal.wire.ErrorCode;
import io.onefold.s3.internal.wire.S3Error;
import io.onefold.s3.internal.wire.S3Request;
import io.onefold.s3.internal.wire.XmlElement;
import io.onefold.s3.internal.wire.XmlWriter;
import java.io.IOException;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Server-side encryption: SSE-S3, which an encrypted store does anyway, and SSE-C. Neither is ever pretended. */
final class Encryption {
    private static final String AES = "AES256";
    private static final String KIND = "x-amz-server-side-encryption";
    private static final String CUSTOMER = KIND + "-customer-";
    private static final String SOURCE = "x-amz-copy-source-server-side-encryption-customer-";
    private static final List<String> KMS_SETTINGS = List.of(KIND + "-aws-kms-key-id", KIND + "-context");
    private static final List<String> PARTS_OF_KEY = List.of("algorithm", "key", "key-md5");

    static final List<String> CUSTOMER_HEADERS =
            PARTS_OF_KEY.stream().map(CUSTOMER::concat).toList();
    static final List<String> SOURCE_HEADERS =
            PARTS_OF_KEY.stream().map(SOURCE::concat).toList();
    static final List<String> SERVER_HEADERS = Stream.concat(
                    Stream.of(KIND, KIND + "-bucket-key-enabled"), KMS_SETTINGS.stream())
            .toList();

    private Encryption() {}

    /** Options that encrypt as the request asks. */
    static WriteOptions apply(Call call, WriteOptions options) throws S3Error {
        S3Request request = call.request();
        String kind = request.header(KIND);
        Optional<CustomerKey> key = customerKey(call, CUSTOMER);
        boolean isKms = kind != null && kind.startsWith("aws:kms");
        if (kind != null && key.isPresent()) {
            throw ErrorCode.INVALID_ARGUMENT.error("A request cannot have both a customer's key and " + KIND + ".");
        }
        if (!isKms && KMS_SETTINGS.stream().anyMatch(name -> request.header(name) != null)) {
            throw ErrorCode.INVALID_ARGUMENT.error("A KMS key or context needs " + KIND + ": aws:kms.");
        }
        if (kind != null) {
            requireOffered(call, kind);
        }
        return key.map(options::withCustomerKey).orElse(options);
    }

    /** Gives an object that is to be read the request's key, which it must have exactly if the object needs one. */
    static void unlock(Call call, OpenObject object) throws IOException {
        if (call.request().header(KIND) != null) {
            throw ErrorCode.INVALID_ARGUMENT.error(KIND + " belongs only on a write.");
        }
        unlock(call, object, CUSTOMER);
    }

    static void unlockSource(Call call, OpenObject source) throws IOException {
        unlock(call, source, SOURCE);
    }

    private static void unlock(Call call, OpenObject object, String prefix) throws IOException {
        Optional<CustomerKey> key = customerKey(call, prefix);
        if (key.isPresent()) {
            object.unlock(key.get());
        } else if (object.info().needsCustomerKey()) {
            throw ErrorCode.INVALID_REQUEST.error(
                    "The object is encrypted with a customer's key, which must come in " + prefix + "key.");
        }
    }

    static boolean isAsked(S3Request request) {
        return request.header(KIND) != null
                || request.header(CUSTOMER + "key") != null
                || request.header(SOURCE + "key") != null;
    }

    static Response describe(Response response, Call call, boolean hasCustomerKey) throws S3Error {
        if (!hasCustomerKey) {
            return call.store().isEncrypted() ? response.header(KIND, AES) : response;
        }
        customerKey(call, CUSTOMER).ifPresent(key -> response.header(CUSTOMER + "key-MD5", md5(key)));
        return response.header(CUSTOMER + "algorithm", AES);
    }

    /** As at Amazon, every bucket has SSE-S3 as its default, if the store has it. */
    static void ofBucket(Call call) throws IOException {
        if (!call.store().isEncrypted()) {
            throw ErrorCode.SERVER_SIDE_ENCRYPTION_CONFIGURATION_NOT_FOUND.error("The store is not encrypted.");
        }
        call.send(XmlWriter.document("ServerSideEncryptionConfiguration")
                .start("Rule")
                .start("ApplyServerSideEncryptionByDefault")
                .text("SSEAlgorithm", AES)
                .end()
                .text("BucketKeyEnabled", false));
    }

    static void putOnBucket(Call call) throws IOException {
        XmlElement rule = XmlElement.parse(call.document(), "ServerSideEncryptionConfiguration")
                .child("Rule")
                .orElseThrow(() -> XmlElement.malformed("it has no Rule"));
        rule.allowOnly("ApplyServerSideEncryptionByDefault", "BucketKeyEnabled", "BlockedEncryptionTypes");
        for (XmlElement blocked : rule.children("BlockedEncryptionTypes")) {
            if (blocked.children().stream().anyMatch(type -> !type.text().trim().equals("NONE"))) {
                throw ErrorCode.NOT_IMPLEMENTED.error(
                        "Onefold does not implement BlockedEncryptionTypes. Deny SSE-C in a policy.");
            }
        }
        XmlElement byDefault = rule.child("ApplyServerSideEncryptionByDefault").orElse(null);
        requireOffered(
                call,
                byDefault == null ? AES : byDefault.require("SSEAlgorithm").trim());
        if (byDefault != null && !byDefault.find("KMSMasterKeyID").orElse("").isBlank()) {
            throw ErrorCode.INVALID_ARGUMENT.error("A KMSMasterKeyID needs the algorithm aws:kms.");
        }
        call.send(new Response(200));
    }

    /** The default is the only configuration, so there is nothing to undo. */
    static void resetOnBucket(Call call) throws IOException {
        call.send(new Response(204));
    }

    private static void requireOffered(Call call, String kind) throws S3Error {
        if (kind.startsWith("aws:kms")) {
            throw ErrorCode.NOT_IMPLEMENTED.error(
                    "Onefold has no KMS. Use AES256 on an encrypted store, or a customer's key.");
        }
        if (!kind.equals(AES)) {
            throw ErrorCode.INVALID_ARGUMENT.error("The only server-side encryption is " + AES + ".");
        }
        if (!call.store().isEncrypted()) {
            throw ErrorCode.NOT_IMPLEMENTED.error(
                    "SSE-S3 needs a store that was made with encryption, and this one was not.");
        }
    }

    /** No error repeats a value, since any of the three might be the key. */
    private static Optional<CustomerKey> customerKey(Call call, String prefix) throws S3Error {
        String algorithm = call.request().header(prefix + "algorithm");
        String base64 = call.request().header(prefix + "key");
        String md5 = call.request().header(prefix + "key-md5");
        if (algorithm == null && base64 == null && md5 == null) {
            return Optional.empty();
        }
        if (!call.isSecure()) {
            throw ErrorCode.INVALID_ARGUMENT.error("A request with a customer's key must come over TLS.");
        }
        if (algorithm == null || base64 == null || md5 == null) {
            throw ErrorCode.INVALID_ARGUMENT.error(
                    "A customer's key needs " + prefix + "algorithm, -key and -key-MD5.");
        }
        if (!algorithm.equals(AES)) {
            throw ErrorCode.INVALID_ENCRYPTION_ALGORITHM.error(
                    "The only algorithm for a customer's key is " + AES + ".");
        }
        CustomerKey key;
        try {
            key = CustomerKey.of(Base64.getDecoder().decode(base64));
        } catch (IllegalArgumentException e) {
            throw ErrorCode.INVALID_ARGUMENT.error("A customer's key is 32 bytes in Base64.");
        }
        if (!md5(key).equals(md5)) {
            throw ErrorCode.INVALID_ARGUMENT.error("The customer's key does not have the MD5 that came with it.");
        }
        return Optional.of(key);
    }

    private static String md5(CustomerKey key) {
        return Base64.getEncoder().encodeToString(Hashes.digest("MD5").digest(key.toBytes()));
    }
}
