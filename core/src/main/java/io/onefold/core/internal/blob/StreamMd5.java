package io.onefold.core.internal.blob;

import io.onefold.core.Address;
import io.onefold.core.internal.format.Bytes;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** One stream's MD5, which follows behind the planning of its batches so that it can skip the {@link KnownPrefixes}. */
final class StreamMd5 {
    /** Less, as the last batch of a small object, is hashed sooner than it is remembered. */
    private static final int LEAST_REMEMBERED_BYTES = 64 << 10;

    /** The state after a batch, which never changes. {@code name} is null if the stream so far is not worth remembering. */
    record Prefix(@Nullable Address name, MessageDigest state) {}

    private final KnownPrefixes known;
    private CompletableFuture<Prefix> latest = CompletableFuture.completedFuture(
            new Prefix(Address.readFrom(ByteBuffer.allocate(Address.BYTES)), newDigest()));

    StreamMd5(KnownPrefixes known) {
        this.known = known;
    }

    /** {@code bytes} are those of the batch, and must stay as they are until the result completes. */
    CompletableFuture<Prefix> add(CompletableFuture<Batch> batch, Bytes bytes, Executor executor) {
        latest = latest.thenCombineAsync(batch, (before, planned) -> extend(before, planned, bytes), executor);
        return latest;
    }

    private Prefix extend(Prefix before, Batch batch, Bytes bytes) {
        Address name = before.name() == null || bytes.length() < LEAST_REMEMBERED_BYTES
                ? null
                : batch.nameAfter(before.name());
        MessageDigest state = name == null ? null : known.find(name);
        if (state == null) {
            state = copy(before.state());
            state.update(bytes.array(), bytes.offset(), bytes.length());
        }
        return new Prefix(name, state);
    }

    /** Only the owner of the buffer may call this. Work for an abandoned stream goes on while another fills its buffers. */
    void confirm(Prefix prefix) {
        if (prefix.name() != null) {
            known.remember(prefix.name(), prefix.state());
        }
    }

    byte[] digest() {
        return copy(latest.join().state()).digest();
    }

    private static MessageDigest newDigest() {
        try {
            return MessageDigest.getInstance("MD5");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("this Java runtime lacks MD5", e);
        }
    }

    private static MessageDigest copy(MessageDigest state) {
        try {
            return (MessageDigest) state.clone();
        } catch (CloneNotSupportedException e) {
            throw new IllegalStateException("this Java runtime cannot copy the state of MD5", e);
        }
    }
}
