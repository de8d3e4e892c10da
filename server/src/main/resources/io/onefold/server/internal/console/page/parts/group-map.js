// Which node holds which group's components, and the moves under way.

import { h, svg } from "../app/dom.js";
import { count } from "../app/format.js";
import { badge, card, legend, name, table } from "./widgets.js";

const STATES = {
  w: ["whole", "Whole"],
  p: ["planned", "Will move"],
  o: ["leaving", "Moving out"],
  i: ["arriving", "Moving in"],
  r: ["rebuilt", "To rebuild"],
  d: ["down", "Down"],
};
const MOVES_SHOWN = 12;

/** Up to this many groups, a gap parts each from the next. */
const MOST_WITH_GAPS = 128;

function strip(cells) {
  const width = cells.length <= MOST_WITH_GAPS ? 0.82 : 1;
  const places = Object.keys(STATES).map((letter) =>
    [...cells].flatMap((cell, group) => (cell === letter ? [group] : [])),
  );
  const states = Object.values(STATES);
  const summary = places
    .flatMap((groups, index) => (groups.length > 0 ? [`${states[index][1]}: ${groups.length}`] : []))
    .join(", ");
  return svg(
    "svg",
    { viewBox: `0 0 ${cells.length} 1`, preserveAspectRatio: "none", role: "img", "aria-label": summary || "Nothing" },
    svg("title", {}, summary),
    places.map((groups, index) =>
      svg("path", { class: states[index][0], d: groups.map((group) => `M${group} 0h${width}v1h-${width}z`).join("") }),
    ),
  );
}

export function groupMap(map, nodes) {
  const cells = new Map(map.rows.map((row) => [row.node, row.cells]));
  const least = Math.min(...map.spare);
  const weakest = count(map.spare.filter((spare) => (least < 0 ? spare < 0 : spare === 0)).length, "group");
  const inOrder = nodes.filter((node) => cells.has(node.id)).sort((one, other) => one.rack.localeCompare(other.rack));
  const margin =
    least < 0
      ? `${weakest} cannot be read now.`
      : least === 0
        ? `${weakest} can lose no further part.`
        : `Each group can lose ${count(least, "part")}.`;
  return card(
    "Group map",
    legend(Object.values(STATES)),
    h(
      "div.map",
      {},
      inOrder.map((node) => [name(node.address), strip(cells.get(node.id))]),
    ),
    h(
      "p.muted",
      {},
      `Each column is one of ${count(map.spare.length, "group")}, whose data is coded across the nodes that are marked. ${margin}`,
    ),
  );
}

export function moves(map, { nodes, status }) {
  const state = (move) =>
    status === "no-majority" || !nodes.find((node) => node.id === move.to)?.up
      ? badge("warn", "Stalled")
      : badge(move.copied ? "good" : "info", move.copied ? "Copied" : move.from ? "Copying" : "Rebuilding");
  const address = (id) => name(nodes.find((node) => node.id === id)?.address ?? id);
  const row = (move) => [
    `${move.group}, part ${move.component + 1}`,
    move.from ? address(move.from) : "the group's other parts",
    address(move.to),
    state(move),
  ];
  const more = map.moves.length > MOVES_SHOWN && h("span.muted", {}, `the first ${MOVES_SHOWN}`);
  return h(
    "section.card.flush",
    {},
    h("div.card-head", {}, h("h2", {}, "Moves under way"), more),
    map.moves.length > 0
      ? table(
          "Moves",
          [["Group"], ["From", "wide"], ["To"], ["State", "number"]],
          map.moves.slice(0, MOVES_SHOWN).map(row),
        )
      : h("p.muted.padded", {}, "Nothing is being copied now."),
  );
}
