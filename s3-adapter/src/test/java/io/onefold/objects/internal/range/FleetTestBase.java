package io.onefold.objects.internal.range;

import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.core.sim.Machine;
import io.onefold.objects.BucketSettings;
import io.onefold.objects.Damage;
import io.onefold.objects.ListQuery;
import io.onefold.objects.ObjectInfo;
import io.onefold.objects.ObjectStore;
import io.onefold.objects.Page;
import io.onefold.objects.SpyStore;
import io.onefold.objects.Users;
import io.onefold.objects.Versioning;
import io.onefold.objects.WriteOptions;
import io.onefold.objects.internal.table.Table;
import io.onefold.objects.internal.table.TableSettings;
import io.onefold.objects.internal.tree.TreeShape;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** Gives each test a store in memory, on which it starts three nodes with one bucket. */
abstract class FleetTestBase {
    static final String BUCKET = "bucket";
    static final WriteOptions PLAIN = WriteOptions.defaults();

    SpyStore spy;
    Fleet fleet;

    @BeforeEach
    void openStore() throws IOException {
        spy = new SpyStore(new Machine(1).open());
    }

    @AfterEach
    void closeStore() throws IOException {
        if (fleet != null) {
            fleet.close();
        }
        assertThat(spy.openSessions).as("open sessions").hasValue(0);
        spy.close();
    }

    void start(TableSettings settings) throws IOException {
        fleet = new Fleet(spy.store(), settings, 3, InstantSource.system());
    }

    /** The first node owns the catalog and the keys before "h", the second those before "p", and the third the rest. */
    void startDivided(TableSettings settings, Versioning versioning) throws IOException {
        start(settings);
        fleet.via(0).createBucket(BUCKET, Users.FIRST, BucketSettings.defaults().withVersioning(versioning));
        fleet.divideAt("h", "p");
    }

    List<String> keys(ObjectStore objects) throws IOException {
        List<String> keys = new ArrayList<>();
        Page<ObjectInfo> page = null;
        do {
            page = objects.list(BUCKET, ListQuery.all().withStartAfter(page == null ? "" : page.last()));
            page.entries().forEach(object -> keys.add(object.key()));
        } while (page.truncated());
        return keys;
    }

    List<String> owners() {
        try {
            return fleet.look(RangeInfo::of).stream().map(RangeInfo::owner).toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Merges and collects, and then checks the tree's shape, every object's data, and that no root has stayed behind. */
    void assertSound() throws IOException {
        ObjectStore objects = fleet.members().getFirst().objects;
        objects.merge();
        fleet.collect();
        List<Damage> found = new ArrayList<>();
        objects.verify("", "", found::add);
        assertThat(found).isEmpty();
        assertThat(fleet.roots.named()).containsOnlyKeys(Table.ROOT);
        fleet.look(
                snapshot -> TreeShape.check(snapshot.session(), snapshot.base().tree(), 4));
    }
}
