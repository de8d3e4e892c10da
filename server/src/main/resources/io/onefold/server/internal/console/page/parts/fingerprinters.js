// Which CPUs, GPUs and neighbours fingerprint this node's data.

import { h } from "../app/dom.js";
import { count, percent, size } from "../app/format.js";
import { badge, meter, name, table } from "./widgets.js";

const REASONS = {
  no_device: "no GPU in use",
  metadata: "metadata",
  sooner: "sooner than a GPU",
  devices_busy: "the GPUs were busy",
  faster_overall: "faster than with a GPU",
  sample: "checking a GPU",
  preferred: "first choice",
  overflow: "all here was busy",
  probe: "measuring it",
  redone: "again after a fault",
  neighbour: "for other nodes",
};
const COLUMNS = [
  ["Where"],
  ["Mostly because", "wide"],
  ["Share", "wide"],
  ["Now", "number"],
  ["Since the start", "number"],
];

/** Adds to each its rate since the last call with this `state`. */
export function withRates(resources, state) {
  const { millis, bytes } = state.fingerprinted ?? {};
  const now = performance.now();
  state.fingerprinted = { millis: now, bytes: new Map(resources.map((each) => [each.resource, each.bytes])) };
  return resources.map((each) => ({
    ...each,
    rate: bytes ? (1000 * (each.bytes - (bytes.get(each.resource) ?? 0))) / (now - millis) : null,
  }));
}

export function fingerprinters(resources, cores) {
  const total = resources.reduce((sum, each) => sum + each.bytes, 0);
  const all = resources.some((each) => each.resource === "cpu")
    ? resources
    : [{ resource: "cpu", bytes: 0, reasons: {}, rate: 0 }, ...resources];
  const row = ({ resource, bytes, reasons, faults, rate }) => {
    const [reason] = Object.entries(reasons).sort((one, other) => other[1] - one[1])[0] ?? [];
    return [
      h(
        "div.inline",
        {},
        resource === "cpu" ? `CPU, ${count(cores, "core")}` : name(resource),
        faults > 0 && badge("warn", count(faults, "fault")),
      ),
      bytes > 0 && (REASONS[reason] ?? reason),
      h("div.gauge", {}, meter("Share", bytes / Math.max(1, total)), percent(bytes, total)),
      rate === null ? "…" : rate > 0 ? badge("good", `${size(rate)}/s`) : h("span.muted", {}, "idle"),
      size(bytes),
    ];
  };
  return h(
    "section.card.flush",
    {},
    h("div.card-head", {}, h("h2", {}, "Fingerprinting"), h("span.muted", {}, "on this node")),
    table("Fingerprinting", COLUMNS, all.map(row)),
  );
}
