package io.onefold.server.internal.admin;

import io.onefold.server.internal.storage.ClusterAdmin;
import io.onefold.server.internal.storage.ClusterStatus;
import io.onefold.server.internal.storage.GroupMap;
import io.onefold.server.internal.text.Json;
import java.io.IOException;
import java.net.http.HttpRequest.BodyPublishers;
import java.util.Map;

/** A cluster, through the admin API of one of its nodes. */
record RemoteCluster(AdminClient client) implements ClusterAdmin {
    @Override
    public ClusterStatus status() throws IOException {
        return Json.read(client.call(Route.CLUSTER, Map.of(), BodyPublishers.noBody()), ClusterStatus.class);
    }

    @Override
    public GroupMap groups() throws IOException {
        return Json.read(client.call(Route.GROUPS, Map.of(), BodyPublishers.noBody()), GroupMap.class);
    }

    @Override
    public ClusterStatus.Node remove(String node) throws IOException {
        return change(Route.REMOVE_NODE, Map.of("node", node));
    }

    @Override
    public ClusterStatus.Node keep(String node) throws IOException {
        return change(Route.KEEP_NODE, Map.of("node", node));
    }

    @Override
    public ClusterStatus.Node replace(String node, boolean force) throws IOException {
        return change(Route.REPLACE_NODE, Map.of("node", node, "force", String.valueOf(force)));
    }

    private ClusterStatus.Node change(Route route, Map<String, String> query) throws IOException {
        return Json.read(client.call(route, query, BodyPublishers.noBody()), ClusterStatus.Node.class);
    }
}
