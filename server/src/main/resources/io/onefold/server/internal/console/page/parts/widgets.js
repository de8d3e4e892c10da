// What the pages are made of. A tone is good, warn, bad, info or quiet.

import { h } from "../app/dom.js";
import { visible } from "../app/format.js";
import { icon, toneIcon } from "./icons.js";

/** Text that a user chose, which must neither hide its characters nor turn its neighbours around. */
export function name(text) {
  return h("bdi.name", {}, visible(text));
}

export function heading(title, subtitle, ...actions) {
  return h(
    "div.heading",
    {},
    h("div", {}, h("h1", {}, title), subtitle ? h("p.muted", {}, subtitle) : null),
    h("div.actions", {}, actions),
  );
}

export function card(title, aside, ...content) {
  return h("section.card", {}, h("div.card-head", {}, h("h2", {}, title), aside), content);
}

/** A question with its short answer. */
export function answer(question, tone, headline, ...details) {
  const mark = tone && toneIcon(tone);
  return h(
    `section.card.answer.${tone ?? ""}`,
    {},
    h("h2", {}, question),
    h("p.headline", {}, mark, headline),
    details,
  );
}

export function button(label, onclick, kind = "", properties = {}) {
  return h(`button.${kind}`, { type: "button", onclick, ...properties }, label);
}

export function badge(tone, text) {
  return h(`span.badge.${tone}`, {}, text);
}

export function notice(tone, title, text) {
  return h(`div.notice.${tone}`, {}, toneIcon(tone), h("p", {}, h("strong", {}, title), " ", text));
}

export function empty(picture, title, text, ...more) {
  return h("div.empty", {}, icon(picture), h("strong", {}, title), h("p.muted", {}, text), more);
}

/** A bar. With a null `share` it only shows that something goes on. */
export function meter(label, share, tone = "info", role = "meter") {
  const value = share === null ? null : Math.round(100 * Math.min(1, Math.max(0, share)));
  return h(
    `div.meter.${tone}`,
    { role, "aria-label": label, "aria-valuenow": value },
    h(value === null ? "div.endless" : "div", { style: value === null ? "" : `width: ${value}%` }),
  );
}

export function fillMeter(label, share) {
  return meter(label, share, share >= 0.95 ? "bad" : share >= 0.85 ? "warn" : "info");
}

/** Pairs of a label and a value. Any that is null or false is left out. */
export function facts(...pairs) {
  return h(
    "dl.facts",
    {},
    pairs.filter(Boolean).map(([label, value]) => h("div", {}, h("dt", {}, label), h("dd", {}, value))),
  );
}

/** A column is `[title, kind]`, where the kind may have number, tight, and wide for one that a phone leaves out. */
export function table(label, columns, rows, keys = []) {
  const row = (cells) => cells.map((cell, index) => h(`td.${columns[index][1] ?? ""}`, {}, cell));
  return h(
    "table",
    { "aria-label": label },
    h(
      "thead",
      {},
      h(
        "tr",
        {},
        columns.map(([title, kind]) => h(`th.${kind ?? ""}`, { scope: "col" }, title)),
      ),
    ),
    h(
      "tbody",
      {},
      rows.map((cells, index) => h("tr", { "data-key": keys[index] }, row(cells))),
    ),
  );
}

export function unseen(text) {
  return h("span.unseen", {}, text);
}

export function legend(entries) {
  return h(
    "ul.legend",
    {},
    entries.map(([kind, ...text]) => h("li", {}, h(`span.swatch.${kind}`), text)),
  );
}
