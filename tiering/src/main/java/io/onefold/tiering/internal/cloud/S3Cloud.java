package io.onefold.tiering.internal.cloud;

import static java.util.Objects.requireNonNullElse;

import io.onefold.core.OnefoldException;
import io.onefold.core.internal.format.Bytes;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.ResponseBytes;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.regions.providers.AwsProfileRegionProvider;
import software.amazon.awssdk.regions.providers.AwsRegionProviderChain;
import software.amazon.awssdk.regions.providers.SystemSettingsRegionProvider;
import software.amazon.awssdk.services.s3.LegacyMd5Plugin;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.ObjectIdentifier;
import software.amazon.awssdk.services.s3.model.PutObjectRequest;
import software.amazon.awssdk.services.s3.model.S3Error;
import software.amazon.awssdk.services.s3.model.S3Exception;
import software.amazon.awssdk.utils.Md5Utils;

/** A bucket behind the AWS SDK, which retries throttling, server errors and timeouts with a growing, random pause. */
public final class S3Cloud implements Cloud {
    private static final int ATTEMPTS = 8;
    private static final int MAX_DELETED_AT_ONCE = 1000;
    private static final Duration FIRST_PAUSE = Duration.ofMillis(100);
    private static final Set<String> PASSING_FAULTS =
            Set.of("InternalError", "SlowDown", "ServiceUnavailable", "OperationAborted");
    private static final Map<String, String> REMEDIES = Map.of(
            "InvalidStorageClass",
            "; give the tier --storage hot, or --prices with classes that this server has",
            "InvalidObjectState",
            "; a rule of the bucket has archived it: remove that rule, and bring the tier's objects back to their classes");

    /** The SDK has no limit, so a write that the server has stopped reading would hold its job's lease for ever. */
    private static final Duration LONGEST_ATTEMPT = Duration.ofHours(1);

    /** The SDK's own would keep the timer of every request that has ended, until its time is up. */
    private static final ScheduledThreadPoolExecutor TIMERS = new ScheduledThreadPoolExecutor(
            1, Thread.ofPlatform().name("onefold-tier-timeouts").daemon().factory());

    static {
        TIMERS.setRemoveOnCancelPolicy(true);
        TIMERS.setKeepAliveTime(1, TimeUnit.MINUTES);
        TIMERS.allowCoreThreadTimeOut(true);
    }

    private final CloudAddress address;
    private final S3Client client;

    /** With no keys, it uses the SDK's usual credentials. It connects at the first request. */
    public S3Cloud(CloudAddress address, @Nullable CloudKeys keys) {
        this(address, keys, LONGEST_ATTEMPT);
    }

    /** A request that takes longer than {@code longestAttempt} is made again. */
    public S3Cloud(CloudAddress address, @Nullable CloudKeys keys, Duration longestAttempt) {
        this.address = address;
        // Most other servers know MD5, and only some know the newer checksums.
        S3ClientBuilder builder = S3Client.builder()
                .addPlugin(LegacyMd5Plugin.create())
                .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
                .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
                .region(new AwsRegionProviderChain(
                                new SystemSettingsRegionProvider(),
                                new AwsProfileRegionProvider(),
                                () -> Region.US_EAST_1)
                        .getRegion())
                // Many readers at once queue for the 50 connections, and would otherwise fail after ten seconds.
                .httpClientBuilder(Apache5HttpClient.builder().connectionAcquisitionTimeout(longestAttempt))
                .overrideConfiguration(settings -> settings.apiCallAttemptTimeout(longestAttempt)
                        .scheduledExecutorService(TIMERS)
                        .retryStrategy(AwsRetryStrategy.standardRetryStrategy().toBuilder()
                                .maxAttempts(ATTEMPTS)
                                .build()));
        if (keys != null) {
            builder.credentialsProvider(StaticCredentialsProvider.create(keys.toCredentials()));
        }
        if (address.endpoint().isEmpty()) {
            builder.crossRegionAccessEnabled(true);
        } else {
            builder.endpointOverride(URI.create(address.endpoint())).forcePathStyle(true);
        }
        client = builder.build();
    }

    @Override
    public Tagged get(String name) throws IOException {
        return download(name, null);
    }

    @Override
    public Bytes get(String name, long offset, int length) throws IOException {
        return download(name, "bytes=" + offset + "-" + (offset + length - 1)).content();
    }

    @Override
    public Bytes tail(String name, int length) throws IOException {
        return download(name, "bytes=-" + length).content();
    }

    /** Into memory, since only then does the SDK also retry a body that breaks off. */
    private Tagged download(String name, @Nullable String range) throws IOException {
        try {
            ResponseBytes<GetObjectResponse> reply = client.getObjectAsBytes(
                    request -> request.bucket(address.bucket()).key(key(name)).range(range));
            return new Tagged(
                    Bytes.of(reply.asByteArrayUnsafe()), reply.response().eTag());
        } catch (SdkException e) {
            return switch (codeOf(e)) {
                case "NoSuchKey" -> throw new MissingObjectException(describe(name));
                case "InvalidRange" -> new Tagged(Bytes.EMPTY, "");
                default -> throw failure("read", name, e);
            };
        }
    }

