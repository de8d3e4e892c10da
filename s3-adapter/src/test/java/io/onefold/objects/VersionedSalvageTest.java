package io.onefold.objects;

import static io.onefold.objects.Fixtures.assertRefused;
import static io.onefold.objects.Fixtures.body;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.core.Address;
import io.onefold.core.RootChange;
import io.onefold.core.Session;
import io.onefold.objects.ObjectStoreException.Reason;
import io.onefold.objects.internal.TableObjectStore;
import io.onefold.objects.internal.TierMoves;
import io.onefold.objects.internal.entry.Errand;
import io.onefold.objects.internal.entry.ObjectEntry;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.LocalDate;
import java.time.Period;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Loses, in turn, each leaf and each log block of a store with versions, locks, settings and users. */
class VersionedSalvageTest extends MachineTestBase {
    private static final String LOCKED = "locked";
    private static final List<String> KEYS = List.of("a", "b", "c");

    private final List<Address> logBlocks = new CopyOnWriteArrayList<>();
    private final List<Users.Signer> signers = new ArrayList<>();

    private interface Check {
        void run(List<String> report) throws IOException;
    }

    @BeforeEach
    void fill() throws IOException {
        logBytes = 32 << 20;
        close();
        open();
        for (String user : List.of("u1", "u2", "u3", "u4", "u5")) {
            signers.add(new Users.Signer(user, objects.users().add(user, new AccessKey("of-" + user, "a secret"))));
        }
        objects.createBucket(
                LOCKED,
                "u1",
                BucketSettings.defaults()
                        .withVersioning(Versioning.ENABLED)
                        .withObjectLock()
                        .withDefaultRetention(new DefaultRetention(RetentionMode.COMPLIANCE, Period.ofYears(1)))
                        .withDocument("policy", "p".repeat(200_000)));
        for (Versioning mode : List.of(Versioning.OFF, Versioning.ENABLED, Versioning.SUSPENDED, Versioning.ENABLED)) {
            writeAll(mode);
        }
        objects.delete(BUCKET, "b");
        objects.configure(
                BUCKET,
                settings -> settings.withLifecycle(
                        List.of(LifecycleRule.named("all").withExpiryDate(LocalDate.of(2020, 1, 1)))));
        objects.merge();
    }

    @Test
    void aLostLeafIsFoundAndCostsOnlyItsEntries() throws IOException {
        List<ObjectInfo> before = allVersions();
        List<Address> leaves = List.copyOf(spy.leavesWritten);
        List<Damage> found = new ArrayList<>();
        for (Address leaf : leaves) {
            spy.unreadable.add(leaf);
            assertThat(verify()).isNotEmpty();
            found.addAll(verify());
            spy.unreadable.clear();
        }
        assertThat(found).map(damage -> ((Damage.OfNames) damage).kind()).contains(Damage.Kind.values());

        afterLosingEach(leaves, report -> {
            assertThat(allVersions()).isSubsetOf(before).hasSizeGreaterThanOrEqualTo(before.size() - 4);
            assertConsistent();
        });
    }

    @Test
    void lostChangesLeaveHistoriesWhole() throws IOException {
        recordLogBlocks();
        objects.delete(BUCKET, Deletion.of("a", objects.head(BUCKET, "a").versionId()));
        objects.delete(BUCKET, Deletion.of("c", "null"));
        writeAll(Versioning.SUSPENDED);
        writeAll(Versioning.ENABLED);
        objects.delete(BUCKET, "a");
        objects.delete(BUCKET, Deletion.of("c", objects.head(BUCKET, "c").versionId()));
        objects.delete(LOCKED, "c");

        afterLosingEach(logBlocks, report -> assertConsistent());
    }

    @Test
    void aWithdrawnRuleThatComesBackDeletesNothing() throws IOException {
        recordLogBlocks();
        objects.configure(BUCKET, settings -> settings.withLifecycle(List.of()));

        afterLosingEach(logBlocks, report -> {
            assertThat(objects.expire()).isZero();
            assertThat(objects.settings(BUCKET).lifecycle())
                    .map(LifecycleRule::id)
                    .containsExactly("all");
            assertThat(objects.settings(LOCKED).documents()).containsKey("policy");
            assertThat(report)
                    .anyMatch(line -> line.startsWith("disabled: the lifecycle rules of bucket"))
                    .anyMatch(line -> line.contains("revoked"));
        });
    }

    @Test
    void eachRestoreThatIsLeftHasItsReminderAndALostLeafCostsNoOtherTombstone() throws IOException {
        TierMoves moves = ((TableObjectStore) objects).moves();
        for (String key : List.of("wanted", "wanted too", "deleted")) {
            put(key, new byte[1]);
            ObjectEntry.Summary claimed = moves.claim(
                            BUCKET, (ObjectEntry.Summary) objects.head(BUCKET, key), "of " + key)
                    .orElseThrow();
            moves.letGo(Errand.of(BUCKET, claimed), "GLACIER");
            objects.restore(BUCKET, key, "", 1);
        }
        objects.delete(
                BUCKET, Deletion.of("deleted", objects.head(BUCKET, "deleted").versionId()));
        objects.merge();

        List<Integer> tombstones = new ArrayList<>();
        afterLosingEach(leavesOfTheTree(), report -> {
            TierMoves after = ((TableObjectStore) objects).moves();
            tombstones.add(after.tombstones().size());
            for (TierMoves.Pending reminder : after.dueReminders()) {
                after.settle(reminder, () -> new ByteArrayInputStream(new byte[1]));
            }
            assertThat(allVersions())
                    .filteredOn(info -> info.key().startsWith("wanted"))
                    .allMatch(ObjectInfo::isLocal);
        });
        assertThat(tombstones).containsOnly(0, 1).containsOnlyOnce(0);
    }

