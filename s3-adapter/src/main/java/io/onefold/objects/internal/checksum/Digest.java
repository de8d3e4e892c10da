package io.onefold.objects.internal.checksum;

import io.onefold.objects.ChecksumAlgorithm;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;

/** A running MD5 or checksum. */
public final class Digest {
    private final Consumer<ByteBuffer> update;
    private final Supplier<byte[]> finish;

    private Digest(Consumer<ByteBuffer> update, Supplier<byte[]> finish) {
        this.update = update;
        this.finish = finish;
    }

    public static Digest md5() {
        return named("MD5");
    }

    public static Digest of(ChecksumAlgorithm algorithm) {
        return switch (algorithm) {
            case CRC32 -> of(new CRC32());
            case CRC32C -> of(new CRC32C());
            case CRC64NVME -> {
                Crc64Nvme crc = new Crc64Nvme();
                yield new Digest(crc::update, () -> CrcJoin.toBytes(crc.value(), Long.BYTES));
            }
            case SHA1 -> named("SHA-1");
            case SHA256 -> named("SHA-256");
        };
    }

    /** Takes the bytes that remain in the buffer, whose position stays as it is. */
    public void update(ByteBuffer bytes) {
        update.accept(bytes.duplicate());
    }

    /** Call this once. */
    public byte[] finish() {
        return finish.get();
    }

    private static Digest of(java.util.zip.Checksum crc) {
        return new Digest(crc::update, () -> CrcJoin.toBytes(crc.getValue(), Integer.BYTES));
    }

    private static Digest named(String name) {
        try {
            MessageDigest digest = MessageDigest.getInstance(name);
            return new Digest(digest::update, digest::digest);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("this Java runtime lacks " + name + ", which S3 needs", e);
        }
    }
}
