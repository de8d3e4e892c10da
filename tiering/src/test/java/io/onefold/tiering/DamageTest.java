package io.onefold.tiering;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.onefold.core.CorruptDataException;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.model.StoredBlock;
import io.onefold.tiering.internal.cloud.Throttle;
import io.onefold.tiering.internal.cost.Prices;
import io.onefold.tiering.internal.format.ContainerWriter;
import io.onefold.tiering.internal.format.Ids;
import io.onefold.tiering.internal.format.WholeContainer;
import io.onefold.tiering.internal.gc.BatchGc;
import io.onefold.tiering.internal.job.OpenTier;
import io.onefold.tiering.internal.job.Selection;
import io.onefold.tiering.internal.read.TierCheck;
import io.onefold.tiering.internal.read.TierReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class DamageTest extends TierTestBase {
    private static final byte[] FIRST = random(1, 2 * MIB);
    private static final Map<String, byte[]> FILES =
            Map.of("first", FIRST, "edit", touched(FIRST, 1), "other", random(2, MIB));

    enum Harm {
        FLIPPED_FRAME,
        FLIPPED_TABLE,
        CUT_SHORT,
        EMPTIED,
        SWAPPED,
        MISSING
    }

    private Store paris;
    private String victim;

    @BeforeEach
    void pushThreeContainers() throws IOException {
        paris = store("paris");
        for (String key : List.of("first", "edit", "other")) {
            paris.put(key, FILES.get(key)).push(key);
        }
        victim = cloud.names(Ids.DATA).getFirst();
    }

    private void inflict(Harm harm) throws IOException {
        byte[] bytes = cloud.get(victim).content().toArray();
        switch (harm) {
            case FLIPPED_FRAME -> bytes[MIB] ^= 1;
            case FLIPPED_TABLE -> bytes[bytes.length - 100] ^= 1;
            case CUT_SHORT -> bytes = Arrays.copyOf(bytes, MIB);
            case EMPTIED, MISSING -> bytes = new byte[0];
            case SWAPPED ->
                bytes = cloud.get(cloud.names(Ids.DATA).getLast()).content().toArray();
        }
        cloud.overwrite(victim, Bytes.of(bytes));
        cloud.delete(harm == Harm.MISSING ? List.of(victim) : List.of());
    }

    @ParameterizedTest
    @EnumSource
    void aDamagedContainerGivesNoWrongByteAndNamesItsFilesAndAPushHealsThem(Harm harm) throws IOException {
        inflict(harm);
        OpenTier tier = tier();
        TierReader reader = new TierReader(tier, null);
        for (String key : List.of("first", "edit")) {
            ByteArrayOutputStream got = new ByteArrayOutputStream();
            assertThatThrownBy(() -> reader.readPlain(
                                    Selection.of("paris", BUCKET, key).require(tier, ""))
                            .transferTo(got))
                    .isInstanceOf(CorruptDataException.class)
                    .hasMessageContainingAll("backups/" + key, victim);
            assertSame(got.toByteArray(), Arrays.copyOf(FILES.get(key), got.size()));
        }
        assertSame(restore("paris", "other"), FILES.get("other"));
        assertThat(new TierCheck(tier).name(reader.damage()).affected())
                .extracting(TierCheck.Affected::key)
                .containsExactly("edit", "first");

        TierCheck.Report report = new TierCheck(tier).verify();
        assertThat(report.problems()).singleElement().asString().contains(victim);
        assertThat(report.affectedCount()).isEqualTo(2);

        // Another site's push of one file heals the other too, once a collection has pointed that to the sound copies.
        store("lyon").put("first", FIRST).push("");
        assertSame(restore("lyon", "first"), FIRST);
        gc(cloud).run();
        assertThat(assertReadyFilesRestore(FILES)).hasSize(4);
        assertThat(new TierCheck(tier).verify().isWhole()).isTrue();
    }

    @Test
    void aCollectionLeavesADamagedContainerAsItIsAndGoesOn() throws IOException {
        Store lyon = store("lyon").put("a", random(3, 2 * MIB)).put("b", random(4, 2 * MIB));
        lyon.push("");
        victim = cloud.names(Ids.DATA).getLast();
        inflict(Harm.FLIPPED_FRAME);
        remove("lyon", "a");
        remove("paris", "other");
        BatchGc.Report report = gc(cloud).run();
        assertThat(report.damagedContainers()).singleElement().asString().endsWith(victim);
        assertThat(report.deletedContainers()).isEqualTo(1);
        assertSame(restore("lyon", "b"), random(4, 2 * MIB));
    }

    @Test
    void aBlockThatASiteUploadedUnderAnothersAddressIsCaught() throws IOException {
        OpenTier tier = tier();
        long id = Ids.containerNamed(victim).orElseThrow();
        WholeContainer real = WholeContainer.fetch(tier.vault(), id);
        ContainerWriter forged = new ContainerWriter(tier.vault(), id);
        for (int ordinal = 0; ordinal < real.table().blocks().size(); ordinal++) {
            StoredBlock block = real.block(ordinal);
            forged.add(
                    ordinal == 3
                            ? new StoredBlock(
                                    block.info(),
                                    Bytes.of(new byte[block.bytes().length()]))
                            : block);
        }
        cloud.classes.remove(victim);
        forged.upload(Prices.load("aws"), Throttle.NONE);
        assertThatThrownBy(() -> restore("paris", "first")).hasMessageContaining("does not match its fingerprint");
        assertThat(new TierCheck(tier).verify().affectedCount()).isEqualTo(2);
    }
}
