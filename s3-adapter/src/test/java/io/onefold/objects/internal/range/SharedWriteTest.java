package io.onefold.objects.internal.range;

import static io.onefold.objects.Fixtures.assertRefused;
import static io.onefold.objects.Fixtures.body;
import static io.onefold.objects.Fixtures.randomBytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.onefold.core.StoreUnavailableException;
import io.onefold.objects.Deletion;
import io.onefold.objects.Fixtures;
import io.onefold.objects.ListQuery;
import io.onefold.objects.ObjectInfo;
import io.onefold.objects.ObjectStore;
import io.onefold.objects.ObjectStoreException;
import io.onefold.objects.Precondition;
import io.onefold.objects.UploadInfo;
import io.onefold.objects.Versioning;
import io.onefold.objects.WriteOptions;
import io.onefold.objects.internal.TableObjectStore;
import io.onefold.objects.internal.entry.Names;
import io.onefold.objects.internal.entry.ObjectEntry;
import io.onefold.objects.internal.table.Table;
import java.io.IOException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** One write at a time meets one fault. The key "key" is the second node's, and the first node writes it. */
class SharedWriteTest extends FleetTestBase {
    private static final WriteOptions IF_ABSENT = PLAIN.withPrecondition(Precondition.ifAbsent());

    private ObjectStore objects;

    @BeforeEach
    void start() throws IOException {
        startDivided(Fleet.ROOMY, Versioning.ENABLED);
        objects = fleet.via(0);
    }

    @ParameterizedTest
    @EnumSource(Fleet.Fault.class)
    void aProposalTakesEffectOnce(Fleet.Fault fault) throws IOException {
        fleet.beforeCall = (from, to, message) -> message instanceof Proposal ? fault : Fleet.Fault.NONE;
        ObjectInfo written = objects.put(BUCKET, "key", body("text"), IF_ABSENT);
        fleet.deliverLate();
        assertThat(versionIds()).containsExactly(written.versionId());
    }

    @Test
    void aLateProposalThatReadNothingOfItsSuccessorIsRefusedToo() throws IOException {
        fleet.beforeCall = (from, to, message) -> message instanceof Proposal ? Fleet.Fault.LATE : Fleet.Fault.NONE;
        String id = objects.createUpload(BUCKET, "key", PLAIN).uploadId();
        fleet.deliverLate();
        assertThat(objects.listUploads(BUCKET, ListQuery.all(), "").entries())
                .map(UploadInfo::uploadId)
                .containsExactly(id);
    }

    @Test
    void aRefusedWriteNeverTakesEffectLater() throws IOException {
        AtomicInteger runs = new AtomicInteger();
        objects.put(BUCKET, "key", body("text"));
        fleet.beforeCall = (from, to, message) -> message instanceof Proposal ? Fleet.Fault.LATE : Fleet.Fault.NONE;
        assertThatThrownBy(() -> objects.configure(BUCKET, "key", "", version -> {
                    if (runs.incrementAndGet() > 1) {
                        throw new IllegalStateException("too late");
                    }
                    return version.settings().withTags(Map.of("a", "b"));
                }))
                .hasMessage("too late");
        fleet.deliverLate();
        assertThat(objects.head(BUCKET, "key").settings().tags()).isEmpty();
    }

    @ParameterizedTest
    @EnumSource(names = {"REQUEST_LOST", "ANSWER_LOST"})
    void aWriteFindsOutWhetherItsOwnerCommittedBeforeItDied(Fleet.Fault fault) throws IOException {
        fleet.beforeCommit = (node, changes) -> node.equals(fleet.all.get(1)) ? fault : Fleet.Fault.NONE;
        fleet.beforeCall = (from, to, message) -> {
            if (message instanceof Message.Hold) {
                to.kill();
            }
            return Fleet.Fault.NONE;
        };
        ObjectInfo written = objects.put(BUCKET, "key", body("text"), IF_ABSENT);
        assertThat(versionIds()).containsExactly(written.versionId());
    }

