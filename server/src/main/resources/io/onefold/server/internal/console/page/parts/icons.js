// Line drawings on a grid of 24. They only accompany words, so screen readers skip them.

import { h, svg } from "../app/dom.js";

const RING = "M3 12a9 9 0 1 0 18 0a9 9 0 1 0-18 0";
const PATHS = {
  overview: "M4 4v16h16M8 15l4-5 3 2 5-6",
  buckets: "M4 6c0-3.3 16-3.3 16 0s-16 3.3-16 0l2 13c.4 2.6 11.6 2.6 12 0l2-13",
  users: "M8 8a4 4 0 1 0 8 0a4 4 0 1 0-8 0M4 21c0-8 16-8 16 0",
  cluster: "M4 4h16v6H4zM4 14h16v6H4zM7.5 7h.5M7.5 17h.5",
  jobs: `${RING}M12 7v5l3.5 2`,
  tier: "M7 19a4.5 4.5 0 0 1-.5-9a6 6 0 0 1 11.5 1a4 4 0 0 1-.5 8z",
  folder: "M3 5h6l2 3h10v11H3z",
  file: "M6 3h8l5 5v13H6zM14 3v5h5",
  upload: "M12 15V4M7 9l5-5 5 5M4 16v4h16v-4",
  download: "M12 4v11M7 10l5 5 5-5M4 16v4h16v-4",
  search: "M4 10.5a6.5 6.5 0 1 0 13 0a6.5 6.5 0 1 0-13 0M15.5 15.5l5 5",
  plus: "M12 5v14M5 12h14",
  close: "M6 6l12 12M18 6L6 18",
  good: `${RING}M8 12.5l3 3 5-6`,
  alert: "M12 3.5L2.5 20h19zM12 10v4.5M12 17v.2",
  info: `${RING}M12 11v5M12 8v.2`,
  theme: "M20 14.5A8.5 8.5 0 1 1 9.5 4a7 7 0 0 0 10.5 10.5z",
  leave: "M10 4H4v16h6M9 12h11M16 8l4 4-4 4",
};

export function icon(name) {
  return svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: PATHS[name] }));
}

export function toneIcon(tone) {
  return icon({ good: "good", warn: "alert", bad: "alert" }[tone] ?? "info");
}

export function logo() {
  return h("img", { src: "console/style/logo.svg", alt: "", width: 28, height: 28 });
}
