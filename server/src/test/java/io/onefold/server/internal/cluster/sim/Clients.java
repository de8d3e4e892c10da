package io.onefold.server.internal.cluster.sim;

import io.onefold.core.SessionExpiredException;
import io.onefold.core.StoreUnavailableException;
import io.onefold.core.sim.Contents;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Users, who go to any node, and dawdle wherever a collection could take something from under them. */
final class Clients {
    private final Fleet fleet;
    private final World world;
    private final List<Names> spaces;
    private final Contents contents;
    private final List<CompletableFuture<Boolean>> maintenance = new ArrayList<>();

    Clients(Fleet fleet, List<Names> spaces) {
        this.fleet = fleet;
        this.world = fleet.world;
        this.spaces = spaces;
        contents = new Contents(world.random, fleet.blueprint.chunking());
    }

    void run(int clients, int steps) throws IOException {
        List<CompletableFuture<Boolean>> running = new ArrayList<>();
        while (running.size() < clients) {
            running.add(world.time.outside.spawn("client " + running.size(), () -> {
                for (int step = 0; step < steps; step++) {
                    step(world.among(spaces), world.among(Names.ALL));
                    world.sleep(world.upTo(2));
                }
            }));
        }
        running.forEach(CompletableFuture::join);
        maintenance.forEach(CompletableFuture::join);
        // What is sealed last is what the audit sees, so the mishaps go on until then.
        world.sleep(Duration.ofSeconds(6));
    }

    private void step(Names names, String name) throws IOException {
        switch (world.random.nextInt(20)) {
            case 0, 1, 2, 3 -> put(names, name, world.oneIn(100) ? contents.nextLong() : contents.next());
            case 4, 5 -> putSlowly(names, name, contents.next());
            case 6, 7 -> attempt("delete", name, server -> names.delete(server, name));
            case 8, 9 -> attempt("get", name, server -> names.get(server, name, () -> {}));
            case 10 -> attempt("slow get", name, server -> names.get(server, name, this::raceACollection));
            case 11 -> attempt("list", "", names::list);
            case 12, 13 -> copy(names, name, world.among(Names.ALL));
            case 14, 15, 16, 17 -> revive(names, name);
            case 18 -> {
                if (world.oneIn(3)) {
                    inBackground("scrub", server -> server.store().maintenance().scrub());
                }
            }
            default -> {
                if (names instanceof BucketObjects objects) {
                    inBackground("merge", world.oneIn(6) ? objects::flood : objects::letGo);
                }
            }
        }
    }

    private void put(Names names, String name, byte[] bytes) throws IOException {
        if (attempt("put", name + " " + Names.digest(bytes), server -> names.put(server, name, bytes)) == null
                && world.oneIn(2)) {
            // Its commit may still be on the way, with no session left to pin its data.
            attempt("collection", "", server -> server.store().maintenance().collect(Duration.ZERO));
            world.sleep(Duration.ofSeconds(world.random.nextInt(8)));
            attempt("get", name, server -> names.get(server, name, () -> {}));
        }
    }

    private void putSlowly(Names names, String name, byte[] bytes) throws IOException {
        String detail = name + " " + Names.digest(bytes);
        switch (names) {
            case Blobs blobs ->
                attempt("slow put", detail, server -> blobs.putSlowly(server, name, bytes, this::raceACollection));
            case BucketObjects objects ->
                attempt(
                        "conditional put",
                        detail,
                        server -> objects.putIfUnchanged(server, name, bytes, world::dawdle));
        }
    }

    private void copy(Names names, String from, String to) throws IOException {
        attempt(
                "copy",
                from + " to " + to,
                server -> names.copy(server, from, to, () -> {
                    names.delete(server, from);
                    names.letGo(server);
                    raceACollection();
                }));
    }

    /** Comes to need garbage just as a collection goes for it. */
    private void revive(Names names, String name) throws IOException {
        byte[] found = attempt("get", name, server -> names.get(server, name, () -> {}));
        byte[] old = found != null ? found : contents.next();
        if (found == null) {
            put(names, name, old);
        }
        attempt("delete", name, server -> names.delete(server, name) && names.letGo(server));
        raceACollection();
        byte[] again = world.oneIn(2) ? old : contents.like(old);
        if (world.oneIn(4)) {
            putSlowly(names, name, again);
        } else {
            put(names, name, again);
        }
    }

    private void raceACollection() {
        if (maintenance.stream().allMatch(CompletableFuture::isDone)) {
            Duration patience = world.oneIn(2) ? Duration.ZERO : world.upTo(3);
            inBackground("collection", server -> server.store().maintenance().collect(patience));
        }
        world.dawdle();
    }

    private void inBackground(String kind, Node.Request<?> request) {
        maintenance.add(world.time.outside.spawn(kind, () -> attempt(kind, "", request)));
    }

    /** Null if it failed in a way that tells a client to try again. Any other failure ends the run. */
    private <T> T attempt(String kind, String detail, Node.Request<T> request) throws IOException {
        List<Node> on = fleet.nodes.stream().filter(Node::isOn).toList();
        Node node = world.among(on.isEmpty() ? fleet.nodes : on);
        String what = detail + " through " + node;
        world.note(kind + " begins " + what);
        try {
            T result = node.ask(kind, request);
            world.event(kind, what);
            return result;
        } catch (StoreUnavailableException | SessionExpiredException e) {
            world.event(kind + " failed", what + ": " + e.getMessage());
            return null;
        }
    }
}
