package io.onefold.core.internal.storage;

import io.onefold.core.Address;
import io.onefold.core.internal.format.Id;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds durable blocks. The packs fill it, once they have synced what an entry names. */
public interface BlockIndex {

    /** An entry, or null, for each address. */
    List<@Nullable IndexEntry> find(List<Address> addresses) throws IOException;

    /** The same answers, perhaps sooner for the blocks with an {@code expected} entry, made from a pack's table. */
    default List<@Nullable IndexEntry> find(List<Address> addresses, Map<Address, IndexEntry> expected)
            throws IOException {
        return find(addresses);
    }

    /** For each feature of a sketch, the latest whole block that has it, or null. */
    List<@Nullable Address> findSimilar(List<Long> features) throws IOException;

    /** How much has been stored as deltas against {@code base}.  */
    BaseUse useOf(Address base) throws IOException;

    /** Notes that a pack gave wrong bytes. From now on its entries say so, and new copies of its blocks replace them. */
    void markDamaged(Id pack, String cause) throws IOException;

    /** The number of deltas against one base, and their total size. */
    record BaseUse(long deltas, long bytes) {
        public static final BaseUse NONE = new BaseUse(0, 0);

        public BaseUse plus(int deltaBytes) {
            return plus(new BaseUse(1, deltaBytes));
        }

        public BaseUse plus(BaseUse other) {
            return new BaseUse(deltas + other.deltas, bytes + other.bytes);
        }
    }
}
