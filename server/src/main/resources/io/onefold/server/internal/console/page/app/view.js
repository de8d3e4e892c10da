// Shows one page and keeps it current.
//
// A page has `title(query)`, `load(query)` and `render(data, view)`, and perhaps `refreshSeconds(data)`.

import { button, empty, heading, notice } from "../parts/widgets.js";
import { h, patch } from "./dom.js";
import { moment, sentence } from "./format.js";

const RETRY_SECONDS = 5;

export function link(page, query = {}) {
  const text = new URLSearchParams(Object.entries(query).filter(([, value]) => value)).toString();
  return `#/${page}${text && "?"}${text}`;
}

export function go(page, query) {
  location.hash = link(page, query);
}

export class View {
  /** What the page wants to remember until it is left. */
  state = {};

  #page;
  #root;
  #data = null;
  #loaded = null;
  #error = null;
  #timer = 0;
  #turn = 0;
  #closing = new AbortController();

  constructor(page, query, root) {
    this.#page = page;
    this.#root = root;
    this.query = query;
    const options = { signal: this.#closing.signal };
    document.addEventListener("visibilitychange", () => page.refreshSeconds && this.#reloadIfSeen(), options);
    this.redraw();
  }

  async reload() {
    clearTimeout(this.#timer);
    const turn = ++this.#turn;
    const result = await this.#page.load(this.query, this.state).then(
      (data) => ({ data }),
      (error) => ({ error }),
    );
    if (turn !== this.#turn || this.#closing.signal.aborted) {
      return;
    }
    this.#error = result.error;
    if (result.data) {
      this.#data = result.data;
      this.#loaded = new Date();
    }
    this.redraw();
    if (this.#page.refreshSeconds) {
      const seconds = result.error ? RETRY_SECONDS : this.#page.refreshSeconds(this.#data);
      this.#timer = setTimeout(() => this.#reloadIfSeen(), 1000 * seconds);
    }
  }

  /** A hidden tab asks nothing, so it costs nothing and its session runs out. */
  #reloadIfSeen() {
    if (!document.hidden) {
      this.reload();
    }
  }

  redraw() {
    if (this.#closing.signal.aborted) {
      return;
    }
    const hadFocus = this.#root.contains(document.activeElement);
    const isStale = this.#error && this.#data;
    const warning = isStale && `What follows is from ${moment(this.#loaded)}, and may no longer be true.`;
    patch(
      this.#root,
      h(
        "div",
        {},
        h("div", { role: "alert" }, isStale ? notice("bad", sentence(this.#error.message), warning) : null),
        h(`div.page.${isStale ? "stale" : ""}`, { "aria-busy": String(!this.#data && !this.#error) }, this.#content()),
      ),
    );
    if (hadFocus && !this.#root.contains(document.activeElement)) {
      this.#root.focus({ preventScroll: true });
    }
  }

  #content() {
    if (this.#data) {
      return this.#page.render(this.#data, this);
    }
    const retry = button("Try again", () => this.reload());
    return [
      heading(this.#page.title(this.query)),
      this.#error
        ? h(
            "section.card.failure",
            { role: "alert" },
            empty("alert", "This cannot be shown", sentence(this.#error.message), retry),
          )
        : h("p.loading", {}, "Loading…"),
    ];
  }

  close() {
    this.#closing.abort();
    clearTimeout(this.#timer);
  }
}
