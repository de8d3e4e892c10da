// Bytes given and stored over time. The drawing stretches, and the labels are HTML, so it needs no measuring.

import { h, svg } from "../app/dom.js";
import { moment, size } from "../app/format.js";
import { button, card, empty, legend } from "./widgets.js";

const RANGES = { Day: 1, Week: 7, Month: 31, All: Number.POSITIVE_INFINITY };
const DAY_MILLIS = 86_400_000;
const SHORTEST_MILLIS = 60_000;
const SERIES = ["givenBytes", "storedBytes"];

export function historyChart(samples, view) {
  const range = view.state.range ?? "Month";
  const all = samples.map((sample) => ({ ...sample, millis: Date.parse(sample.time) }));
  const shown = all.filter((sample) => sample.millis >= all.at(-1).millis - RANGES[range] * DAY_MILLIS);
  const choose = (next) => {
    Object.assign(view.state, { range: next, picked: null });
    view.redraw();
  };
  const choices = Object.keys(RANGES).map((each) =>
    button(each, () => choose(each), "", { "aria-pressed": String(each === range) }),
  );
  return card(
    "Given and stored",
    h("div.segments", { role: "group", "aria-label": "Period" }, choices),
    shown.length > 1 && shown.at(-1).millis - shown[0].millis >= SHORTEST_MILLIS
      ? plot(shown, view)
      : empty("overview", "No history yet", "The server notes the store's size once a minute."),
  );
}

/** A round size, of which four reach `most`. */
function stepFor(most) {
  const unit = 1024 ** Math.floor(Math.log(Math.max(most / 4, 1)) / Math.log(1024));
  return (
    unit *
    ([1, 2, 3, 4, 5, 8, 10, 15, 20, 30, 50, 75, 100, 150, 200, 256, 384, 512, 768].find(
      (each) => 4 * each * unit >= most,
    ) ?? 1024)
  );
}

function plot(samples, view) {
  const start = samples[0].millis;
  const span = samples.at(-1).millis - start;
  const step = stepFor(Math.max(...samples.flatMap((sample) => SERIES.map((series) => sample[series]))));
  const x = (sample) => (100 * (sample.millis - start)) / span;
  const y = (bytes) => 100 - (25 * bytes) / step;
  const line = (series) =>
    `M${samples.map((sample) => `${x(sample).toFixed(2)} ${y(sample[series]).toFixed(2)}`).join("L")}`;

  const last = samples.length - 1;
  const index = Math.min(view.state.picked ?? last, last);
  const picked = samples[index];
  const pick = (next) => {
    view.state.picked = next;
    view.redraw();
  };
  const onpointermove = (event) => {
    const box = event.currentTarget.getBoundingClientRect();
    const distances = samples.map((sample) => Math.abs(x(sample) - (100 * (event.clientX - box.left)) / box.width));
    pick(distances.indexOf(Math.min(...distances)));
  };
  const onkeydown = (event) => {
    const next = { ArrowLeft: Math.max(0, index - 1), ArrowRight: index + 1, Home: 0, End: last }[event.key];
    if (next !== undefined) {
      event.preventDefault();
      pick(next);
    }
  };
  const reading = `${moment(picked.time)}: ${size(picked.givenBytes)} given, ${size(picked.storedBytes)} stored`;
  const slider = {
    role: "slider",
    tabindex: 0,
    "aria-label": "Time",
    "aria-valuemax": last,
    "aria-valuenow": index,
    "aria-valuetext": reading,
  };

  return [
    h(
      "div.readout",
      {},
      legend([
        ["givenBytes", "Given ", h("strong", {}, size(picked.givenBytes))],
        ["storedBytes", "Stored ", h("strong", {}, size(picked.storedBytes))],
      ]),
      h("span.muted", {}, moment(picked.time)),
    ),
    h(
      "div.chart",
      {},
      h(
        "div.y-axis",
        { "aria-hidden": "true" },
        [4, 3, 2, 1, 0].map((each) => h("span", {}, size(each * step).replace(".0", ""))),
      ),
      h(
        "div.plot",
        { ...slider, onpointermove, onkeydown, onpointerleave: () => pick(null) },
        svg(
          "svg",
          { viewBox: "0 0 100 100", preserveAspectRatio: "none" },
          svg("path", { class: "grid", d: "M0 0h100M0 25h100M0 50h100M0 75h100M0 100h100" }),
          SERIES.map((series) => [
            svg("path", { class: `area ${series}`, d: `${line(series)}V100H0z` }),
            svg("path", { class: `line ${series}`, d: line(series) }),
          ]),
        ),
        SERIES.map((series) => h(`span.dot.${series}`, { style: `left: ${x(picked)}%; top: ${y(picked[series])}%` })),
      ),
      h(
        "div.x-axis",
        { "aria-hidden": "true" },
        [0, 1, 2, 3].map((each) => h("span", {}, tick(start + (span * each) / 3, span))),
      ),
    ),
  ];
}

function tick(millis, span) {
  const style = span > 3 * DAY_MILLIS ? { month: "short", day: "numeric" } : { hour: "numeric", minute: "2-digit" };
  return new Date(millis).toLocaleString(undefined, style);
}
