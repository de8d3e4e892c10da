package io.onefold.server.internal.cluster.origin;

import io.onefold.core.StoreUnavailableException;
import io.onefold.server.internal.cluster.control.Control;
import io.onefold.server.internal.cluster.control.Layout;
import io.onefold.server.internal.cluster.control.MapCommand;
import io.onefold.server.internal.cluster.control.RootSet;
import io.onefold.server.internal.cluster.lead.Terrain;
import io.onefold.server.internal.cluster.store.MemberEngine;
import java.io.IOException;
import java.util.TreeMap;

/** Starts a cluster that holds nothing. */
public final class Founding {
    private Founding() {}

    public static void run(MemberEngine engine) throws IOException {
        giveGroups(engine.parts().control());
        engine.open(new RootSet(0, new TreeMap<>()));
    }

    static void giveGroups(Control control) throws IOException {
        Layout layout = control.latest().layout();
        if (layout.groups().isEmpty()) {
            found(control, new Terrain(layout).firstMap(control.erasure(), 0));
        }
    }

    static void found(Control control, MapCommand.Found map) throws IOException {
        if (!control.submit(map) && control.layout().groups().isEmpty()) {
            throw new StoreUnavailableException("a founder is down");
        }
    }
}
