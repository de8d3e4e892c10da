package io.onefold.objects;

import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** How to write an object or a part. It is immutable. Each method of {@link ObjectStore} says what it uses. */
public final class WriteOptions {
    private static final WriteOptions DEFAULTS = new WriteOptions();

    private final Settings settings;

    /** Changed only before it is put in a final field, which makes it safe to share. */
    private static final class Settings {
        @Nullable
        ObjectMetadata metadata;

        Precondition precondition = Precondition.none();

        @Nullable
        ChecksumAlgorithm algorithm;

        @Nullable
        ChecksumType type;

        byte @Nullable [] md5;
        Supplier<Optional<byte[]>> checksum = Optional::empty;
        OptionalLong sizeBytes = OptionalLong.empty();

        @Nullable
        ObjectSettings objectSettings;

        @Nullable
        CustomerKey customerKey;

        String initiator = "";
        String note = "";
    }

    private WriteOptions() {
        settings = new Settings();
    }

    private WriteOptions(Settings base, Consumer<Settings> change) {
        settings = new Settings();
        settings.metadata = base.metadata;
        settings.precondition = base.precondition;
        settings.algorithm = base.algorithm;
        settings.type = base.type;
        settings.md5 = base.md5;
        settings.checksum = base.checksum;
        settings.sizeBytes = base.sizeBytes;
        settings.objectSettings = base.objectSettings;
        settings.customerKey = base.customerKey;
        settings.initiator = base.initiator;
        settings.note = base.note;
        change.accept(settings);
    }

    /** No metadata, checksum, expectation or precondition. */
    public static WriteOptions defaults() {
        return DEFAULTS;
    }

    /** Stores this metadata; in a copy, in place of the source's. */
    public WriteOptions withMetadata(ObjectMetadata metadata) {
        return new WriteOptions(settings, changed -> changed.metadata = metadata);
    }

    /** Writes only if this holds, and otherwise fails with {@code PRECONDITION_FAILED}. */
    public WriteOptions withPrecondition(Precondition precondition) {
        return new WriteOptions(settings, changed -> changed.precondition = precondition);
    }

    /** Computes and stores a checksum. */
    public WriteOptions withChecksum(ChecksumAlgorithm algorithm) {
        return withChecksum(algorithm, Optional::empty);
    }

    /** Computes and stores a checksum, and fails with {@code BAD_DIGEST} unless it has this value. */
    public WriteOptions withChecksum(Checksum expected) {
        return withChecksum(expected.algorithm(), () -> Optional.of(expected.toBytes()));
    }

    /**
     * Like {@link #withChecksum(Checksum)}, for a value that comes after the body, as an HTTP trailer does.
     *
     * @param expected asked once, on the caller's thread, after the body's end and before anything is committed
     */
    public WriteOptions withChecksum(ChecksumAlgorithm algorithm, Supplier<Optional<byte[]>> expected) {
        return new WriteOptions(settings, changed -> {
            changed.algorithm = algorithm;
            changed.checksum = expected;
        });
    }

    /** Says how a multipart upload's checksums are joined. */
    public WriteOptions withChecksumType(ChecksumType type) {
        return new WriteOptions(settings, changed -> changed.type = type);
    }

    /** Fails with {@code BAD_DIGEST} unless the body has this MD5. */
    public WriteOptions withExpectedMd5(byte[] md5) {
        return new WriteOptions(settings, changed -> changed.md5 = md5.clone());
    }

    /** Fails unless the body ({@code INCOMPLETE_BODY}) or completed upload ({@code INVALID_REQUEST}) has this size. */
    public WriteOptions withExpectedSize(long sizeBytes) {
        return new WriteOptions(settings, changed -> changed.sizeBytes = OptionalLong.of(sizeBytes));
    }

    /** Gives the object an owner, tags or a lock. Without this a copy has the source's tags, and none of the rest. */
    public WriteOptions withSettings(ObjectSettings objectSettings) {
        return new WriteOptions(settings, changed -> changed.objectSettings = objectSettings);
    }

    /** Encrypts the data with this key. */
    public WriteOptions withCustomerKey(CustomerKey key) {
        return new WriteOptions(settings, changed -> changed.customerKey = key);
    }

    /** Records who starts a multipart upload. */
    public WriteOptions withInitiator(String user) {
        return new WriteOptions(settings, changed -> changed.initiator = user);
    }

    /** Keeps a text of up to 8,192 bytes with a multipart upload, until that ends. */
    public WriteOptions withNote(String note) {
        return new WriteOptions(settings, changed -> changed.note = note);
    }

    /** See {@link #withNote}. */
    public String note() {
        return settings.note;
    }

    /** See {@link #withSettings}. */
    public Optional<ObjectSettings> settings() {
        return Optional.ofNullable(settings.objectSettings);
    }

    /** See {@link #withCustomerKey}. */
    public Optional<CustomerKey> customerKey() {
        return Optional.ofNullable(settings.customerKey);
    }

    /** See {@link #withInitiator}. */
    public String initiator() {
        return settings.initiator;
    }

    /** See {@link #withMetadata}. */
    public Optional<ObjectMetadata> metadata() {
        return Optional.ofNullable(settings.metadata);
    }

    /** See {@link #withPrecondition}. */
    public Precondition precondition() {
        return settings.precondition;
    }

    /** See {@link #withChecksum(ChecksumAlgorithm)}. */
    public Optional<ChecksumAlgorithm> checksumAlgorithm() {
        return Optional.ofNullable(settings.algorithm);
    }

    /** Asks for the expected checksum; see {@link #withChecksum(ChecksumAlgorithm, Supplier)}. */
    public Optional<byte[]> expectedChecksum() {
        return settings.checksum.get();
    }

    /** See {@link #withChecksumType}. */
    public Optional<ChecksumType> checksumType() {
        return Optional.ofNullable(settings.type);
    }

    /** See {@link #withExpectedMd5}. */
    public Optional<byte[]> expectedMd5() {
        return Optional.ofNullable(settings.md5).map(byte[]::clone);
    }

    /** See {@link #withExpectedSize}. */
    public OptionalLong expectedSize() {
        return settings.sizeBytes;
    }
}
