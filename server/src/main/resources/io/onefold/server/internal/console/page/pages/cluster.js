import { get } from "../app/api.js";
import { h } from "../app/dom.js";
import { count, number, size, visible } from "../app/format.js";
import { fingerprinters, withRates } from "../parts/fingerprinters.js";
import { groupMap, moves } from "../parts/group-map.js";
import { racks } from "../parts/racks.js";
import { safetyOfCluster, safetyOfStore } from "../parts/safety.js";
import { answer, badge, card, fillMeter, heading, name, notice } from "../parts/widgets.js";

function summary(cluster) {
  const { tone, headline, text } = safetyOfCluster(cluster);
  const up = cluster.nodes.filter((node) => node.up).length;
  const voters =
    cluster.spareVoters < 0
      ? "Too few voters answer."
      : cluster.spareVoters === 0
        ? "It stops serving if one more voter fails."
        : `It serves with ${count(cluster.spareVoters, "more voter")} down.`;
  return h(
    "div.answers",
    {},
    answer("Is my data safe?", tone, headline, h("p", {}, text)),
    answer("Nodes", null, [`${up} of ${cluster.nodes.length}`, h("small", {}, "up")], h("p", {}, voters)),
    placement(cluster),
  );
}

function placement({ toMove, toRebuild }) {
  if (toRebuild > 0) {
    const moving = toMove > 0 ? ` ${count(toMove, "part")} must move.` : "";
    return answer(
      "Placement",
      null,
      [number(toRebuild), h("small", {}, "to rebuild")],
      h("p", {}, `These parts lack data, or their disks are down.${moving}`),
    );
  }
  return toMove > 0
    ? answer(
        "Placement",
        null,
        [number(toMove), h("small", {}, "to move")],
        h("p", {}, "These parts move in the background, to even out the nodes."),
      )
    : answer("Placement", null, "Settled", h("p", {}, "Nothing needs to move or be rebuilt."));
}

function folderTile({ path, present, capacityBytes, freeBytes }) {
  return h(
    `li.tile.${present ? "" : "bad"}`,
    { "aria-label": visible(path) },
    h("p.spread", {}, h("strong", {}, name(path)), badge(present ? "good" : "bad", present ? "Present" : "Lost")),
    fillMeter("Fill", present ? 1 - freeBytes / Math.max(1, capacityBytes) : 0),
    h(
      "p.muted",
      {},
      present ? `${size(freeBytes)} free of its disk's ${size(capacityBytes)}` : "It is missing or empty.",
    ),
  );
}

function alone(server, protection) {
  const { tone, headline, text } = safetyOfStore(protection, server);
  return [
    heading("Cluster", "This server runs alone, and is in no cluster."),
    h("div.stack", {}, notice(tone, `Is my data safe? ${headline}.`, text)),
    card("Folders", null, h("ul.tiles.roomy", {}, server.folders.map(folderTile))),
  ];
}

export default {
  title: () => "Cluster",
  refreshSeconds: () => 3,

  async load(_query, state) {
    const [server, resources] = await Promise.all([
      get("server"),
      get("fingerprints").then((all) => withRates(all, state)),
    ]);
    const [cluster, map] = server.cluster ? await Promise.all([get("cluster"), get("cluster/groups")]) : [];
    return { server, resources, cluster, map, protection: cluster ? null : await get("protection") };
  },

  render({ server, resources, cluster, map, protection }, view) {
    return [
      cluster
        ? [
            heading("Cluster", `Erasure code ${cluster.erasure}, as this node sees it.`),
            summary(cluster),
            racks(cluster, view),
            map.spare.length > 0 && [groupMap(map, cluster.nodes), moves(map, cluster)],
          ]
        : alone(server, protection),
      fingerprinters(resources, server.cores),
    ];
  },
};
