package io.onefold.tiering;

import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.core.Address;
import io.onefold.tiering.internal.cost.Need;
import io.onefold.tiering.internal.format.Ids;
import io.onefold.tiering.internal.format.Index;
import io.onefold.tiering.internal.format.IndexPiece;
import io.onefold.tiering.internal.format.IndexReader;
import io.onefold.tiering.internal.format.Indexed;
import io.onefold.tiering.internal.format.Slot;
import io.onefold.tiering.internal.format.Vault;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class IndexPieceTest extends TierTestBase {
    @Test
    void entriesOfAnyLengthAreReadAndCopiedByBucket() throws IOException {
        cloud = Buckets.forManyRequests();
        store("paris").push("");
        Vault vault = tier().vault();
        Map<Address, Indexed> entries = new HashMap<>();
        for (int copies = 0; copies < 40; copies++) {
            Address address = Address.readFrom(ByteBuffer.wrap(random(copies, Address.BYTES)));
            List<Indexed.Copy> all = IntStream.range(0, copies)
                    .mapToObj(ordinal -> new Indexed.Copy(new Slot(7, ordinal), KIB, ordinal % 2 == 0 ? null : address))
                    .toList();
            entries.put(address, new Indexed(address, new Need(20_000, 1, copies), all));
        }
        IndexPiece.of(entries.values()).write(vault, Ids.index(1, 0));

        Map<Address, Indexed> found = new HashMap<>();
        for (int bucket = 0; bucket < 4; bucket++) {
            IndexPiece copy = new IndexPiece(0);
            for (IndexReader reader = new Index(1, 0, 40).open(vault, 2, bucket); reader.next(); ) {
                assertThat(Index.bucketOf(reader.entry().address(), 2)).isEqualTo(bucket);
                assertThat(reader.mayHaveDelta())
                        .isEqualTo(!reader.entry().decode().isWhole());
                reader.copyTo(copy);
            }
            copy.write(vault, Ids.index(2, bucket));
            found.putAll(new Index(2, 2, 40).read(vault, 2, bucket));
        }
        assertThat(found).isEqualTo(entries);
    }
}
