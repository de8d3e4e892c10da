package io.onefold.tiering.internal.read;

import static java.util.Objects.requireNonNull;

import io.onefold.core.Address;
import io.onefold.core.Blob;
import io.onefold.core.BlobInput;
import io.onefold.core.CorruptDataException;
import io.onefold.core.OnefoldException;
import io.onefold.core.internal.blob.Extent;
import io.onefold.core.internal.block.BlockStore;
import io.onefold.core.internal.fingerprint.CpuFingerprints;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.model.BlockInfo;
import io.onefold.core.internal.model.PlainBlock;
import io.onefold.core.internal.model.StoredBlock;
import io.onefold.core.internal.storage.BlockCopy;
import io.onefold.objects.internal.entry.ObjectEntry;
import io.onefold.tiering.internal.format.ContainerTable;
import io.onefold.tiering.internal.format.DamagedContainerException;
import io.onefold.tiering.internal.format.Ids;
import io.onefold.tiering.internal.format.ProcessedPage;
import io.onefold.tiering.internal.format.Slot;
import io.onefold.tiering.internal.format.TierFile;
import io.onefold.tiering.internal.job.OpenTier;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads a tier's files. It is safe for many threads. Blocks that a store at hand has are not downloaded. */
public final class TierReader {
    private static final Logger LOG = LoggerFactory.getLogger(TierReader.class);

    private final OpenTier tier;
    private final @Nullable BlockStore store;
    private final Downloads downloads;
    private final CpuFingerprints fingerprints;

    private final Map<Long, String> damage = new ConcurrentSkipListMap<>();

    /** A block, and its entry in a file's recipe. */
    record Wanted(Address address, long position) {}

    public TierReader(OpenTier tier, @Nullable BlockStore store) {
        this.tier = tier;
        this.store = store;
        downloads = new Downloads(tier.vault());
        fingerprints = new CpuFingerprints(tier.vault().keys());
    }

    /** A range of one of the blobs of {@link TierFile#version}. */
    public TierInput read(TierFile file, Blob blob, long offset, long length) {
        Objects.checkFromIndexSize(offset, length, blob.size());
        return new TierInput(new FileCursor(tier, this, file, (Extent) blob, offset, length), length);
    }

    public BlobInput read(TierFile file, Blob blob) {
        return read(file, blob, 0, blob.size());
    }

    /** The whole of a version that is no delete marker, as its user gave it. */
    public BlobInput readPlain(TierFile file) throws IOException {
        ObjectEntry version = file.version();
        if (version.info().needsCustomerKey()) {
            throw new OnefoldException(
                    file.name().path()
                            + " is encrypted with its uploader's own key (SSE-C): restore it into a store, and get it from there with that key");
        }
        return read(file, requireNonNull(version.data()));
    }

    /** The damaged containers that its reads have met, each with what is wrong. */
    public Map<Long, String> damage() {
        return damage;
    }

    /** Tells the manifest too. Or else the same data, stored again, would move on the strength of that container, and be lost. */
    void note(DamagedContainerException found) {
        damage.put(found.container(), String.valueOf(found.getMessage()));
        try {
            tier.manifest().update(now -> now.plusDamaged(List.of(found.container())));
        } catch (IOException e) {
            LOG.warn("Damage could not be noted in the tier, so run 'onefold tier verify': {}", e.getMessage());
        }
    }

    void forgetTable(long container) {
        downloads.forgetTable(container);
    }

    /** The position of a node's first child. */
    long firstChildOf(TierFile file, long position) throws IOException {
        return position
                - downloads
                        .page(file.recipeJob(), Ids.pageAt(position))
                        .outline()
                        .distanceToChildren(Ids.indexAt(position));
    }

