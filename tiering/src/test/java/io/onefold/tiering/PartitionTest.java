package io.onefold.tiering;

import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.core.internal.format.Bytes;
import io.onefold.tiering.internal.cloud.Sink;
import io.onefold.tiering.internal.flow.Channel;
import io.onefold.tiering.internal.flow.Flow;
import io.onefold.tiering.internal.flow.LocalEngine;
import io.onefold.tiering.internal.format.Vault;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.IntConsumer;
import org.junit.jupiter.api.Test;

class PartitionTest extends TierTestBase {
    private static final int PARTITION_BLOCKS = 64;

    @Test
    void aCollectionSpreadsManyFilesOverPartitionsThoughTheyShareFewBlocks() throws IOException {
        cloud = Buckets.forManyRequests();
        byte[] content = random(1, 20 * KIB);
        Store paris = store("paris");
        for (int push = 0; push < 30; push++) {
            for (int file = 0; file < 10; file++) {
                paris.put(push + "/" + file, content);
            }
            paris.push(push + "/");
        }
        assertThat(index(tier())).hasSize(1);

        // The steps that read and write a recipe hold their partition's records.
        Map<Thread, Integer> held = new ConcurrentHashMap<>();
        List<Integer> heldWithARecipe = new CopyOnWriteArrayList<>();
        cloud.before = (verb, name) -> {
            if (name.contains("/recipe-") && !verb.equals("delete")) {
                heldWithARecipe.add(held.get(Thread.currentThread()));
            }
        };
        engine = counting(records -> held.put(Thread.currentThread(), records));
        gc(cloud).run();
        cloud.before = (verb, name) -> {};

        assertThat(heldWithARecipe).as("two reads and a write of each page").hasSize(90);
        assertThat(Collections.max(heldWithARecipe)).isLessThan(2 * PARTITION_BLOCKS);
        assertSame(restore("paris", "29/9"), content);
    }

    /** Tells each partition's thread how many records its step is given. */
    private static Flow.Engine counting(IntConsumer listener) {
        return new Flow.Engine() {
            @Override
            public Flow start(Vault vault) {
                Flow flow = new LocalEngine(2, PARTITION_BLOCKS, MIB).start(vault);
                return new Flow() {
                    @Override
                    public void run(int partitions, List<Channel<?>> reads, Flow.Step step) throws IOException {
                        flow.run(partitions, reads, part -> {
                            int records = 0;
                            for (Channel<?> channel : reads) {
                                records += part.readAll(channel).size();
                            }
                            listener.accept(records);
                            step.run(part);
                        });
                    }

                    @Override
                    public void fetch(int channel, Sink<Bytes> chunks) throws IOException {
                        flow.fetch(channel, chunks);
                    }

                    @Override
                    public void drop(Channel<?> channel) throws IOException {
                        flow.drop(channel);
                    }

                    @Override
                    public void close() throws IOException {
                        flow.close();
                    }
                };
            }

            @Override
            public int partitionBlocks() {
                return PARTITION_BLOCKS;
            }
        };
    }
}
