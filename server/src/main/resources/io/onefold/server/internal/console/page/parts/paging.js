// Lists that come a page at a time.

import { get } from "../app/api.js";
import { h } from "../app/dom.js";
import { link } from "../app/view.js";

export async function* pagesOf(route, query) {
  for (let after = ""; after !== null; ) {
    const page = await get(route, { ...query, after });
    yield page.entries;
    after = page.next;
  }
}

/** The place is in the address, so the browser's Back leads to the page before. */
export function pager(page, query, next) {
  return (
    Boolean(next || query.after) &&
    h(
      "nav.pager",
      { "aria-label": "Pages" },
      query.after ? h("a.button", { href: link(page, { ...query, after: "" }) }, "First page") : null,
      next ? h("a.button", { href: link(page, { ...query, after: next }) }, "Next page") : null,
    )
  );
}
