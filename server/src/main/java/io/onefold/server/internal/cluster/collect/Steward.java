package io.onefold.server.internal.cluster.collect;

import io.onefold.core.StoreUnavailableException;
import io.onefold.core.internal.block.BlockStore;
import io.onefold.core.internal.format.Id;
import io.onefold.core.internal.model.BlockInfo;
import io.onefold.core.internal.pack.PackContents;
import io.onefold.server.internal.cluster.control.Sweep;
import io.onefold.server.internal.cluster.index.ShardHome;
import io.onefold.server.internal.cluster.pack.PackParts;
import io.onefold.server.internal.cluster.pack.Sealer;
import io.onefold.server.internal.cluster.rpc.Dispatcher;
import io.onefold.server.internal.cluster.rpc.Hopeless;
import io.onefold.server.internal.cluster.rpc.Jobs;
import io.onefold.server.internal.cluster.rpc.Op;
import io.onefold.server.internal.cluster.rpc.Wire;
import io.onefold.server.internal.cluster.survey.Survey;
import io.onefold.server.internal.cluster.work.Clockwork;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Does this node's part of each collection, as its coordinator asks. */
public final class Steward {
    record Epoch(long epoch) {}

    record Waiting(long epoch, long patienceMillis) {}

    record Marking(long epoch, Marker.Mode mode) {}

    record Preparing(long epoch, boolean exposed) {}

    record Packs(long epoch, List<Id> packs) {}

    record Erased(long bytes, long blocks) {}

    static final Jobs.Kind<Epoch, Epoch> SEAL = new Jobs.Kind<>("seal", Epoch.class, Epoch.class);
    static final Jobs.Kind<Epoch, Epoch> LIST = new Jobs.Kind<>("list", Epoch.class, Epoch.class);
    static final Jobs.Kind<Waiting, Epoch> END_EPOCH = new Jobs.Kind<>("end epoch", Waiting.class, Epoch.class);
    static final Jobs.Kind<Marking, Marker.Progress> MARK =
            new Jobs.Kind<>("mark", Marking.class, Marker.Progress.class);

    /** Its result is the packs that the node is writing. */
    static final Jobs.Kind<Epoch, Packs> HAND_IN_PINS = new Jobs.Kind<>("hand in pins", Epoch.class, Packs.class);

    static final Jobs.Kind<Preparing, PackSweeper.Round> PREPARE =
            new Jobs.Kind<>("prepare", Preparing.class, PackSweeper.Round.class);
    static final Jobs.Kind<Packs, Packs> CONFIRM = new Jobs.Kind<>("confirm", Packs.class, Packs.class);
    static final Jobs.Kind<Packs, Erased> ERASE = new Jobs.Kind<>("erase", Packs.class, Erased.class);
    static final Jobs.Kind<Epoch, Epoch> COMPACT_INDEX = new Jobs.Kind<>("compact index", Epoch.class, Epoch.class);

    private static final Duration POLL = Duration.ofMillis(10);

    private final PackParts parts;
    private final BlockStore blocks;
    private final Witness witness;

    public Steward(PackParts parts, Id run, BlockStore blocks, Scratch.Place spill) {
        this.parts = parts;
        this.blocks = blocks;
        witness = new Witness(parts.control(), run, blocks, epoch -> {
            Scratch scratch = new Scratch(spill);
            Marks marks = new Marks(parts.rpc(), epoch);
            return new Stewardship(
                    scratch,
                    new PinLog(scratch),
                    new Marker(marks, scratch, parts, blocks.reader()),
                    new PackSweeper(parts, blocks, marks, scratch));
        });
    }

    public Witness witness() {
        return witness;
    }

    static StoreUnavailableException ended() {
        return Hopeless.because(
                "the collection has ended early, since a node started, stopped or failed meanwhile; nothing is lost");
    }

    public void serve(Dispatcher dispatcher, Jobs jobs, Sealer sealer, ShardHome index) {
        dispatcher.serve(
                Op.OFFER,
                (request, reply) -> witness.in(request.body().varint()).marker().take(Wire.rest(request.body())));
        dispatcher.serve(
                Op.ASK_MARKS,
                (request, reply) -> witness.in(request.body().varint()).marker().answer(request.body(), reply));
        jobs.serve(SEAL, (job, pause) -> {
            witness.in(job.epoch);
            sealer.sealAll();
            return job;
        });
        jobs.serve(LIST, (job, pause) -> {
            witness.in(job.epoch).sweeper().list(pause);
            return job;
        });
        jobs.serve(END_EPOCH, this::endEpoch);
        jobs.serve(MARK, (job, pause) -> witness.in(job.epoch).marker().work(job.mode, pause));
        jobs.serve(HAND_IN_PINS, (job, pause) -> {
            Stewardship mine = witness.in(job.epoch);
            List<Id> underWay = parts.publisher().underWay();
            mine.marker().handIn(mine.pins());
            return new Packs(job.epoch, underWay);
        });
        jobs.serve(PREPARE, (job, pause) -> witness.in(job.epoch).sweeper().prepare(job.exposed, pause));
        jobs.serve(CONFIRM, this::confirm);
        jobs.serve(ERASE, this::erase);
        jobs.serve(COMPACT_INDEX, (job, pause) -> {
            index.compact();
            return job;
        });
    }

    private Epoch endEpoch(Waiting job, Jobs.Pause pause) throws IOException {
        Clockwork clock = parts.rpc().clock();
        long deadline = clock.after(Duration.ofMillis(job.patienceMillis));
        for (witness.in(job.epoch);
                blocks.epochs().hasOlderSessions() && !clock.isPast(deadline);
                witness.in(job.epoch)) {
            parts.rpc().chores().requireRunning();
            clock.sleep(POLL);
        }
        blocks.epochs().expireOlderSessions();
        return new Epoch(job.epoch);
    }

    private List<Id> mine(Packs job) throws IOException {
        Sweep.Run run = new Marks(parts.rpc(), job.epoch).run();
        return job.packs.stream()
                .filter(pack ->
                        run.stewardOf(pack.high()).equals(parts.control().self()))
                .toList();
    }

    private Packs confirm(Packs job, Jobs.Pause pause) throws IOException {
        List<Id> confirmed = new ArrayList<>();
        for (Id pack : mine(job)) {
            if (witness.in(job.epoch).sweeper().mayGo(pack)) {
                confirmed.add(pack);
            }
            pause.rest();
        }
        return new Packs(job.epoch, confirmed);
    }

    private Erased erase(Packs job, Jobs.Pause pause) throws IOException {
        List<Id> packs = mine(job);
        long bytes = 0;
        long gone = 0;
        for (Id pack : packs) {
            Survey survey = parts.surveyor().full(pack);
            bytes += survey.diskBytes();
            PackContents contents = parts.reader().tableIfReadable(pack, survey);
            // The entries of a pack whose table is lost stay until a scrub finds them.
            List<BlockInfo> held = contents == null ? List.of() : contents.blocks();
            parts.index().remove(Map.of(pack, held));
            gone += parts.index().forgetGone(held);
            pause.rest();
        }
        parts.courier().delete(packs);
        return new Erased(bytes, gone);
    }
}
