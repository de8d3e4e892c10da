package io.onefold.objects;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.onefold.core.Onefold;
import io.onefold.objects.internal.range.Fleet;
import io.onefold.objects.internal.table.TableSettings;
import java.io.IOException;
import java.time.InstantSource;
import org.junit.jupiter.api.Nested;

/** The object store's tests again, with each call going to another of three nodes, and the bucket cut into ranges. */
class OnClusterTest {
    private static ObjectStore cluster(Onefold store, TableSettings settings, InstantSource clock) throws IOException {
        TableSettings ofAllLogs = new TableSettings(
                settings.nodeEntries(),
                8 * settings.logBytes(),
                settings.cacheBytes(),
                settings.maxRuns(),
                settings.mergeInterval());
        Fleet fleet = new Fleet(store, ofAllLogs, 3, clock);
        // Without a leader the ranges stay where they are put, and no merge disturbs a count of reads or writes.
        fleet.leaders = 0;
        fleet.divideAt("b", "dir1/5", "key", "key5", "lock5");
        return fleet.viaEachInTurn();
    }

    @Nested
    class BucketOnCluster extends BucketTest {
        @Override
        void assertSecondOpenIsRefused() {
            assertThatThrownBy(() -> ObjectStore.open(spy.store())).hasMessageContaining("belong to a cluster");
        }

        @Override
        ObjectStore openObjects() throws IOException {
            return cluster(spy.store(), TableSettings.DEFAULTS, InstantSource.system());
        }
    }

    @Nested
    class CheckOnCluster extends CheckTest {
        @Override
        ObjectStore openObjects() throws IOException {
            return cluster(spy.store(), TableSettings.DEFAULTS, InstantSource.system());
        }
    }

    @Nested
    class CopyOnCluster extends CopyTest {
        @Override
        ObjectStore openObjects() throws IOException {
            return cluster(spy.store(), TableSettings.DEFAULTS, InstantSource.system());
        }
    }

    @Nested
    class ListingOnCluster extends ListingTest {
        @Override
        ObjectStore openObjects() throws IOException {
            return cluster(spy.store(), TableSettings.DEFAULTS, InstantSource.system());
        }
    }

    @Nested
    class MultipartOnCluster extends MultipartTest {
        @Override
        ObjectStore openObjects() throws IOException {
            return cluster(spy.store(), TableSettings.DEFAULTS, InstantSource.system());
        }
    }

    @Nested
    class PutOnCluster extends PutTest {
        @Override
        ObjectStore openObjects() throws IOException {
            return cluster(spy.store(), TableSettings.DEFAULTS, InstantSource.system());
        }
    }

    @Nested
    class RaceOnCluster extends RaceTest {
        @Override
        ObjectStore openObjects() throws IOException {
            return cluster(spy.store(), TableSettings.DEFAULTS, InstantSource.system());
        }
    }

    @Nested
    class LifecycleOnCluster extends LifecycleTest {
        @Override
        ObjectStore openObjects(TableSettings settings, InstantSource clock) throws IOException {
            return cluster(store, settings, clock);
        }
    }

    @Nested
    class LockOnCluster extends LockTest {
        @Override
        ObjectStore openObjects(TableSettings settings, InstantSource clock) throws IOException {
            return cluster(store, settings, clock);
        }
    }

    @Nested
    class QuotaOnCluster extends QuotaTest {
        @Override
        ObjectStore openObjects(TableSettings settings, InstantSource clock) throws IOException {
            return cluster(store, settings, clock);
        }
    }

    @Nested
    class UsersOnCluster extends UsersTest {
        @Override
        ObjectStore openObjects(TableSettings settings, InstantSource clock) throws IOException {
            return cluster(store, settings, clock);
        }
    }

    @Nested
    class VersioningOnCluster extends VersioningTest {
        @Override
        ObjectStore openObjects(TableSettings settings, InstantSource clock) throws IOException {
            return cluster(store, settings, clock);
        }
    }
}