    Map<Address, PlainBlock> blocks(TierFile file, List<Wanted> wanted) throws IOException {
        Map<Address, PlainBlock> found =
                local(wanted.stream().map(Wanted::address).distinct().toList());
        Map<Address, Slot> slots = new HashMap<>();
        Map<Address, Slot> baseSlots = new HashMap<>();
        for (Wanted block : wanted) {
            if (!found.containsKey(block.address)) {
                ProcessedPage page = downloads.page(file.recipeJob(), Ids.pageAt(block.position));
                int number = page.outline().block(Ids.indexAt(block.position));
                slots.put(block.address, page.slot(number));
                baseSlots.put(block.address, page.base(number));
            }
        }
        Map<Long, ContainerTable> tables = downloads.tables(slots.values());
        Map<Address, Slot> bases = new HashMap<>();
        for (Map.Entry<Address, Slot> block : slots.entrySet()) {
            Address base = describe(block, tables).base();
            if (base != null) {
                bases.put(base, requireNonNull(baseSlots.get(block.getKey())));
            }
        }
        Map<Address, PlainBlock> wholeBases = local(List.copyOf(bases.keySet()));
        bases.keySet().removeAll(wholeBases.keySet());
        tables.putAll(downloads.tables(bases.values()));
        for (Map.Entry<Address, Slot> base : bases.entrySet()) {
            describe(base, tables);
        }
        Map<Slot, StoredBlock> stored = downloads.blocks(
                Stream.concat(slots.values().stream(), bases.values().stream()).toList(), tables);
        decode(bases, stored, Map.of(), wholeBases);
        decode(slots, stored, wholeBases, found);
        return found;
    }

    private static BlockInfo describe(Map.Entry<Address, Slot> block, Map<Long, ContainerTable> tables)
            throws DamagedContainerException {
        return requireNonNull(tables.get(block.getValue().container()))
                .block(block.getValue().ordinal(), block.getKey());
    }

    private void decode(
            Map<Address, Slot> slots,
            Map<Slot, StoredBlock> stored,
            Map<Address, PlainBlock> bases,
            Map<Address, PlainBlock> into)
            throws IOException {
        for (Map.Entry<Address, Slot> block : slots.entrySet()) {
            StoredBlock form = requireNonNull(stored.get(block.getValue()));
            into.put(
                    block.getKey(),
                    plain(
                            block.getValue().container(),
                            form,
                            form.info().base() == null
                                    ? null
                                    : bases.get(form.info().base())));
        }
    }

    /** Decodes a block, and checks its fingerprint. */
    PlainBlock plain(long container, StoredBlock stored, @Nullable PlainBlock base) throws DamagedContainerException {
        BlockInfo info = stored.info();
        try {
            Bytes body = base == null
                    ? stored.bytes()
                    : tier.vault().codec().decodeDelta(stored.bytes(), base.body(), info.length());
            PlainBlock block = new PlainBlock(info.kind(), info.referenceCount(), body);
            if (fingerprints.fingerprintOnCpu(block).equals(info.address())) {
                return block;
            }
            throw new CorruptDataException("it does not match its fingerprint");
        } catch (CorruptDataException e) {
            throw ContainerTable.damaged(tier.vault(), container, "of block " + info.address() + ", " + e.getMessage());
        }
    }

    /** Nothing pins them, so a collection may take one away meanwhile. It is then downloaded. */
    private Map<Address, PlainBlock> local(List<Address> addresses) throws IOException {
        Map<Address, PlainBlock> found = new HashMap<>();
        if (store == null || addresses.isEmpty()) {
            return found;
        }
        List<@Nullable BlockCopy> copies = store.finder().find(addresses);
        for (int i = 0; i < addresses.size(); i++) {
            if (copies.get(i) != null) {
                readIfSound(store, addresses.get(i))
                        .ifPresent(block -> found.put(fingerprints.fingerprintOnCpu(block), block));
            }
        }
        return found;
    }

    private static Optional<PlainBlock> readIfSound(BlockStore store, Address address) throws IOException {
        try {
            return Optional.of(store.reader().read(address));
        } catch (CorruptDataException e) {
            return Optional.empty();
        }
    }
}