    @Override
    public void put(String name, Bytes content, String storageClass, Throttle throttle) throws IOException {
        try {
            upload(
                    request(name, content).storageClass(storageClass.isEmpty() ? null : storageClass),
                    content,
                    throttle);
        } catch (SdkException e) {
            throw failure("write", name, e);
        }
    }

    @Override
    public boolean replace(String name, @Nullable String tag, Bytes content) throws IOException {
        try {
            upload(request(name, content).ifMatch(tag).ifNoneMatch(tag == null ? "*" : null), content, Throttle.NONE);
            return true;
        } catch (SdkException e) {
            if (Set.of("PreconditionFailed", "ConditionalRequestConflict", "NoSuchKey")
                    .contains(codeOf(e))) {
                return false;
            }
            throw failure("write conditionally", name, e);
        }
    }

    private PutObjectRequest.Builder request(String name, Bytes content) throws IOException {
        return PutObjectRequest.builder()
                .bucket(address.bucket())
                .key(key(name))
                .contentMD5(Md5Utils.md5AsBase64(Throttle.NONE.stream(content)));
    }

    private void upload(PutObjectRequest.Builder request, Bytes content, Throttle throttle) {
        client.putObject(
                request.build(),
                RequestBody.fromContentProvider(
                        () -> throttle.stream(content), content.length(), "application/octet-stream"));
    }

    @Override
    public void list(String prefix, Sink<List<Listed>> pages) throws IOException {
        try {
            for (ListObjectsV2Response page : client.listObjectsV2Paginator(
                    request -> request.bucket(address.bucket()).prefix(key(prefix)))) {
                pages.accept(page.contents().stream()
                        .map(object -> new Listed(
                                object.key().substring(address.prefix().length()),
                                object.size(),
                                object.lastModified()))
                        .toList());
            }
        } catch (SdkException e) {
            throw failure("list", prefix, e);
        }
    }

    @Override
    public void delete(List<String> names) throws IOException {
        for (int from = 0; from < names.size(); from += MAX_DELETED_AT_ONCE) {
            deleteKeys(names.subList(from, Math.min(names.size(), from + MAX_DELETED_AT_ONCE)).stream()
                    .map(this::key)
                    .toList());
        }
    }

    /** The answer is a 200 even if some keys failed, so the SDK does not retry those. */
    private void deleteKeys(List<String> keys) throws IOException {
        List<String> left = keys;
        for (int attempt = 1; ; attempt++) {
            List<S3Error> errors = tryToDelete(left);
            if (errors.isEmpty()) {
                return;
            }
            for (S3Error error : errors) {
                if (attempt == ATTEMPTS || !PASSING_FAULTS.contains(error.code())) {
                    throw new OnefoldException("cannot delete s3://" + address.bucket() + "/" + error.key() + ": "
                            + error.code() + ", " + error.message());
                }
            }
            left = errors.stream().map(S3Error::key).toList();
            Threads.sleep(FIRST_PAUSE.multipliedBy(1L << (attempt - 1)));
        }
    }

    private List<S3Error> tryToDelete(List<String> keys) throws IOException {
        List<ObjectIdentifier> objects = keys.stream()
                .map(key -> ObjectIdentifier.builder().key(key).build())
                .toList();
        try {
            return client
                    .deleteObjects(request -> request.bucket(address.bucket())
                            .delete(which -> which.objects(objects).quiet(true)))
                    .errors()
                    .stream()
                    .filter(error -> !"NoSuchKey".equals(error.code()))
                    .toList();
        } catch (SdkException e) {
            throw failure("delete from", "", e);
        }
    }

    private static String codeOf(SdkException failure) {
        return failure instanceof S3Exception refusal && refusal.awsErrorDetails() != null
                ? requireNonNullElse(refusal.awsErrorDetails().errorCode(), "HTTP " + refusal.statusCode())
                : "";
    }

    private IOException failure(String verb, String name, SdkException cause) throws InterruptedIOException {
        Threads.requireNoInterrupt();
        String message = String.valueOf(cause.getMessage());
        String why = cause instanceof S3Exception refusal && refusal.awsErrorDetails() != null
                ? codeOf(cause) + ", "
                        + requireNonNullElse(refusal.awsErrorDetails().errorMessage(), "with no reason given")
                : message.startsWith("Unable to load credentials")
                        ? "there are no AWS credentials; set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE"
                        : message;
        return new CloudException(
                "cannot " + verb + " " + describe(name)
                        + (address.endpoint().isEmpty() ? "" : " at " + address.endpoint()) + ": " + why
                        + REMEDIES.getOrDefault(codeOf(cause), ""),
                cause);
    }

    private String key(String name) {
        return address.prefix() + name;
    }

    @Override
    public String describe(String name) {
        return address.url() + name;
    }

    @Override
    public void close() {
        client.close();
    }
}