    @ParameterizedTest
    @EnumSource(names = {"LATE", "ANSWER_LOST"})
    void aWriteFindsOutAfterItsLogHasBeenMerged(Fleet.Fault fault) throws IOException {
        AtomicInteger calls = new AtomicInteger();
        fleet.beforeCall = (from, to, message) -> {
            if (message instanceof Proposal && calls.incrementAndGet() == 2) {
                for (int i = 0; i < 2; i++) {
                    fleet.via(2).put(BUCKET, "z", body(""));
                    fleet.via(2).merge();
                }
            }
            return message instanceof Proposal ? fault : Fleet.Fault.NONE;
        };
        ObjectInfo written = objects.put(BUCKET, "key", body("text"), IF_ABSENT);
        fleet.deliverLate();
        assertThat(versionIds()).containsExactly(written.versionId());
    }

    @Test
    void aTicketThatACollectionMadeStaleIsTakenAgain() throws IOException {
        byte[] data = randomBytes(1, 100_000);
        fleet.beforeNextCommit(() -> fleet.collect());
        objects.put(BUCKET, "key", body(data));
        assertThat(fleet.all.getFirst().tickets).hasValue(2);
        assertSound();
        assertThat(Fixtures.read(fleet.via(2), BUCKET, "key")).isEqualTo(data);
    }

    @Test
    void aWriteIsCheckedAgainstASettingThatChangedOnTheWay() throws IOException {
        fleet.beforeNextCommit(() -> fleet.via(2).configure(BUCKET, settings -> settings.withQuota(1)));
        assertRefused(ObjectStoreException.Reason.QUOTA_EXCEEDED, () -> objects.put(BUCKET, "key", body("text")));
    }

    @Test
    void versionsKeepTheirOrderAndNoIdComesBackWhenClocksDiffer() throws IOException {
        ObjectStore ahead = fleet.join(InstantSource.offset(InstantSource.system(), Duration.ofDays(1))).objects;
        List<String> ids =
                new ArrayList<>(List.of(ahead.put(BUCKET, "key", body("")).versionId()));
        for (int i = 0; i < 6; i++) {
            ids.add(objects.put(BUCKET, "key", body("")).versionId());
            objects.delete(BUCKET, Deletion.of("key", ids.getLast()));
            if (i % 2 == 1) {
                objects.merge();
            }
        }
        assertThat(ids).isSorted().doesNotHaveDuplicates();
    }

    @Test
    void aNodeThatHasNotHeardRefusesNothingForThat() throws IOException {
        fleet.lags = true;
        ObjectStore stale = fleet.via(2).withSame(objects.headBucket(BUCKET));
        objects.put(BUCKET, "key", body("text"));
        stale.put(
                BUCKET,
                "key",
                body("next"),
                PLAIN.withPrecondition(
                        Precondition.ifMatch(objects.head(BUCKET, "key").etag())));
        String keyId = objects.users().add("someone").id();
        assertThat(fleet.via(1).users().signer(keyId)).isPresent();
        objects.users().revokeKey("someone", keyId);
        assertThat(fleet.via(1).users().signer(keyId)).isEmpty();
    }

    @Test
    void aCheckedPutCostsOneCatchUpAndOneCommitAndNeedsNoOtherRange() throws IOException {
        fleet.leaders = 0;
        fleet.via(2).put(BUCKET, "z", body(""));
        List<Message> sent = new CopyOnWriteArrayList<>();
        fleet.beforeCall = (from, to, message) -> {
            sent.add(message);
            return Fleet.Fault.NONE;
        };
        fleet.all.getFirst().catchUps.set(0);
        long commits = fleet.roots.index();
        objects.withSame(objects.setup(BUCKET).bucket()).put(BUCKET, "key", body("text"));
        assertThat(fleet.all.getFirst().catchUps).hasValue(1);
        assertThat(fleet.roots.index()).isEqualTo(commits + 1);
        assertThat(sent).singleElement().isInstanceOf(Proposal.class);
    }

