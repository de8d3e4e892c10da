package io.onefold.server.internal.cluster.survey;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.onefold.core.StoreUnavailableException;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.format.Id;
import io.onefold.server.internal.cluster.control.ClusterState;
import io.onefold.server.internal.cluster.control.Component;
import io.onefold.server.internal.cluster.control.Control;
import io.onefold.server.internal.cluster.control.Layout;
import io.onefold.server.internal.cluster.control.Site;
import io.onefold.server.internal.cluster.rpc.Op;
import io.onefold.server.internal.cluster.rpc.Rpc;
import io.onefold.server.internal.cluster.rpc.Wire;
import io.onefold.server.internal.cluster.shelf.Described;
import io.onefold.server.internal.cluster.shelf.Form;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Asks where packs are, and remembers the answers for as long as neither the map nor a collection can have changed them. */
public final class Surveyor {
    private static final int MAX_REMEMBERED = 8192;

    /** A pack that is not confirmed may be so at any moment. */
    private static final Duration DOUBT = Duration.ofMillis(200);

    private record Stamp(long groupChangedAt, long sweeps, long seals) {
        static Stamp of(ClusterState state, Id pack) {
            return new Stamp(
                    state.layout().groupOf(pack).changedAt(),
                    state.sweep().changes(),
                    state.sweep().seals());
        }
    }

    private record Memory(Survey survey, Stamp stamp, long doubtedAt) {}

    private record Asked(Site site, int index, boolean settled, Rpc.Call call) {}

    private final Rpc rpc;
    private final Control control;
    private final Cache<Id, Memory> memories = Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumSize(MAX_REMEMBERED)
            .build();

    private volatile boolean hasCaughtUp;

    public Surveyor(Rpc rpc) {
        this.rpc = rpc;
        control = rpc.control();
    }

    /** Whether a write may rely on a pack. */
    public boolean protects(Id pack) throws IOException {
        if (!hasCaughtUp) {
            // A node that has just started may be replaying a state from before a doom that it has answered already.
            control.latest();
            hasCaughtUp = true;
        }
        while (true) {
            ClusterState state = control.state();
            if (state.sweep().condemns(pack)) {
                return false;
            }
            Survey survey = full(pack);
            if (state.sweep().changes() == control.state().sweep().changes()) {
                return survey.isConfirmedByAWhole(state.layout().groupOf(pack))
                        && survey.margin() >= control.erasure().leastMargin();
            }
        }
    }

    /** What all the sites that are up say, now or lately. */
    public Survey full(Id pack) throws IOException {
        Survey known = remembered(pack);
        return known != null ? known : rpc.retrying(layout -> ask(pack, false));
    }

    /** What enough of them say to read it, without waiting for a slow one. */
    public Survey quick(Id pack) throws IOException {
        Survey known = remembered(pack);
        return known != null && known.isReadable() ? known : ask(pack, true);
    }

    /** What they say now, under a map that was still the latest afterwards. */
    public Survey certain(Id pack) throws IOException {
        return rpc.retrying(layout -> {
            Survey survey = ask(pack, false);
            if (control.latest().layout().groupOf(pack).changedAt() > layout.version()) {
                throw new StoreUnavailableException("the pack's group keeps changing");
            }
            return survey;
        });
    }

    private @Nullable Survey remembered(Id pack) throws IOException {
        control.founded();
        Memory memory = memories.getIfPresent(pack);
        Stamp now = Stamp.of(control.state(), pack);
        boolean holds = memory != null
                && memory.stamp.groupChangedAt == now.groupChangedAt
                && memory.stamp.sweeps == now.sweeps
                && (memory.stamp.seals == now.seals || !memory.survey.has(Form.SMALL))
                && (memory.survey.isConfirmed() || !rpc.clock().isPast(memory.doubtedAt));
        return holds && memory != null ? memory.survey : null;
    }

    /** {@code before} was read before any site was asked or written to. */
    public void remember(Id pack, Survey survey, ClusterState before) {
        // A dead pack may be half deleted, and stays so without any further change of the state that a stamp would
        // show.
        if (!before.sweep().dead().contains(pack)) {
            memories.put(
                    pack, new Memory(survey, Stamp.of(before, pack), rpc.clock().after(DOUBT)));
        }
    }

    public void forget(Id pack) {
        memories.invalidate(pack);
    }

    private Survey ask(Id pack, boolean inHaste) throws IOException {
        ClusterState state = control.state();
        Layout layout = state.layout();
        List<Asked> asked = new ArrayList<>();
        List<Component> components = layout.groupOf(pack).components();
        for (int index = 0; index < components.size(); index++) {
            for (Site site : components.get(index).sites()) {
                if (layout.isUp(site)) {
                    ByteSink body = new ByteSink().id(site.disk()).id(pack).u8(index);
                    asked.add(new Asked(
                            site,
                            index,
                            site.equals(components.get(index).site()),
                            rpc.send(layout, site.node(), Op.DESCRIBE_FRAGMENT, body)));
                }
            }
        }
        List<Rpc.Call> calls = asked.stream().map(Asked::call).toList();
        if (inHaste) {
            rpc.awaitBriefly(
                    calls.stream().filter(call -> !rpc.isSlow(call.node())).toList());
            rpc.awaitEnough(calls, () -> tally(asked).isReadable());
        } else {
            rpc.awaitAll(calls);
        }
        boolean heardAll = calls.stream().allMatch(call -> call.answer().isPresent());
        Survey survey = tally(asked);
        if (heardAll) {
            remember(pack, survey, state);
        }
        return survey;
    }

    private Survey tally(List<Asked> asked) throws IOException {
        List<Survey.Held> held = new ArrayList<>();
        int heard = 0;
        for (Asked each : asked) {
            Optional<Bytes> answer = each.call.answer();
            if (answer.isPresent()) {
                heard += each.settled ? 1 : 0;
                for (Described described : Wire.list(new ByteSource(answer.get()), Described::readFrom)) {
                    held.add(new Survey.Held(each.site, each.settled, described));
                }
            }
        }
        return new Survey(control.erasure(), held, control.erasure().fragments() - heard);
    }
}
