// The way from given to stored bytes, a step in each row.

import { h } from "../app/dom.js";
import { size } from "../app/format.js";
import { card, empty } from "./widgets.js";

/** The part of the stored bytes that is parity, by the store's code. */
export function parityBytes({ storedBytes, protection }) {
  return Math.round(
    (storedBytes * protection.parityFragments) / (protection.dataFragments + protection.parityFragments),
  );
}

export function savingsChart(usage, hasTier) {
  const title = "Where the saving comes from";
  if (usage.givenBytes === 0) {
    return card(
      title,
      null,
      empty("buckets", "Nothing is stored yet", "Duplicates, deltas and compression will each show here."),
    );
  }
  const parity = parityBytes(usage);
  const { duplicateBytes, deltaBytes, compressionBytes } = usage.saved;
  const steps = [
    [duplicateBytes < 0 ? "Garbage, overhead" : hasTier ? "Duplicates, cloud" : "Duplicates", duplicateBytes],
    ["Deltas", deltaBytes],
    [compressionBytes + parity < 0 ? "Index, metadata" : "Compression", compressionBytes + parity],
    ...(parity > 0 ? [["Parity", -parity]] : []),
  ];
  const rows = [{ label: "Given", kind: "givenBytes", from: 0, to: usage.givenBytes, text: size(usage.givenBytes) }];
  for (const [label, saved] of steps) {
    const from = rows.at(-1).to;
    const sign = saved > 0 ? "−" : saved < 0 ? "+" : "";
    rows.push({
      label,
      kind: saved < 0 ? "added" : "saved",
      from,
      to: from - saved,
      text: sign + size(Math.abs(saved)),
    });
  }
  rows.push({ label: "Stored", kind: "storedBytes", from: 0, to: usage.storedBytes, text: size(usage.storedBytes) });

  const most = Math.max(...rows.map((row) => row.to));
  const bar = ({ kind, from, to }) =>
    h(`div.${kind}`, {
      style: `margin-left: ${(100 * Math.max(0, Math.min(from, to))) / most}%; width: ${(100 * Math.abs(to - from)) / most}%`,
    });
  return card(
    title,
    null,
    h(
      "ol.steps",
      {},
      rows.map((row) => h("li", {}, h("span", {}, row.label), h("strong", {}, row.text), h("div.track", {}, bar(row)))),
    ),
  );
}
