package io.onefold.core.internal.estimate;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.onefold.core.Address;
import io.onefold.core.CorruptDataException;
import io.onefold.core.internal.compress.Codec;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.model.BlockInfo;
import io.onefold.core.internal.model.StoredBlock;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Gets a block's bytes back: from the file that they came from, or else from a bounded cache. */
final class Originals {
    /** Gives a block's plain bytes, or throws {@link CorruptDataException} if they are gone. */
    interface Original {
        Bytes read(BlockInfo block) throws IOException;
    }

    private record InFile(Path file, long offset) implements Original {
        @Override
        public Bytes read(BlockInfo block) throws CorruptDataException {
            try (RandomAccessFile source = new RandomAccessFile(file.toFile(), "r")) {
                byte[] bytes = new byte[block.length()];
                source.seek(offset);
                source.readFully(bytes);
                return Bytes.of(bytes);
            } catch (IOException e) {
                throw new CorruptDataException(file + " cannot be read again", e);
            }
        }
    }

    private final Codec codec;
    private final Map<Address, Original> expected = new ConcurrentHashMap<>();
    private final Cache<Address, Bytes> compressed;
    private final Original cached = this::readCached;

    Originals(Codec codec, long cacheBytes) {
        this.codec = codec;
        compressed = Caffeine.newBuilder()
                .executor(Runnable::run)
                .maximumWeight(cacheBytes)
                .<Address, Bytes>weigher((address, bytes) -> bytes.length() + 160)
                .build();
    }

    /** Says where a block is that {@link #keep} will soon be shown. */
    void expect(Address address, Path file, long offset) {
        expected.put(address, new InFile(file, offset));
    }

    void expectNothing() {
        expected.clear();
    }

    Original keep(StoredBlock block) {
        Original inFile = expected.remove(block.info().address());
        if (inFile != null) {
            return inFile;
        }
        // Only a whole block is ever read, as a base.
        if (block.info().base() == null) {
            compressed.put(block.info().address(), codec.compress(block.bytes()));
        }
        return cached;
    }

    private Bytes readCached(BlockInfo block) throws CorruptDataException {
        Bytes bytes = compressed.getIfPresent(block.address());
        if (bytes == null) {
            throw new CorruptDataException("block " + block.address() + " is forgotten");
        }
        return codec.decompress(bytes, block.length());
    }
}
