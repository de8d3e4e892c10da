package io.onefold.tiering.internal.dedup;

import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.core.Address;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class AddressMapTest {
    @Test
    void addressesThatShareAHashStayApartAsItGrows() {
        SplittableRandom random = new SplittableRandom(1);
        AddressMap<Integer> map = new AddressMap<>(0);
        Map<Address, Integer> model = new LinkedHashMap<>();
        for (int step = 0; step < 20_000; step++) {
            Address address = Address.readFrom(ByteBuffer.allocate(Address.BYTES)
                    .putInt(4, random.nextInt(-500, 500) * 37)
                    .putInt(28, random.nextInt(8)));
            int value = step;
            assertThat(map.get(address)).isEqualTo(model.get(address));
            assertThat(map.computeIfAbsent(address, () -> value))
                    .isEqualTo(model.computeIfAbsent(address, absent -> value));
            assertThat(map.mayHave(address.prefix())).isTrue();
            assertThat(map.mayHave(37L * step + 1)).isFalse();
        }
        assertThat(IntStream.range(0, map.size()).mapToObj(map::value).toList()).isEqualTo(List.copyOf(model.values()));
        assertThat(model.keySet().stream().map(map::numberOf).toList())
                .isEqualTo(IntStream.range(0, map.size()).boxed().toList());
    }
}