    @Test
    void withoutAMajorityNothingIsServedButATableOpens() throws IOException {
        objects.put(BUCKET, "key", body("text"));
        fleet.hasMajority = false;
        ObjectStore joined = fleet.join(InstantSource.system()).objects;
        for (ObjectStore node : List.of(objects, fleet.via(1), joined)) {
            assertThatThrownBy(() -> node.head(BUCKET, "key")).isInstanceOf(StoreUnavailableException.class);
            assertThatThrownBy(() -> node.delete(BUCKET, "key")).hasMessageContaining("reaches no majority");
        }
        fleet.hasMajority = true;
        assertThat(keys(joined)).containsExactly("key");
    }

    @Test
    void aSlowReaderKeepsItsSnapshotWhileTheLogGrows() throws IOException {
        objects.put(BUCKET, "key", body("first"));
        byte[] key = Names.objects(1).key("key");
        Table table = ((TableObjectStore) objects).table();
        long sizeBytes = table.read(view -> {
            for (int i = 0; i < 200; i++) {
                objects.put(BUCKET, "key", body(""));
            }
            return ObjectEntry.decodeInfo(view.get(key)).sizeBytes();
        });
        assertThat(sizeBytes).isEqualTo(5);
    }

    @Test
    void aBatchThatAMergeOvertakesGoesIntoTheNextLog() throws IOException {
        objects.put(BUCKET, "z", body(""));
        fleet.beforeNextCommit(() -> fleet.via(2).merge());
        ObjectInfo written = objects.put(BUCKET, "key", body("text"));
        assertThat(versionIds()).containsExactly(written.versionId());
    }

    @Test
    void aVersionIsNewerThanAMarkerThatOvertookIt() throws IOException {
        ObjectStore ahead = fleet.join(InstantSource.offset(InstantSource.system(), Duration.ofDays(1))).objects;
        fleet.beforeNextProposal(() -> ahead.delete(BUCKET, "key"));
        objects.put(BUCKET, "key", body("text"));
        assertThat(versionIds()).hasSize(2).isSortedAccordingTo(Comparator.reverseOrder());
    }

    @Test
    void anAbortCountsAPartThatOvertookIt() throws IOException {
        String id = objects.createUpload(BUCKET, "key", PLAIN).uploadId();
        fleet.beforeNextProposal(() -> fleet.via(2).putPart(BUCKET, "key", id, 1, body("part"), PLAIN));
        objects.abortUpload(BUCKET, "key", id);
        assertThat(objects.headBucket(BUCKET).uploadBytes()).isZero();
    }

    @Test
    void aBucketIsNotDeletedFromUnderAWriteThatItsHoldDidNotStop() throws IOException {
        fleet.beforeCall =
                (from, to, message) -> message instanceof Message.Hold ? Fleet.Fault.REQUEST_LOST : Fleet.Fault.NONE;
        fleet.beforeNextCommit(() -> fleet.via(2).put(BUCKET, "z", body("")));
        assertRefused(ObjectStoreException.Reason.BUCKET_NOT_EMPTY, () -> objects.deleteBucket(BUCKET));
    }

    @Test
    void aWriterThatDiesWhileItHoldsAnOwnerStopsNobodyForLong() throws IOException {
        fleet.beforeNextCommit(() -> fleet.all.getFirst().kill());
        assertThatThrownBy(() -> objects.deleteAll(BUCKET, List.of("key", "z")))
                .isInstanceOf(StoreUnavailableException.class);
        ObjectInfo written = fleet.via(2).put(BUCKET, "key", body("text"));
        assertThat(versionIds()).containsExactly(written.versionId());
    }

    private List<String> versionIds() throws IOException {
        return fleet.via(2).listVersions(BUCKET, ListQuery.all().withPrefix("key"), "").entries().stream()
                .map(version -> version.info().versionId())
                .toList();
    }
}