    /** Those that merges have written, and not replaced since. */
    private List<Address> leavesOfTheTree() throws IOException {
        List<Address> leaves = new ArrayList<>();
        for (Address leaf : new LinkedHashSet<>(spy.leavesWritten)) {
            spy.unreadable.add(leaf);
            if (!verify().isEmpty()) {
                leaves.add(leaf);
            }
            spy.unreadable.clear();
        }
        return leaves;
    }

    private void writeAll(Versioning mode) throws IOException {
        objects.configure(BUCKET, settings -> settings.withVersioning(mode));
        for (String key : KEYS) {
            objects.put(BUCKET, key, body(key + mode));
            objects.put(LOCKED, key, body(key + mode));
        }
    }

    private void recordLogBlocks() {
        spy.beforeBlockWrite = block -> {
            if (block.bytes().get(0) == 'L') {
                spy.beforeBlockWrite = ignored -> {};
                try (Session session = spy.store().session()) {
                    logBlocks.add(session.write(block));
                    session.commit(List.of());
                }
                recordLogBlocks();
            }
        };
    }

    /** Nothing is collected, so putting the root back undoes each salvage. */
    private void afterLosingEach(List<Address> blocks, Check check) throws IOException {
        objects.close();
        spy.beforeBlockWrite = block -> {};
        assertThat(blocks).isNotEmpty();
        try (Session session = spy.store().session()) {
            Address whole = session.root("objects").orElseThrow();
            for (Address block : blocks) {
                spy.unreadable.add(block);
                List<String> report = new ArrayList<>();
                assertThat(ObjectStore.forgetLost(spy.store(), report::add)).isTrue();
                spy.unreadable.clear();
                objects = objectsIn(spy.store());
                check.run(report);
                objects.close();
                session.commit(List.of(
                        new RootChange("objects", session.root("objects").orElseThrow(), whole)));
            }
        }
    }

    private void assertConsistent() throws IOException {
        assertThat(verify()).isEmpty();
        for (BucketInfo bucket : objects.listBuckets(ListQuery.all()).entries()) {
            objects.settings(bucket.name());
            List<ObjectInfo> versions = versions(bucket.name());
            List<ObjectInfo> current = new ArrayList<>();
            Map<String, List<ObjectInfo>> byKey = versions.stream().collect(groupingBy(ObjectInfo::key));
            for (List<ObjectInfo> history : byKey.values()) {
                assertThat(history).map(ObjectInfo::versionId).doesNotHaveDuplicates();
                assertThat(history.reversed()).map(ObjectInfo::lastModified).isSorted();
                history.stream().limit(1).filter(info -> !info.isDeleteMarker()).forEach(current::add);
            }
            assertThat(objects.list(bucket.name(), ListQuery.all()).entries())
                    .containsExactlyInAnyOrderElementsOf(current);
            assertThat(bucket.objectCount()).isEqualTo(current.size());
            assertThat(bucket.versionCount()).isEqualTo(versions.size() - current.size());
            assertThat(bucket.sizeBytes())
                    .isEqualTo(
                            versions.stream().mapToLong(ObjectInfo::sizeBytes).sum());
            assertOnlyLocksKeep(bucket.name(), versions);
        }
        for (Users.Signer signer : signers) {
            assertWorksOrCanBeGivenAgain(signer);
        }
    }

    private void assertOnlyLocksKeep(String bucket, List<ObjectInfo> versions) throws IOException {
        List<Deleted> results = objects.deleteEach(
                bucket,
                versions.stream()
                        .map(info -> Deletion.of(info.key(), info.versionId()).bypassingGovernance())
                        .toList());
        for (int i = 0; i < versions.size(); i++) {
            if (versions.get(i).settings().retention().isEmpty()) {
                assertThat(results.get(i).found()).contains(versions.get(i));
            }
        }
        List<ObjectInfo> locked = versions.stream()
                .filter(info -> info.settings().retention().isPresent())
                .toList();
        assertThat(versions(bucket)).isEqualTo(locked);
        if (!locked.isEmpty()) {
            assertRefused(
                    Reason.INVALID_BUCKET_STATE,
                    () -> objects.configure(bucket, settings -> settings.withVersioning(Versioning.SUSPENDED)));
        }
    }

    private void assertWorksOrCanBeGivenAgain(Users.Signer signer) throws IOException {
        Users users = objects.users();
        if (users.find(signer.user()).isEmpty()) {
            users.add(signer.user(), signer.key());
        } else if (users.signer(signer.key().id()).isEmpty()) {
            users.addKey(signer.user(), signer.key());
        }
        assertThat(users.signer(signer.key().id())).contains(signer);
        assertThat(users.find(signer.user()).orElseThrow().keyIds())
                .containsExactly(signer.key().id());
    }

    private List<ObjectInfo> allVersions() throws IOException {
        List<ObjectInfo> all = new ArrayList<>();
        for (BucketInfo bucket : objects.listBuckets(ListQuery.all()).entries()) {
            all.addAll(versions(bucket.name()));
        }
        return all;
    }

    private List<ObjectInfo> versions(String bucket) throws IOException {
        return objects.listVersions(bucket, ListQuery.all(), "").entries().stream()
                .map(Version::info)
                .toList();
    }
}
