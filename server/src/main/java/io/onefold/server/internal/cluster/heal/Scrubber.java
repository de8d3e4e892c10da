package io.onefold.server.internal.cluster.heal;

import static java.util.Objects.requireNonNull;

import io.onefold.core.Maintenance;
import io.onefold.core.internal.format.Id;
import io.onefold.server.internal.cluster.collect.Report;
import io.onefold.server.internal.cluster.control.Layout;
import io.onefold.server.internal.cluster.control.Span;
import io.onefold.server.internal.cluster.pack.PackParts;
import io.onefold.server.internal.cluster.rpc.Jobs;
import io.onefold.server.internal.cluster.survey.Census;
import io.onefold.server.internal.cluster.survey.Survey;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;

/** Checks all packs, each group's on one of the nodes that hold it. */
public final class Scrubber {
    private record Order(List<Id> stewards, boolean mend) {}

    private static final Jobs.Kind<Order, Report> SCRUB = new Jobs.Kind<>("scrub", Order.class, Report.class);

    private final Mender mender;
    private final PackParts parts;
    private final Jobs jobs;

    /** Those who wait here for a scrub. The nodes work side by side on equal shares, so this node's stands for all. */
    private final List<Consumer<Maintenance.Progress>> watchers = new CopyOnWriteArrayList<>();

    public Scrubber(Mender mender, Jobs jobs) {
        this.mender = mender;
        this.parts = mender.parts();
        this.jobs = jobs;
        jobs.serve(SCRUB, this::scrubMine);
    }

    public Report scrub(boolean mend, double share, Consumer<Maintenance.Progress> watcher) throws IOException {
        parts.control().latest();
        Layout layout = parts.control().founded();
        List<Id> stewards = layout.groups().stream()
                .map(group -> group.components().stream()
                        .map(component -> component.site().node())
                        .filter(layout::isUp)
                        .findFirst()
                        .orElse(parts.control().self()))
                .toList();
        watchers.add(watcher);
        try {
            return jobs.run(layout.upNodes(), SCRUB, new Order(stewards, mend), share).stream()
                    .reduce(Report.NONE, Report::plus);
        } finally {
            watchers.remove(watcher);
        }
    }

    private Report scrubMine(Order order, Jobs.Pause pause) throws IOException {
        AtomicReference<Report> report = new AtomicReference<>(Report.NONE);
        for (int group = 0; group < order.stewards.size(); group++) {
            Maintenance.Progress progress =
                    new Maintenance.Progress("checking packs", group, order.stewards.size(), "groups");
            watchers.forEach(watcher -> watcher.accept(progress));
            if (order.stewards.get(group).equals(parts.control().self())) {
                Span span = new Span(group, order.stewards.size());
                Census.forEachPack(parts.rpc(), span, false, pack -> {
                    report.accumulateAndGet(mender.check(pack, order.mend), Report::plus);
                    pause.rest();
                });
            }
        }
        if (order.mend) {
            dropDanglingEntries(pause);
        }
        return requireNonNull(report.get());
    }

    private void dropDanglingEntries(Jobs.Pause pause) throws IOException {
        Layout layout = parts.control().layout();
        for (int group = 0; group < layout.groups().size(); group++) {
            if (layout.currentIn(layout.groups().get(group))
                    .contains(parts.control().self())) {
                mender.index().dropDangling(layout.span(group), this::isGone, pause);
            }
        }
    }

    private boolean isGone(Id pack) throws IOException {
        if (!parts.surveyor().full(pack).held().isEmpty()) {
            return false;
        }
        Survey survey = parts.surveyor().certain(pack);
        return survey.held().isEmpty()
                && survey.unheard() == 0
                && Layout.wholeIn(parts.control().layout().groupOf(pack))
                        == survey.code().fragments();
    }
}
