package io.onefold.server.internal.cluster.heal;

import io.onefold.server.internal.cluster.control.Component;
import io.onefold.server.internal.cluster.control.Control;
import io.onefold.server.internal.cluster.control.Layout;
import io.onefold.server.internal.cluster.control.Site;
import io.onefold.server.internal.cluster.shelf.Fragment;
import io.onefold.server.internal.cluster.shelf.NodeDisk;
import io.onefold.server.internal.cluster.work.Clockwork;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

/** Deletes the fragments of components that have left this node's disks, once they are whole elsewhere. */
public final class Tidier {
    private static final Duration PAUSE = Duration.ofSeconds(2);

    private final Control control;
    private final List<NodeDisk> disks;
    private final Clockwork clock;
    private long tidyAt = -1;
    private long nextNanos;

    public Tidier(Control control, List<NodeDisk> disks, Clockwork clock) {
        this.control = control;
        this.disks = disks;
        this.clock = clock;
        nextNanos = clock.nanos();
    }

    /** It must not run beside a fill, which skips the fragments that it finds. */
    public void tidy() throws IOException {
        Layout layout = control.layout();
        if (layout.version() == tidyAt || !control.state().open() || !clock.isPast(nextNanos)) {
            return;
        }
        // A node that has just started may be replaying a map that is long out of date.
        layout = control.latest().layout();
        for (NodeDisk disk : disks) {
            Site site = new Site(control.self(), disk.id());
            for (int firstByte = 0; firstByte < 256 && !disk.hasFailed(); firstByte++) {
                for (Fragment fragment : disk.list(firstByte)) {
                    if (isSpare(fragment, site)) {
                        disk.delete(fragment.pack(), fragment.index(), () -> isSpare(fragment, site));
                    }
                }
            }
        }
        tidyAt = layout.version();
        nextNanos = clock.after(PAUSE);
    }

    private boolean isSpare(Fragment fragment, Site site) {
        List<Component> components = control.layout().groupOf(fragment.pack()).components();
        return fragment.index() < components.size()
                && components.get(fragment.index()).whole()
                && !components.get(fragment.index()).involves(site);
    }
}
