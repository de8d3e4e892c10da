package io.onefold.objects.internal.range;

import static io.onefold.objects.Fixtures.body;
import static io.onefold.objects.Fixtures.inParallel;
import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.core.StoreUnavailableException;
import io.onefold.objects.BucketInfo;
import io.onefold.objects.Fixtures;
import io.onefold.objects.ListQuery;
import io.onefold.objects.ObjectInfo;
import io.onefold.objects.ObjectStore;
import io.onefold.objects.ObjectStoreException;
import io.onefold.objects.Precondition;
import io.onefold.objects.Versioning;
import io.onefold.s3.history.Linearizer;
import io.onefold.s3.history.Linearizer.Event;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Clients race through all nodes. */
class SharedHistoryTest extends FleetTestBase {
    private static final int CLIENTS = 6;

    @ParameterizedTest
    @EnumSource(Versioning.class)
    void historiesOfOneKeyAreLinearizableBesideFaultsMergesAndCollections(Versioning versioning) throws Exception {
        startDivided(Fleet.TINY, versioning);
        Random faults = new Random(versioning.name().hashCode());
        fleet.lags = true;
        fleet.leaders = 2;
        fleet.beforeCall = (from, to, message) -> message instanceof Message.Release || faults.nextInt(60) > 0
                ? Fleet.Fault.NONE
                : Fleet.Fault.any(faults);
        List<Event> history =
                inParallel(CLIENTS, this::act).stream().flatMap(List::stream).toList();
        assertThat(history)
                .map(Event::description)
                .contains("head", "list", "put true", "create true", "create false", "swap true", "swap false");
        assertThat(Linearizer.accepts(history)).isTrue();
        assertSound();
    }

    @Test
    void aListingNeverShowsAWriteWithoutAnEarlierOneInAnotherRange() throws Exception {
        startDivided(Fleet.TINY, Versioning.OFF);
        fleet.lags = true;
        AtomicBoolean isDone = new AtomicBoolean();
        inParallel(3, node -> {
            for (int i = 0; node == 0 && i < 150; i++) {
                fleet.via(i % 3).put(BUCKET, "a" + i, body(""));
                fleet.via((i + 1) % 3).put(BUCKET, "z" + i, body(""));
            }
            isDone.compareAndSet(false, node == 0);
            for (int i = 0; i < 300 && !isDone.get(); i++) {
                List<String> keys = keys(fleet.via(node));
                long first = keys.stream().filter(key -> key.startsWith("a")).count();
                assertThat(first - (keys.size() - first)).isBetween(0L, 1L);
            }
            return node;
        });
    }

    @Test
    void noRequestFailsWhileNodesJoinLeaveAndClose() throws Exception {
        startDivided(Fleet.TINY, Versioning.ENABLED);
        inParallel(CLIENTS, client -> {
            for (int i = 0; i < 120; i++) {
                fleet.via(0).put(BUCKET, (char) ('a' + i % 26) + "/" + client + "/" + i, body("x".repeat(300)));
                if (client == 0 && i % 20 == 10) {
                    FakeNode leaving = fleet.members().get(1);
                    fleet.join(InstantSource.system());
                    if (i % 40 == 10) {
                        leaving.objects.close();
                    }
                    fleet.via(0).deleteAll(BUCKET, List.of("a", "z"));
                    leaving.isMember = false;
                }
            }
            return client;
        });
        assertSound();
        assertThat(keys(fleet.via(0))).hasSize(CLIENTS * 120);
        assertThat(fleet.via(0).headBucket(BUCKET).versionCount())
                .as("the markers alone")
                .isEqualTo(12);
    }

    @ParameterizedTest(name = "seed {0}")
    @ValueSource(ints = {1, 2})
    void nodesThatDieUnderLoadLoseNoAcknowledgedWriteAndRepeatNone(int seed) throws Exception {
        startDivided(Fleet.TINY, Versioning.ENABLED);
        fleet.lags = true;
        Set<String> acknowledged = ConcurrentHashMap.newKeySet();
        inParallel(CLIENTS, client -> {
            Random random = new Random(seed * 100 + client);
            for (int i = 0; i < 120; i++) {
                String key = (char) ('a' + random.nextInt(26)) + "/" + client + "/" + i;
                FakeNode node = fleet.members().get(random.nextInt(3));
                try {
                    acknowledged.add(
                            node.objects.put(BUCKET, key, body(key.repeat(60))).key());
                } catch (StoreUnavailableException unknown) {
                    assertThat(node.isMember)
                            .as("only a dead node's own requests fail: %s", unknown)
                            .isFalse();
                }
                if (client == 0 && i % 15 == 7) {
                    fleet.join(InstantSource.system());
                    fleet.members().get(random.nextInt(3)).kill();
                    fleet.collect();
                }
            }
            return client;
        });
        assertSound();
        ObjectStore objects = fleet.members().getFirst().objects;
        BucketInfo bucket = objects.headBucket(BUCKET);
        assertThat(keys(objects)).containsAll(acknowledged).hasSize((int) bucket.objectCount());
        assertThat(bucket.versionCount()).isZero();
    }

    private List<Event> act(int client) throws IOException {
        Random random = new Random(client);
        List<Event> events = new ArrayList<>();
        for (int i = 0; i < 80; i++) {
            ObjectStore objects = fleet.via(random.nextInt(3));
            String known = read(objects, random.nextBoolean(), events);
            events.add(write(fleet.via(random.nextInt(3)), random.nextInt(4), known, (client + "/" + i).repeat(80)));
            if (client == 0 && i % 20 == 10) {
                fleet.deliverLate();
                objects.merge();
                fleet.collect();
            }
        }
        return events;
    }

    private static String read(ObjectStore objects, boolean byListing, List<Event> events) throws IOException {
        long started = System.nanoTime();
        String etag = byListing
                ? objects.list(BUCKET, ListQuery.all()).entries().stream()
                        .map(ObjectInfo::etag)
                        .findFirst()
                        .orElse("")
                : head(objects);
        events.add(new Event(
                started, System.nanoTime(), byListing ? "list" : "head", state -> state.equals(etag) ? state : null));
        return etag;
    }

    private static String head(ObjectStore objects) throws IOException {
        try {
            return objects.head(BUCKET, "key").etag();
        } catch (ObjectStoreException missing) {
            return "";
        }
    }

    private static Event write(ObjectStore objects, int kind, String known, String text) throws IOException {
        String name = List.of("put", "delete", "create", "swap").get(kind);
        String needed = name.equals("create") ? "" : known;
        Predicate<String> holds = state -> kind < 2 || state.equals(needed);
        Precondition precondition = needed.isEmpty() ? Precondition.ifAbsent() : Precondition.ifMatch(needed);
        String written = name.equals("delete") ? "" : Fixtures.etag(text.getBytes(StandardCharsets.UTF_8));
        long started = System.nanoTime();
        try {
            if (name.equals("delete")) {
                objects.delete(BUCKET, "key");
            } else {
                objects.put(BUCKET, "key", body(text), kind < 2 ? PLAIN : PLAIN.withPrecondition(precondition));
            }
            return new Event(started, System.nanoTime(), name + " true", state -> holds.test(state) ? written : null);
        } catch (ObjectStoreException refused) {
            return new Event(started, System.nanoTime(), name + " false", state -> holds.test(state) ? null : state);
        }
    }
}
