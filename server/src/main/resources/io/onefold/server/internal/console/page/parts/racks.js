// A cluster's nodes, rack by rack, and what an operator can do with each.

import { send } from "../app/api.js";
import { h } from "../app/dom.js";
import { count, size, visible } from "../app/format.js";
import { ask } from "./dialog.js";
import { badge, button, card, fillMeter, name } from "./widgets.js";

const CHANGES = {
  remove: ["Remove", "Its data moves to the others, and then it leaves. It can return only with empty folders."],
  keep: ["Keep", "It stays in the cluster, and its share of the data moves back."],
  replace: ["Give up", "It never returns, and its data is rebuilt on the others or on a node that joins."],
};

function changeButton(node, view) {
  const change = !node.up ? "replace" : node.fate === "leaving" ? "keep" : "remove";
  const [verb, effect] = CHANGES[change];
  const question = {
    title: [`${verb} `, name(node.address), "?"],
    content: h("p", {}, effect),
    verb,
    danger: change !== "keep",
    action: () => send("POST", `cluster/${change}`, { node: node.id }),
    done: () => view.reload(),
  };
  return button(verb, () => ask(question), "link");
}

function tile(node, cluster, view) {
  const troubles = new Set(
    node.disks
      .filter((disk) => disk.health === "full" || (disk.health === "failed" && disk.components > 0))
      .map((disk) => disk.health),
  );
  const isMeasured = node.storedBytes !== null;
  const roomBytes = node.storedBytes + node.freeBytes;
  const canChange = node.fate !== "lost" && !["removed", "no-majority", "forming"].includes(cluster.status);
  return h(
    `li.tile.${node.up ? "" : "bad"}`,
    { "aria-label": visible(node.address), "data-key": node.id },
    h("p.spread", {}, h("strong", {}, name(node.address)), badge(node.up ? "good" : "bad", node.up ? "Up" : "Down")),
    fillMeter("Fill", isMeasured ? node.storedBytes / Math.max(1, roomBytes) : 0),
    h(
      "p.muted",
      {},
      isMeasured ? `${size(node.storedBytes)} of ${size(roomBytes)}` : "No answer",
      ` · ${count(node.components, "part")}`,
    ),
    h(
      "div.spread",
      {},
      h(
        "span.inline",
        {},
        node.up && node.address === cluster.leader ? badge("info", "Leader") : node.votes && badge("quiet", "Voter"),
        node.fate !== "staying" && badge("warn", node.fate === "lost" ? "Given up" : "Leaving"),
        [...troubles].map((health) => badge("bad", `Disk ${health}`)),
      ),
      canChange && changeButton(node, view),
    ),
  );
}

export function racks(cluster, view) {
  const byRack = [...Map.groupBy(cluster.nodes, (node) => node.rack)].sort(([one], [other]) =>
    one.localeCompare(other),
  );
  const rack = ([label, nodes]) =>
    h(
      "section.rack",
      { style: `flex-grow: ${nodes.length}` },
      h("h3", {}, label ? ["Rack ", name(label)] : "No rack given"),
      h(
        "ul.tiles",
        {},
        nodes.map((node) => tile(node, cluster, view)),
      ),
    );
  return card("Nodes", null, h("div.racks", {}, byRack.map(rack)));
}
