package io.onefold.tiering;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.onefold.core.Chunking;
import io.onefold.core.Secret;
import io.onefold.core.WrongKeyException;
import io.onefold.core.internal.format.Bytes;
import io.onefold.tiering.internal.cloud.Throttle;
import io.onefold.tiering.internal.cost.Prices;
import io.onefold.tiering.internal.cost.RewritePolicy;
import io.onefold.tiering.internal.format.ContainerWriter;
import io.onefold.tiering.internal.format.Ids;
import io.onefold.tiering.internal.format.TierFile;
import io.onefold.tiering.internal.format.WholeContainer;
import io.onefold.tiering.internal.gc.BatchGc;
import io.onefold.tiering.internal.job.OpenTier;
import io.onefold.tiering.internal.job.Selection;
import io.onefold.tiering.internal.read.TierReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.HexFormat;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class EncryptionTest extends TierTestBase {
    private static final byte[] CONTENT = join("the merger is on Friday".getBytes(UTF_8), random(1, MIB));

    private Secret key(int seed) throws IOException {
        return Secret.keyFile(
                Files.writeString(temp.resolve("key" + seed), HexFormat.of().formatHex(random(seed, 32))));
    }

    private Store encrypted(String name, int seed) throws IOException {
        Secret secret = key(seed);
        return store(name, builder -> builder.encryption(secret)).put("payroll", CONTENT);
    }

    @Test
    void aContainerThatALateTaskWritesAgainUnderAnotherSaltIsNotTakenForDamaged() throws IOException {
        Secret secret = Secret.keyFile(Files.write(temp.resolve("late.key"), random(9, 32)));
        byte[] content = random(8, 2 * MIB);
        store("paris", builder -> builder.encryption(secret))
                .put("file", content)
                .push("");
        OpenTier tier = opening(cloud).unlock(secret);
        TierReader reader = new TierReader(tier, null);
        TierFile file = Selection.of("paris", BUCKET, "file").require(tier, "");
        assertThat(reader.read(file, file.version().data(), 0, 1).readAllBytes())
                .hasSize(1);

        String name = cloud.names(Ids.DATA).getFirst();
        WholeContainer first =
                WholeContainer.fetch(tier.vault(), Ids.containerNamed(name).orElseThrow());
        ContainerWriter again = new ContainerWriter(tier.vault(), first.table().id());
        for (int ordinal = 0; ordinal < first.table().blocks().size(); ordinal++) {
            again.add(first.block(ordinal));
        }
        cloud.classes.remove(name);
        again.upload(Prices.load("aws"), Throttle.NONE);

        assertSame(reader.readPlain(file).readAllBytes(), content);
        assertThat(tier.manifest().read().damaged()).isEmpty();
    }

    @Test
    void nothingThatIsEverInTheBucketShowsANameOrContent() throws IOException {
        SpyCloud onlooker = cloud.another();
        AtomicInteger seen = new AtomicInteger();
        cloud.after = (verb, name) -> {
            if (verb.equals("put") || verb.equals("replace")) {
                seen.incrementAndGet();
                assertThat(name + new String(onlooker.get(name).content().toArray(), StandardCharsets.ISO_8859_1))
                        .doesNotContain(
                                "paris",
                                "payroll",
                                BUCKET,
                                "merger",
                                new String(CONTENT, 5000, 16, StandardCharsets.ISO_8859_1));
            }
        };
        encrypted("paris", 1).push("");
        assertThat(seen).hasValueGreaterThan(10);
        assertThatThrownBy(this::tier).isInstanceOf(WrongKeyException.class).hasMessageContaining("give its key file");
        assertThatThrownBy(() -> opening(cloud).unlock(key(2)))
                .isInstanceOf(WrongKeyException.class)
                .hasMessageContaining("wrong key file");
    }

    @Test
    void aStoreMadeFromTheTierDeduplicatesAndEachSitesSecretOpensIt() throws IOException {
        encrypted("paris", 1).push("");
        OpenTier tier = opening(cloud).unlock(key(1));
        Secret first = key(1);
        Store lyon = store("lyon", builder -> tier.likeThis(builder, first)).put("payroll", CONTENT);
        lyon.engine.maintenance().changeSecret(key(2));
        assertThat(lyon.push("").uploadedBytes()).isZero();
        lyon.engine.maintenance().changeSecret(key(3));
        lyon.push("");

        assertThatThrownBy(() -> opening(cloud).unlock(key(2))).isInstanceOf(WrongKeyException.class);
        for (int seed : new int[] {1, 3}) {
            OpenTier opened = opening(cloud).unlock(key(seed));
            new BatchGc(opened, RewritePolicy.Strategy.EXPIRY, 0, false).run();
            assertSame(
                    new TierReader(opened, null)
                            .readPlain(Selection.of("lyon", BUCKET, "payroll").require(opened, ""))
                            .readAllBytes(),
                    CONTENT);
        }
    }

    @Test
    void aSiteWhoseKeyOrChunkingDiffersIsToldSoAndChangesNothing() throws IOException {
        encrypted("paris", 1).push("");
        Bytes manifest = cloud.get(Ids.MANIFEST).content();
        assertThatThrownBy(() -> encrypted("lyon", 1).push("")).hasMessageContainingAll("different keys", "tier init");
        assertThatThrownBy(() -> store("lyon").push("")).hasMessageContaining("is encrypted and this store is not");
        assertThat(cloud.get(Ids.MANIFEST).content().toArray()).isEqualTo(manifest.toArray());

        cloud = Buckets.fresh();
        store("paris").push("");
        assertThatThrownBy(() -> encrypted("lyon", 1).push("")).hasMessageContaining("this store is encrypted and");
        assertThatThrownBy(() -> store("lyon", builder -> builder.chunking(Chunking.fixed(8 * KIB)))
                        .push(""))
                .hasMessageContainingAll("fixed blocks of 8192 bytes", "content-defined blocks");
    }
}
