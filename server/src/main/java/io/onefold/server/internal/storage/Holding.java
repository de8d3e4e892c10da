package io.onefold.server.internal.storage;

import io.onefold.core.Onefold;
import io.onefold.objects.ObjectStore;
import io.onefold.server.internal.node.DataFolders;
import io.onefold.server.internal.node.Logbook;
import java.io.Closeable;
import java.io.IOException;

/** What this process holds: a whole store, or a node's part of a cluster's. */
public interface Holding extends Closeable {
    Onefold engine();

    ObjectStore objects() throws IOException;

    /** Where the node's own files are. */
    DataFolders folders();

    Logbook logbook();

    Condition condition();

    /** Throws if clients should go to another node, even though this one may still answer them. */
    default void requireInService() throws IOException {}

    boolean isNearlyFull() throws IOException;

    /** Whether background collections and scrubs are this process's to start. */
    boolean leadsUpkeep();

    /** Throws unless this is a cluster's node. */
    ClusterAdmin cluster() throws IOException;
}
