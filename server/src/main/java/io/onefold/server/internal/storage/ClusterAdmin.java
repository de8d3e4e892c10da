package io.onefold.server.internal.storage;

import java.io.IOException;

/** What an operator does with a cluster. A node is named by its address or its id. Changes go on by themselves once begun. */
public interface ClusterAdmin {
    /** Without a majority, this is what the node last heard. */
    ClusterStatus status() throws IOException;

    /** Like the status, it needs no majority. */
    GroupMap groups() throws IOException;

    /** Begins to move a node's data to the others, after which it leaves. */
    ClusterStatus.Node remove(String node) throws IOException;

    /** Calls a removal off. */
    ClusterStatus.Node keep(String node) throws IOException;

    /** Gives up a node that is down, so that its data is rebuilt. Without {@code force}, only if all of that can be. */
    ClusterStatus.Node replace(String node, boolean force) throws IOException;
}
